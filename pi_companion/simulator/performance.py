"""Acts a script out on the simulated table as time passes, for a live referee to watch."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from pi_companion.messages.status import TURN_PHASES, Phase, Status
from pi_companion.simulator.script import USUAL, Beat, Script
from pi_companion.simulator.table import SimulatedTable

LEISURE = 1.5
"""Slower than on film, so that a person can follow it."""


class Performance:
    def __init__(self, table: SimulatedTable, seed: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._table, self._clock, self._due = table, clock, 0.0
        self._script = Script(table, seed, replace(USUAL, slip_unnoticed=0))
        self._beats: Iterator[Beat] | None = None

    def stop(self) -> None:
        """The next turn starts from the table as it then is."""
        self._beats = None
        self._script.clear_dice()
        self._table.clear_view()

    def go_on(self, status: Status) -> None:
        game = status.game
        if self._clock() < self._due or status.phase not in (*TURN_PHASES, Phase.SEATING):
            return
        if self._beats is None:
            under_way = status.match.in_play and (game.dice or not game.is_opening)
            self._beats = self._script.game(game.player, game.dice) if under_way else self._script.game()
        beat = next(self._beats, Beat(1.0))
        self._table.clear_view()
        if beat.hand:
            self._table.rest_hand()
        self._due = self._clock() + LEISURE * beat.seconds
