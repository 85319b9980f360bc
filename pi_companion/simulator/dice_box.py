"""The players' own dice on the simulated table: where they land, and which of them lie there."""

from dataclasses import replace
from itertools import chain

import numpy as np

from pi_companion.arrays import Rng
from pi_companion.rules.sides import Side
from pi_companion.simulator.drawing.objects import Die
from pi_companion.simulator.looks import DICE_MAKES
from pi_companion.simulator.table import SimulatedTable

ONE_PAIR_CHANCE = 0.4
TRAY_CHANCE = 0.2
STAND_IN_CHANCE = 0.5
"""Of a pipped die serving as the cube."""
CLEARANCE_CELLS = 0.9
EDGE_PIXELS = 30
TRIES = 300


class DiceBox:
    """Throws dice of a seeded make onto the simulated table, and lays a cube beside the board."""

    def __init__(self, table: SimulatedTable, rng: Rng) -> None:
        self._table, self._rng = table, rng
        self.one_pair = bool(rng.random() < ONE_PAIR_CHANCE)
        self._in_tray = rng.random() < TRAY_CHANCE
        size, rounding = rng.uniform(0.52, 0.62), rng.uniform(0.06, 0.16)
        light, dark, cube = (
            Die(0, 0, 1, size=size, colour=colour, ink=ink, rounding=rounding, clarity=clarity)
            for colour, ink, clarity in (DICE_MAKES[index] for index in rng.integers(len(DICE_MAKES), size=3))
        )
        self._makes = {Side.LIGHT: light, Side.DARK: light if self.one_pair else dark}
        self._cube = replace(cube, is_cube=bool(rng.random() > STAND_IN_CHANCE))
        self._lying: dict[Side | None, list[Die]] = {}
        self._lay_cube()

    def throw(self, player: Side, values: tuple[int, ...], *, cocked: bool = False) -> list[Die]:
        """One die or two, in place of any that the player had on the table."""
        thrown: list[Die] = []
        self._lying[player] = thrown
        half = (1.3, 5.5) if player is Side.LIGHT else (-5.5, -1.3)
        beside = self._table.renderer.look.board.outline[0, 0]
        for value in values:
            in_tray = self._in_tray and self._free_spot((beside - 2.5, beside - 0.7), (-2.5, 2.5))
            x, y = in_tray or self._free_spot(half, (-2.5, 2.5)) or (sum(half) / 2, 0.0)
            tip = self._rng.uniform(0.5, 0.75) if cocked and not thrown else 0.0
            thrown.append(replace(self._makes[player], x=x, y=y, value=value, angle=self._rng.uniform(0, 6), tip=tip))
        self._show()
        return thrown

    def _lay_cube(self) -> None:
        beside = self._table.renderer.look.board.outline[1, 0]
        spot = self._free_spot((beside + 0.5, beside + 1.5), (-0.5, 0.5))
        self._lying[None] = [replace(self._cube, x=spot[0], y=spot[1])] if spot else []
        self._show()

    def _show(self) -> None:
        self._table.lying = tuple(chain(*self._lying.values()))

    def _free_spot(self, across: tuple[float, float], down: tuple[float, float]) -> tuple[float, float] | None:
        view = self._table.renderer.view
        spots = np.column_stack([self._rng.uniform(*across, TRIES), self._rng.uniform(*down, TRIES)])
        taken = [(piece.x, piece.y) for piece in self._table.pieces]
        taken += [(die.x, die.y) for die in chain(*self._lying.values())]
        free = np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1) > CLEARANCE_CELLS
        middle = np.array(view.size) / 2
        free &= (np.abs(view.project(spots) - middle) < middle - EDGE_PIXELS).all(axis=1)
        return next(((x, y) for x, y in spots[free].tolist()), None)
