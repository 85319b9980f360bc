"""The strong evaluator: GNU Backgammon, with its own default settings."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from msgspec import structs

from pi_companion.coach.evaluator import Evaluation
from pi_companion.coach.gnubg_child import GnubgChild
from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import Engine, Option
from pi_companion.rules import Play
from pi_companion.rules.moves import Dice

FULL_PLIES = 2
MAX_PLIES = 3
HINT_FILTERS = ("0 8 0.16", "0 2 0.04")
ANALYSIS_FILTERS = ("0 16 0.32", "0 4 0.08")
"""GNU Backgammon's own defaults for the plays that go on from 0 plies and from 2: so many within so much equity."""
MAX_LENGTH = 64
"""The longest match for which GNU Backgammon has an equity table."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """A play held against the best ones. `spread` is the equity between the best legal play and the worst."""

    options: list[Option]
    """The best plays in order, and the one compared if it is not among them."""
    loss: float
    spread: float


class _Answer(NamedTuple):
    """One play as the worker lists it."""

    play: str
    equity: float
    wins: float
    plies: int


@dataclass(frozen=True, slots=True)
class Gnubg:
    """GNU Backgammon as an evaluator, looking so many plies ahead."""

    child: GnubgChild
    plies: int = FULL_PLIES
    thorough: bool = False
    """Whether as many plays are looked at in depth as in its `analyse match`, or only as many as in its `hint`."""

    @property
    def engine(self) -> Engine:
        return Engine.GNUBG

    def plays(self, state: MatchState, dice: Dice) -> list[Option]:
        """Only the likely plays are looked at in depth, and no other is rated above one of them."""
        legal = {play.result: play for play in state.position.legal_plays(dice)}
        answers = self._answers(state, dice)
        if not answers:
            return [self._after(state, *legal.values())]
        equities = accumulate((each.equity for each in answers), min)
        return [
            Option(legal[state.position.play(each.play).result], equity, each.wins)
            for each, equity in zip(answers, equities, strict=True)
        ]

    def compare(self, state: MatchState, dice: Dice, play: Play, count: int = 1) -> Comparison:
        """The best `count` plays, and what `play` loses when both it and the best are looked at in full depth."""
        answers = self._answers(state, dice)
        if not answers:
            return Comparison([self._after(state, play)], 0.0, 0.0)
        spread = answers[0].equity - min(each.equity for each in answers)
        # Reading a play takes time, and the one that was made is nearly always near the top.
        results = (state.position.play(each.play).result for each in answers)
        rank = next((rank for rank, result in enumerate(results) if result == play.result), 0)
        deep = {0, rank} if rank else set()
        options = {
            index: self._option(state, answers[index], in_depth=index in deep)
            for index in sorted({*range(min(count, len(answers))), rank})
        }
        if options[rank].play.result == play.result:
            options[rank] = structs.replace(options[rank], play=play)
        best, made = options[0], options[rank]
        if made.equity > best.equity:
            best = made
        others = (option for option in options.values() if option is not best)
        capped = [structs.replace(option, equity=min(option.equity, best.equity)) for option in others]
        return Comparison([best, *sorted(capped, key=lambda each: -each.equity)], best.equity - made.equity, spread)

    def evaluate(self, state: MatchState) -> Evaluation:
        wins, wins_gammon, loses_gammon, no_double, taken = self._ask(state, None)
        return Evaluation(wins, no_double, taken, (wins_gammon, loses_gammon))

    def best_equity(self, state: MatchState, dice: Dice) -> float:
        quick = replace(self, plies=0)
        answers = quick._answers(state, dice)
        return answers[0].equity if answers else quick.plays(state, dice)[0].equity

    def before_roll(self, state: MatchState) -> tuple[float, float]:
        """One ply's look ahead is the average, over the rolls, of the best play with none."""
        evaluation = replace(self, plies=1).evaluate(state)
        return evaluation.wins, evaluation.no_double

    def _answers(self, state: MatchState, dice: Dice) -> list[_Answer]:
        """The rated plays, best first. There are none if nothing can be played."""
        return [_Answer(*each) for each in self._ask(state, dice)]

    def _option(self, state: MatchState, answer: _Answer, *, in_depth: bool) -> Option:
        play = state.position.play(answer.play)
        if in_depth and answer.plies < self.plies and not play.result.points_lost:
            return self._after(state, play)
        return Option(play, answer.equity, answer.wins)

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
        first_filter, later_filter = ANALYSIS_FILTERS if self.thorough else HINT_FILTERS
        if dice and self.plies:
            commands.append(f"set evaluation movefilter {self.plies} 0 {first_filter}")
        if dice and self.plies > FULL_PLIES:
            commands.append(f"set evaluation movefilter {self.plies} 2 {later_filter}")
        fields = {"position": state.position.id, "dice": dice, "cubeful": int(state.has_cube), "plies": self.plies}
        return self.child.ask({"commands": commands, "length": state.length or 0} | fields)
