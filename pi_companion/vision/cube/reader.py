"""Finds the doubling cube in the pictures of one table, and says where it lies."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.cube import CubePlace, SeenCube
from pi_companion.vision.board.geometry import Flattener, Geometry
from pi_companion.vision.cube.network import MARGIN_CELLS, PIXELS_A_CELL, Block, BlockSpotter
from pi_companion.vision.cube.stand_in import StandInFinder
from pi_companion.vision.dice.reader import SeenDie
from pi_companion.vision.networks import STRIDE, sigmoid

MIN_CHANCE = 0.35
SURE_CHANCE = 0.8
DIE_LOGIT = 0.0
FIXTURE_NATS = 9.0
"""The evidence against a block that has always lain on its spot while the cube was seen elsewhere."""
FIXTURE_RATE = 0.15
FAMILIAR_NATS, FAMILIAR_RATE = 3.0, 0.02
"""Of two that look like the cube, the one that came later is believed, because only the cube is moved."""
THROWN_NATS = 2.0
"""The evidence against a block that has the colour and size of the thrown dice."""
CERTAIN_CHANCE = 0.97
MARKED_PICTURES, REMEMBERED_PICTURES = 5, 20
"""Once a cube with numerals or a logo was certain in so many pictures, no die is taken to stand in for it."""
SIZE_TOLERANCE, WRONG_SIZE_NATS = 0.2, 3.0
"""How far the logarithm of a block's size may be from that cube's, and the most evidence for being further."""
SAME_THING_SIDES = 1.0


class CubeReader:
    """Reads the pictures of one table in order, and learns its fixtures and its dice. It knows nothing of turns."""

    def __init__(self, folder: Path | None = None) -> None:
        self._spotter, self._stand_ins = BlockSpotter(folder), StandInFinder()
        self._flattener: Flattener | None = None
        self._fixtures: Array = np.zeros((0, 0))
        self._familiar: Array = np.zeros((0, 0))
        self._marked_sizes: deque[float] = deque(maxlen=REMEMBERED_PICTURES)

    def read(self, picture: Picture, geometry: Geometry) -> SeenCube | None:
        """None if the cube is hidden, put away or out of view."""
        if self._flattener is None or self._flattener.geometry is not geometry:
            self._flattener = Flattener(geometry, PIXELS_A_CELL, MARGIN_CELLS)
        flattener = self._flattener
        blocks, near = self._spotter.spot(picture, flattener)
        if near.shape != self._fixtures.shape:
            # The cube never starts on the playing surface, so what looks like one there is an ornament.
            on_surface = _on_surface(flattener.lattice(STRIDE), geometry)
            self._fixtures, self._familiar = near * on_surface, near.copy()
        steps = {block: _step(flattener, block) for block in blocks}
        chances = self._chances(blocks, steps, geometry)

        def merit(block: Block) -> float:
            return float(_logit(chances[block]) - FAMILIAR_NATS * self._familiar[steps[block]])

        best = max((block for block in chances if chances[block] > MIN_CHANCE), key=merit, default=None)
        self._familiar += FAMILIAR_RATE * (near - self._familiar)
        if best is None:
            return None
        if best.marked > 0 and chances[best] > CERTAIN_CHANCE:
            self._marked_sizes.append(best.size)
        if chances[best] > SURE_CHANCE:
            row, column = steps[best]
            near[max(0, row - 3) : row + 4, max(0, column - 3) : column + 4] = 0
            self._fixtures += FIXTURE_RATE * (near - self._fixtures)
        toward = float(np.clip(best.y / geometry.half_size[1], -1, 1))
        return SeenCube(best.x, best.y, best.size, _place(best, geometry), toward, best.marked <= 0, chances[best])

    def _chances(
        self, blocks: list[Block], steps: dict[Block, tuple[int, int]], geometry: Geometry
    ) -> dict[Block, float]:
        """The chance of each block that may be the cube."""
        fixed = {block: FIXTURE_NATS * float(self._fixtures[steps[block]]) for block in blocks}
        dice = [block for block in blocks if block.marked <= 0 and block.logit > DIE_LOGIT]
        on_surface = [die for die in dice if _place(die, geometry) is CubePlace.SURFACE]
        stand_ins = self._stand_ins.chances(on_surface, [die for die in dice if die not in on_surface])
        chances = {}
        if len(self._marked_sizes) < MARKED_PICTURES:
            chances = {die: chance * _chance(die.logit - fixed[die]) for die, chance in stand_ins}
        for block in blocks:
            if block.marked > 0:
                marked = block.marked - THROWN_NATS * self._stand_ins.is_thrown(block)
                chances[block] = _chance(block.logit - fixed[block] - self._wrong_size(block)) * _chance(marked)
        return chances

    def _wrong_size(self, block: Block) -> float:
        """The evidence in nats that a block is not the marked cube of earlier pictures. Its colour varies by face."""
        if len(self._marked_sizes) < MARKED_PICTURES:
            return 0.0
        misfit = abs(np.log(block.size / np.median(self._marked_sizes))) / SIZE_TOLERANCE
        return float(np.clip(misfit**2 - 1, 0, WRONG_SIZE_NATS))


def without_cube(dice: Sequence[SeenDie], cube: SeenCube | None, geometry: Geometry) -> tuple[SeenDie, ...]:
    """The dice, less any that is the cube or one of its faces."""
    if cube is None:
        return tuple(dice)
    offsets = geometry.to_board(np.array([(die.x, die.y) for die in dice]).reshape(-1, 2)) - (cube.x, cube.y)
    apart = np.linalg.norm(offsets, axis=1) > SAME_THING_SIDES * cube.size
    return tuple(die for die, is_apart in zip(dice, apart, strict=True) if is_apart)


def _step(flattener: Flattener, block: Block) -> tuple[int, int]:
    """The row and the column of a block in the network's maps."""
    last = np.array(flattener.size) // STRIDE - 1
    column, row = np.clip(flattener.to_flat(np.array(block.top)) // STRIDE, 0, last).astype(int).tolist()
    return row, column


def _on_surface(points: Array, geometry: Geometry) -> Array:
    distances = np.abs(points)
    return np.asarray((distances < geometry.half_size).all(axis=-1) & (distances[..., 0] >= geometry.bar_width / 2))


def _place(block: Block, geometry: Geometry) -> CubePlace:
    if _on_surface(np.array([block.x, block.y]), geometry):
        return CubePlace.SURFACE
    return CubePlace.BAR if abs(block.x) < geometry.bar_width / 2 else CubePlace.BESIDE


def _chance(logit: float) -> float:
    return float(sigmoid(np.array(logit)))


def _logit(chance: float) -> float:
    return float(np.log(chance / (1.001 - chance)))
