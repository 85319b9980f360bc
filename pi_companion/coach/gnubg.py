"""The strong evaluator: GNU Backgammon, with its own default settings."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from msgspec import structs

from pi_companion.coach.evaluator import Evaluation
from pi_companion.coach.gnubg_child import GnubgChild
from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import Engine, Option
from pi_companion.rules import Play
from pi_companion.rules.moves import Dice

FULL_PLIES = 2
MAX_LENGTH = 64
"""The longest match for which GNU Backgammon has an equity table."""


@dataclass(frozen=True, slots=True)
class Gnubg:
    """GNU Backgammon as an evaluator, looking so many plies ahead."""

    child: GnubgChild
    plies: int = FULL_PLIES

    @property
    def engine(self) -> Engine:
        return Engine.GNUBG

    def plays(self, state: MatchState, dice: Dice) -> list[Option]:
        """Only the likely plays are looked at in depth, and no other is rated above one of them."""
        options = [option for option, _ in self._rated(state, dice)]
        equities = accumulate((option.equity for option in options), min)
        return [structs.replace(option, equity=equity) for option, equity in zip(options, equities, strict=True)]

    def compare(self, state: MatchState, dice: Dice, play: Play) -> tuple[Option, float]:
        """The best play, and what `play` loses against it when both are looked at in full depth."""
        rated = self._rated(state, dice)
        made = next((each for each in rated if each[0].play.result == play.result), None)
        if made is None or made is rated[0]:
            return rated[0][0], 0.0
        best, other = (
            option if plies == self.plies or option.play.result.points_lost else self._after(state, option.play)
            for option, plies in (rated[0], made)
        )
        return best, max(0.0, best.equity - other.equity)

    def evaluate(self, state: MatchState) -> Evaluation:
        return Evaluation(*self._ask(state, None))

    def luck(self, state: MatchState, dice: Dice) -> float:
        """One ply's look ahead is the average, over the rolls, of the best play with none."""
        return replace(self, plies=0).plays(state, dice)[0].equity - replace(self, plies=1).evaluate(state).no_double

    def _rated(self, state: MatchState, dice: Dice) -> list[tuple[Option, int]]:
        legal = {play.result: play for play in state.position.legal_plays(dice)}
        found = self._ask(state, dice)
        if not found:
            return [(self._after(state, *legal.values()), self.plies)]
        return [
            (Option(legal[state.position.play(text).result], equity, wins), plies)
            for text, equity, wins, plies in found
        ]

    def _after(self, state: MatchState, play: Play) -> Option:
        theirs = state.after(play.result)
        evaluation = self.evaluate(theirs)
        equity = max(evaluation.no_double, evaluation.doubled) if theirs.may_double else evaluation.no_double
        return Option(play, -equity, 1 - evaluation.wins)

    def _ask(self, state: MatchState, dice: Dice | None) -> Any:
        if state.length and state.length > MAX_LENGTH:
            first, second = (max(0, MAX_LENGTH - state.length + points) for points in state.score)
            state = replace(state, length=MAX_LENGTH, score=(first, second))
        state = replace(state, cube=replace(state.cube, value=min(state.cube.value, MAX_LENGTH)))
        switch = "on" if state.has_cube else "off"
        commands = [
            "set cube use on",
            f"set xgid {replace(state, dice=None, doubled=False, beavers=False, has_cube=True).xgid}",
            f"set cube use {switch}",
            f"set evaluation chequerplay evaluation cubeful {switch}",
            f"set evaluation chequerplay evaluation plies {self.plies}",
        ]
        fields = {"position": state.position.id, "dice": dice, "cubeful": int(state.has_cube), "plies": self.plies}
        return self.child.ask({"commands": commands, "length": state.length or 0} | fields)
