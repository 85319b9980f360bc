"""The decisions that players made, and what each one cost."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pi_companion.coach.evaluator import Prospects
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.reasons import explain
from pi_companion.coach.spot import Spot
from pi_companion.match.game import CubeAction, CubeWord, Game, Turn
from pi_companion.match.terms import Level, Terms
from pi_companion.messages.advice import CubeChoice, CubeOption, Option
from pi_companion.rules import Play
from pi_companion.rules.moves import pips
from pi_companion.value import Value

MISTAKE_EQUITY = {Level.BEGINNER: 0.12, Level.IMPROVER: 0.06, Level.ADVANCED: 0.03}
CHOICES = {CubeWord.DOUBLE: CubeChoice.DOUBLE, CubeWord.TAKE: CubeChoice.TAKE, CubeWord.PASS: CubeChoice.PASS}


class Decision(Value):
    """`player` is a seat or a column. `made` is None for a play that cannot be judged: illegal or in doubt."""

    player: int
    spot: Spot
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
    spot = Spot.of(terms, before)
    for entry in after.entries[len(before.entries) :]:
        if isinstance(entry, Turn):
            dice = entry.rolls[0] if len(entry.rolls) == 1 and not entry.doubtful else None
            made = entry.play if dice and not entry.fault else None
            return Decision(after.seat(entry.player).number, replace(spot, dice=dice), made)
        if isinstance(entry, CubeAction) and entry.word in CHOICES and spot.may_double:
            return Decision(after.seat(entry.player).number, spot, CHOICES[entry.word])
    return None


def weigh(engine: Gnubg, spot: Spot, made: Play | CubeChoice) -> tuple[Option | CubeOption, float]:
    """The best choice, with its reasons over the one made, and the equity between them."""
    if isinstance(made, CubeChoice):
        prospects = engine.prospects(spot)
        return cube_option(spot, prospects), prospects.loss(made)
    assert spot.dice
    best, loss = engine.weigh(spot, spot.dice, made)
    return explain(spot.position, spot.dice, best, made), loss


def cube_option(spot: Spot, prospects: Prospects) -> CubeOption:
    own, other = pips(spot.position.mover), pips(spot.position.opponent)
    if spot.doubled:
        return CubeOption(prospects.best(answering=True), 1 - prospects.wins, (other, own))
    choice = prospects.best(answering=False) if spot.may_double else CubeChoice.ROLL
    return CubeOption(choice, prospects.wins, (own, other))
