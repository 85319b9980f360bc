"""Two scripted players who use their own dice on the simulated table as time passes, for a live referee to watch."""

import random
import time
from collections.abc import Callable, Iterator

import numpy as np

from pi_companion.messages.status import TURN_PHASES, Phase, Status
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.simulator.actions import Action, ActionKind, Landing, LyingDie, TableState
from pi_companion.simulator.customs import Customs
from pi_companion.simulator.dice_box import DiceBox
from pi_companion.simulator.strategy import is_closed_out
from pi_companion.simulator.table import SimulatedTable
from pi_companion.simulator.turn_script import TurnScript

PACE = 0.6
"""They are slower than usual, so that a person can follow them."""


class HandsFreePlayers:
    """Plays game after game without a button or the cube. Call `go_on` a few times a second."""

    def __init__(self, table: SimulatedTable, seed: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._table, self._clock, self._due = table, clock, 0.0
        self._rng, self._box = random.Random(f"hands-free {seed}"), DiceBox(table, np.random.default_rng(seed))
        self._customs = Customs(pace=PACE, one_pair=self._box.one_pair, illegal_unnoticed=0, dice_out_of_view=0)
        self._actions: Iterator[Action] | None = None
        self._dice: tuple[LyingDie, ...] = ()

    def stop(self) -> None:
        """Take hands and dice away. The next turn starts from the table as it then is."""
        self._actions = None
        self._show_dice(())
        self._table.clear_view()

    def go_on(self, status: Status) -> None:
        """Start the next action, if the last one is over."""
        game = status.game
        if self._clock() < self._due or status.phase not in (*TURN_PHASES, Phase.SEATING):
            return
        if self._actions is None:
            under_way = status.match.in_play and (game.dice or not game.is_opening)
            self._actions = self._game(game.player, game.dice) if under_way else self._game(None, None)
        self._table.clear_view()
        if action := next(self._actions, None):
            self._table.arrange(action.state.board)
            self._show_dice(action.state.dice)
            if action.kind is not ActionKind.WAIT:
                self._table.rest_hand()
            self._due = self._clock() + action.seconds

    def _game(self, player: Side | None, dice: Dice | None) -> Iterator[Action]:
        """The rest of a game: from the opening throw, or with `player` on roll and perhaps with `dice`."""
        script = TurnScript(TableState(self._table.board, self._table.orientation), self._customs, self._rng)
        script.wait()
        if player is None:
            player, dice = script.opening_throw()
        while not (position := seen_by_light(script.state.board, player)).points_lost:
            if not is_closed_out(position):
                script.take_turn(player, dice)
            yield from script.actions
            script.actions.clear()
            player, dice = player.other, None

    def _show_dice(self, dice: tuple[LyingDie, ...]) -> None:
        for player in Side:
            before, now = ([die for die in each if die.player is player] for each in (self._dice, dice))
            if now != before:
                cocked = any(die.landing is not Landing.FLAT for die in now)
                self._box.throw(player, tuple(die.value for die in now), cocked=cocked)
        self._dice = dice
