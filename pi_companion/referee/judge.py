"""Weighs a Reading against the legal plays of a roll, and against the boards that no legal play leaves.

All weights are in nats: a difference of 3 is odds of 20 to 1.
"""

from collections.abc import Sequence
from enum import StrEnum
from math import inf

from pi_companion.reading import Reading, Side, seen_by_light
from pi_companion.referee.weighing import MISPLACED_CHECKER_NATS, counts_on, doubt, likeliest_near
from pi_companion.rules import OFF, Fault, Play, Position, Violation, find_violation
from pi_companion.rules.moves import Dice, die_orders
from pi_companion.rules.position import short_results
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


class Candidate(Value):
    """A board that the picture may show, with the opponent on roll. It has a play if it is legal."""

    result: Position
    rolls: tuple[Dice, ...]
    """Those that allow the play, or the one that best explains the violation."""
    play: Play | None = None
    violation: Violation | None = None


class Verdict(Value):
    kind: Kind
    candidates: tuple[Candidate, ...] = ()
    """The likeliest boards, best first. For `legal` and `illegal` the first is the finding."""


def candidate(position: Position, rolls: Sequence[Dice], result: Position) -> Candidate:
    return _candidate(position, rolls, result, _plays(position, rolls))


def _plays(position: Position, rolls: Sequence[Dice]) -> dict[Position, dict[Dice, Play]]:
    """Each legal result, with its play for every roll that allows it."""
    plays: dict[Position, dict[Dice, Play]] = {}
    for dice in rolls:
        for play in position.allowed_plays(dice):
            plays.setdefault(play.result, {})[dice] = play
    return plays


def _candidate(
    position: Position, rolls: Sequence[Dice], result: Position, plays: dict[Position, dict[Dice, Play]]
) -> Candidate:
    if by_roll := plays.get(result):
        return Candidate(result, tuple(by_roll), next(iter(by_roll.values())))
    violations = {dice: violation for dice in rolls if (violation := find_violation(position, dice, result))}
    # With the roll unknown, some roll can always explain a board by a hidden backward move.
    precedence = [*(fault for fault in Fault if fault is not Fault.WRONG_DIRECTION), Fault.WRONG_DIRECTION]
    dice = min(violations, key=lambda dice: precedence.index(violations[dice].fault))
    return Candidate(result, (dice,), violation=violations[dice])


def judge(position: Position, rolls: Sequence[Dice], mover: Side, reading: Reading) -> Verdict:
    """`rolls` holds the roll, or all that it may have been."""

    def lit(result: Position) -> Position:
        return seen_by_light(result, mover.other)

    def all_in_view(result: Position) -> bool:
        """A cup does no harm where every checker in play is accounted for outside it."""
        covered = any(any(counts_on(lit(result), point)) for point in reading.hidden)
        return not covered and result.opponent[OFF] == position.mover[OFF]

    plays = _plays(position, rolls)
    weights = {result: doubt(reading, lit(result)) for result in plays}
    # This comes first, because the search for an illegal board is slow where a hidden point may hold anything.
    if reading.hidden and not all_in_view(min(weights, key=weights.__getitem__)):
        return Verdict(Kind.OBSTRUCTED)
    unmoved = position.turned
    weights.setdefault(unmoved, doubt(reading, lit(unmoved)) + NO_MOVE_NATS)
    # Stopping short is the commonest slip, and among piles it may leave hardly a trace.
    for short in short_results(position, rolls[0]) if len(rolls) == 1 else ():
        if short not in plays:
            weights[short] = doubt(reading, lit(short)) + ILLEGAL_PLAY_NATS + MISPLACED_CHECKER_NATS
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
    clear = doubt(reading, lit(best)) <= MAX_UNEXPLAINED_NATS and lead >= (ACCEPT_NATS if blameless else ACCUSE_NATS)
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
