"""Weighs a Reading against the legal plays of a roll, and against the boards that no legal play leaves.

All weights are in nats: a difference of 3 is odds of 20 to 1.
"""

from collections.abc import Sequence
from enum import StrEnum
from math import inf

from pi_companion.board.reading import Reading
from pi_companion.match.candidates import Candidate, _candidate, _plays
from pi_companion.rules import OFF, Position
from pi_companion.rules.moves import Dice, die_orders
from pi_companion.rules.position import short_results
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.tracking.costs import MISPLACED_CHECKER_NATS, cost, counts_on, likeliest_near
from pi_companion.value import Value

ILLEGAL_PLAY_NATS = 3.0
"""How much rarer an illegal board is than a legal one, before its misplaced checkers are counted."""
NO_MOVE_NATS = 1.0

ACCEPT_NATS = 2.5
ACCUSE_NATS = 4.0
MAX_UNEXPLAINED_NATS = 9.0
"""A board that leaves more evidence than this unexplained was not read clearly, however well it compares."""
MAX_CANDIDATES = 3


class Kind(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNCHANGED = "unchanged"
    OBSTRUCTED = "obstructed"
    UNSURE = "unsure"


class Verdict(Value):
    kind: Kind
    candidates: tuple[Candidate, ...] = ()
    """The likeliest boards, best first. For `legal` and `illegal` the first is the finding."""


def judge(position: Position, rolls: Sequence[Dice], mover: Side, reading: Reading) -> Verdict:
    """`rolls` holds the roll, or all that it may have been."""

    def lit(result: Position) -> Position:
        return seen_by_light(result, mover.other)

    def all_in_view(result: Position) -> bool:
        """A cup does no harm where every checker in play is accounted for outside it."""
        covered = any(any(counts_on(lit(result), point)) for point in reading.hidden)
        return not covered and result.opponent[OFF] == position.mover[OFF]

    plays = _plays(position, rolls)
    weights = {result: cost(reading, lit(result)) for result in plays}
    # This comes first, because the search for an illegal board is slow where a hidden point may hold anything.
    if reading.hidden and not all_in_view(min(weights, key=weights.__getitem__)):
        return Verdict(Kind.OBSTRUCTED)
    unmoved = position.turned
    weights.setdefault(unmoved, cost(reading, lit(unmoved)) + NO_MOVE_NATS)
    # Stopping short is the commonest slip, and among piles it may leave hardly a trace.
    for short in short_results(position, rolls[0]) if len(rolls) == 1 else ():
        if short not in plays:
            weights[short] = cost(reading, lit(short)) + ILLEGAL_PLAY_NATS + MISPLACED_CHECKER_NATS
    nearest = sorted(dict.fromkeys([*plays, unmoved]), key=weights.__getitem__)[:MAX_CANDIDATES]
    if weights[nearest[0]] > ILLEGAL_PLAY_NATS - ACCEPT_NATS:
        for near in nearest:
            weight, board = likeliest_near(reading, lit(near), (mover is Side.LIGHT, mover is Side.DARK))
            if (free := lit(board)) not in plays and free != unmoved:
                weights[free] = min(weight + ILLEGAL_PLAY_NATS, weights.get(free, inf))

    ranked = sorted(weights, key=weights.__getitem__)
    best = ranked[0]

    def candidates(results: list[Position]) -> tuple[Candidate, ...]:
        return tuple(_candidate(position, rolls, result, plays) for result in results[:MAX_CANDIDATES])

    blameless = best in plays or best == unmoved
    rivals = [weights[result] for result in ranked[1:] if blameless or result in plays or result == unmoved]
    lead = min(rivals, default=inf) - weights[best]
    clear = cost(reading, lit(best)) <= MAX_UNEXPLAINED_NATS and lead >= (ACCEPT_NATS if blameless else ACCUSE_NATS)
    # Nobody takes several checkers off by mistake, but a sleeve that went unnoticed does.
    vanished = best.opponent[OFF] - position.mover[OFF] + best.mover[OFF] - position.opponent[OFF]
    clear &= blameless or vanished <= max(len(die_orders(dice)[0]) for dice in rolls) + 1
    if reading.hidden and not (clear and best in plays):
        return Verdict(Kind.OBSTRUCTED)
    if not clear:
        return Verdict(Kind.UNSURE, candidates(ranked))
    if best in plays:
        return Verdict(Kind.LEGAL, candidates([best]))
    if best == unmoved:
        return Verdict(Kind.UNCHANGED)
    legal = [result for result in ranked if result in plays]
    # What the board and the record already disagreed on is no fault of this play.
    inherited = any(counts_on(lit(best), point) != counts_on(lit(legal[0]), point) for point in reading.disputed)
    return Verdict(Kind.UNSURE if inherited else Kind.ILLEGAL, candidates([best, *legal]))
