"""Finds the doubling cube in the pictures of one table, and says where it lies."""

from collections import deque
from pathlib import Path

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.cube import SURE_CUBE_CHANCE, CubePlace, SeenCube
from pi_companion.vision.board.geometry import Flattener, Geometry
from pi_companion.vision.cube.network import MARGIN_CELLS, PIXELS_A_CELL, Block, BlockSpotter
from pi_companion.vision.cube.stand_in import StandInFinder
from pi_companion.vision.networks import STRIDE, sigmoid

MIN_CHANCE = 0.35
ELSEWHERE_CHANCE = 0.6
DIE_LOGIT, MAX_LOGIT = 0.0, 7.0
PRIOR_NATS = 0.7
"""A table holds one cube at most, among far more other things than a training picture."""
CHECKER_ROWS_CELLS, CHECKER_ROWS_NATS = 2.0, 2.0
"""A double is seldom offered this near to the base of the points, where a marbled checker may pass for a cube."""
MAYBE_PIPPED_LOGIT = 1.0
"""A single pip is much like a small numeral, so what seems no more marked than this may be a die."""
FIXTURE_NATS = 9.0
"""The evidence against a block that has always lain on its spot while the cube was seen elsewhere."""
FIXTURE_RATE = 0.15
FAMILIAR_NATS = 2.0
"""Of two that look like the cube, the one that came later is believed, because only the cube is moved."""
THROWN_NATS = 2.0
"""The evidence against a block that has the colour and size of the thrown dice."""
EDGE_CELLS = 0.7
CERTAIN_CHANCE = 0.97
MARKED_PICTURES, REMEMBERED_PICTURES = 5, 20
"""Once a cube with numerals or a logo was certain in so many pictures, no die is taken to stand in for it."""
SIZE_TOLERANCE, WRONG_SIZE_NATS = 0.2, 3.0
"""How far the logarithm of a block's size may be from that cube's, and the most evidence for being further."""


class CubeReader:
    """Reads the pictures of one table in order, and learns its fixtures and its dice. It knows nothing of turns."""

    def __init__(self, folder: Path | None = None) -> None:
        self._spotter, self._stand_ins = BlockSpotter(folder), StandInFinder()
        self._flattener: Flattener | None = None
        self._fixtures: Array = np.zeros((0, 0))
        self._familiar: Array = np.zeros((0, 0))
        """For each spot, the share of all pictures in which a block lay there."""
        self._pictures = 0
        self._marked_sizes: deque[float] = deque(maxlen=REMEMBERED_PICTURES)

    def read(self, picture: Picture, geometry: Geometry) -> SeenCube | None:
        """None if the cube is hidden, put away or out of view."""
        if self._flattener is None or self._flattener.geometry is not geometry:
            self._flattener = Flattener(geometry, PIXELS_A_CELL, MARGIN_CELLS)
        flattener = self._flattener
        blocks, near = self._spotter.spot(picture, flattener)
        if near.shape != self._fixtures.shape:
            self._fixtures, self._familiar, self._pictures = np.zeros_like(near), near.copy(), 0
        steps = {block: _step(flattener, block) for block in blocks}
        chances = self._chances(blocks, steps, geometry)

        def merit(block: Block) -> float:
            return float(_logit(chances[block]) - FAMILIAR_NATS * self._familiar[steps[block]])

        best = max((block for block in chances if chances[block] > MIN_CHANCE), key=merit, default=None)
        self._pictures += 1
        self._familiar += (near - self._familiar) / self._pictures
        if best is None:
            return None
        if best.marked >= MAYBE_PIPPED_LOGIT and chances[best] > CERTAIN_CHANCE:
            self._marked_sizes.append(best.size)
        if chances[best] > SURE_CUBE_CHANCE:
            row, column = steps[best]
            near[max(0, row - 3) : row + 4, max(0, column - 3) : column + 4] = 0
            self._fixtures += FIXTURE_RATE * (near - self._fixtures)
        toward = float(np.clip(best.y / geometry.half_size[1], -1, 1))
        return SeenCube(
            best.x, best.y, best.size, _place(best, geometry), toward, best.marked < MAYBE_PIPPED_LOGIT, chances[best]
        )

    def _chances(
        self, blocks: list[Block], steps: dict[Block, tuple[int, int]], geometry: Geometry
    ) -> dict[Block, float]:
        """For each block, the chance that it is the cube."""
        dice = [block for block in blocks if block.marked < MAYBE_PIPPED_LOGIT and block.logit > DIE_LOGIT]
        on_surface = [die for die in dice if _place(die, geometry) is CubePlace.SURFACE]
        # A die at the edge of what is searched may have its fellow beyond it.
        reach = geometry.half_size[0] + MARGIN_CELLS[0] - EDGE_CELLS
        stand_ins = self._stand_ins.chances(on_surface, [die for die in dice if die not in on_surface])
        stand_ins = {die: chance for die, chance in stand_ins.items() if abs(die.x) < reach}
        if len(self._marked_sizes) >= MARKED_PICTURES:
            stand_ins = {}
        chances = {}
        for block in blocks:
            marked = _chance(block.marked - THROWN_NATS * self._stand_ins.is_thrown(block))
            against = PRIOR_NATS + self._wrong_spot(block, steps[block], geometry) + self._wrong_size(block)
            is_there = _chance(min(block.logit, MAX_LOGIT) - against)
            chances[block] = is_there * (marked + (1 - marked) * stand_ins.get(block, 0.0))
        if any(chances[block] > ELSEWHERE_CHANCE for block in blocks if block not in on_surface):
            # One die of a throw may be hidden, and the other then looks like a stand-in on offer.
            return {block: chance for block, chance in chances.items() if block not in on_surface}
        return chances

    def _wrong_spot(self, block: Block, step: tuple[int, int], geometry: Geometry) -> float:
        """The evidence in nats that a block is a fixture, an ornament or a checker, from where it lies."""
        fixture = float(self._fixtures[step])
        if _place(block, geometry) is not CubePlace.SURFACE:
            return FIXTURE_NATS * fixture
        # The cube is never left on the playing surface for long, so what mostly lies there is an ornament.
        ornament = float(self._familiar[step]) ** 2
        among_checkers = geometry.half_size[1] - abs(block.y) < CHECKER_ROWS_CELLS
        return FIXTURE_NATS * max(fixture, ornament) + (CHECKER_ROWS_NATS if among_checkers else 0.0)

    def _wrong_size(self, block: Block) -> float:
        """The evidence in nats that a block is not the marked cube of earlier pictures. Its colour varies by face."""
        if len(self._marked_sizes) < MARKED_PICTURES:
            return 0.0
        misfit = abs(np.log(block.size / np.median(self._marked_sizes))) / SIZE_TOLERANCE
        return float(np.clip(misfit**2 - 1, 0, WRONG_SIZE_NATS))


def _step(flattener: Flattener, block: Block) -> tuple[int, int]:
    """The row and the column of a block in the network's maps."""
    last = np.array(flattener.size) // STRIDE - 1
    column, row = np.clip(flattener.to_flat(np.array(block.top)) // STRIDE, 0, last).astype(int).tolist()
    return row, column


def _place(block: Block, geometry: Geometry) -> CubePlace:
    half_width, half_height = geometry.half_size
    if abs(block.x) < geometry.bar_width / 2:
        return CubePlace.BAR
    return CubePlace.SURFACE if abs(block.x) < half_width and abs(block.y) < half_height else CubePlace.BESIDE


def _chance(logit: float) -> float:
    return float(sigmoid(np.array(logit)))


def _logit(chance: float) -> float:
    return float(np.log(chance / (1.001 - chance)))
