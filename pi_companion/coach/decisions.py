"""The decisions that players made, and what each one cost."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pi_companion.coach.evaluator import PASS_EQUITY, Evaluation
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.reasons import explain
from pi_companion.match.game import CubeAction, CubeWord, Game, Turn
from pi_companion.match.terms import Level, Terms
from pi_companion.messages.advice import (
    BLUNDER_EQUITY,
    ERROR_EQUITY,
    SLIP_EQUITY,
    CubeChoice,
    CubeEquities,
    CubeOption,
    Option,
)
from pi_companion.rules import Play
from pi_companion.rules.moves import pips
from pi_companion.value import Value

MISTAKE_EQUITY = {Level.BEGINNER: BLUNDER_EQUITY, Level.IMPROVER: ERROR_EQUITY, Level.ADVANCED: SLIP_EQUITY}
CHOICES = {CubeWord.DOUBLE: CubeChoice.DOUBLE, CubeWord.TAKE: CubeChoice.TAKE, CubeWord.PASS: CubeChoice.PASS}


class Decision(Value):
    """A play or cube action that the player in one seat made. `made` is None for an illegal or doubtful play."""

    player: int
    state: MatchState
    made: Play | CubeChoice | None


def decisions_in(terms: Terms, game: Game, turns: int | None = None) -> Iterator[Decision]:
    """The plays and cube actions of a game, or of its first so many turns."""
    for before, after in pairwise([*game.history, game]):
        if turns is not None and len(before.turns) >= turns:
            return
        if decision := decision_between(terms, before, after):
            yield decision


def decision_between(terms: Terms, before: Game, after: Game) -> Decision | None:
    """The decision that led from one moment of a game to the next, if an engine can be asked about it."""
    position = before.position
    if position.shared_points or position.points_lost or position.turned.points_lost:
        return None
    state = MatchState.of(terms, before)
    for entry in after.entries[len(before.entries) :]:
        if isinstance(entry, Turn):
            dice = entry.rolls[0] if len(entry.rolls) == 1 and not entry.doubtful else None
            made = entry.play if dice and not entry.fault else None
            return Decision(after.seat(entry.player).number, replace(state, dice=dice), made)
        if isinstance(entry, CubeAction) and entry.word in CHOICES and state.may_double:
            return Decision(after.seat(entry.player).number, state, CHOICES[entry.word])
    return None


def judge(engine: Gnubg, state: MatchState, made: Play | CubeChoice) -> tuple[Option | CubeOption, float]:
    """The best choice, with its reasons over the one made, and the equity between them."""
    if isinstance(made, CubeChoice):
        evaluation = engine.evaluate(state)
        return cube_option(state, evaluation), evaluation.loss(made)
    assert state.dice
    found = engine.compare(state, state.dice, made)
    return explain(state.position, state.dice, found.options[0], made), found.loss


def cube_option(state: MatchState, evaluation: Evaluation) -> CubeOption:
    own, other = pips(state.position.mover), pips(state.position.opponent)
    if not (state.doubled or state.may_double):
        return CubeOption(CubeChoice.ROLL, evaluation.wins, (own, other))
    equities = None
    if evaluation.gammons:
        equities = CubeEquities(
            evaluation.no_double, evaluation.taken, PASS_EQUITY, evaluation.wins, *evaluation.gammons
        )
    if state.doubled:
        return CubeOption(evaluation.best(answering=True), 1 - evaluation.wins, (other, own), equities)
    return CubeOption(evaluation.best(answering=False), evaluation.wins, (own, other), equities, evaluation.is_too_good)
