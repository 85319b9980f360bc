"""Weighs a Reading against the legal plays of a roll, and against the boards that no legal play leaves.

All weights are in nats: a difference of 3 is odds of 20 to 1.
"""

from dataclasses import dataclass
from enum import StrEnum
from operator import getitem

from pi_companion.reading import Doubts, Reading, Side
from pi_companion.rules import BAR, OFF, Play, Position, Violation, find_violation
from pi_companion.rules.moves import CHECKERS, Counts, Dice, facing

ILLEGAL_PLAY_NATS = 3.0
"""How much rarer an illegal board is than a legal one, before its misplaced checkers are counted."""
MISPLACED_CHECKER_NATS = 1.5
NO_MOVE_NATS = 1.0
LOST_OR_FOUND_NATS = 1.5
"""Extra, where the opponent's checker vanishes or any comes back from off. A misreading looks just like that."""

ACCEPT_NATS = 2.5
ACCUSE_NATS = 4.5
MAX_UNEXPLAINED_NATS = 9.0
"""A board that leaves more evidence than this unexplained was not read clearly, however well it compares."""
MAX_CANDIDATES = 3


class Kind(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNCHANGED = "unchanged"
    OBSTRUCTED = "obstructed"
    UNSURE = "unsure"


@dataclass(frozen=True, slots=True)
class Candidate:
    """A board that the picture may show, with the opponent on roll. It has a play if it is legal."""

    result: Position
    play: Play | None = None
    violation: Violation | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: Kind
    candidates: tuple[Candidate, ...] = ()
    """The likeliest boards, best first. For `legal` and `illegal` the first is the finding."""


def judge(position: Position, dice: Dice, mover: Side, reading: Reading) -> Verdict:
    own, other = reading.doubts(mover), reading.doubts(mover.other)

    def doubt(result: Position) -> float:
        return sum(map(getitem, own, result.opponent)) + sum(map(getitem, other, result.mover))

    plays = {play.result: play for play in position.allowed_plays(dice)}
    weights = {result: doubt(result) for result in plays}
    unmoved = position.turned
    weights.setdefault(unmoved, doubt(unmoved) + NO_MOVE_NATS)
    for near in sorted(weights, key=weights.__getitem__)[:MAX_CANDIDATES]:
        own_weight, own_counts = _freely(own, near.opponent, may_bear_off=True)
        other_weight, other_counts = _freely(other, near.mover, may_bear_off=False)
        free = Position(other_counts, own_counts)
        if free not in plays and free != unmoved:
            weight = own_weight + other_weight + ILLEGAL_PLAY_NATS
            weights[free] = min(weight, weights.get(free, weight))

    ranked = sorted(weights, key=weights.__getitem__)
    best = ranked[0]

    def candidates(results: list[Position]) -> tuple[Candidate, ...]:
        return tuple(
            Candidate(result, plays.get(result), None if result in plays else find_violation(position, dice, result))
            for result in results[:MAX_CANDIDATES]
        )

    blameless = best in plays or best == unmoved
    rivals = [weights[result] for result in ranked[1:] if blameless or result in plays or result == unmoved]
    lead = min(rivals, default=float("inf")) - weights[best]
    clear = doubt(best) <= MAX_UNEXPLAINED_NATS and lead >= (ACCEPT_NATS if blameless else ACCUSE_NATS)
    if reading.hidden and not (clear and best in plays and _all_in_view(best, unmoved, mover, reading)):
        return Verdict(Kind.OBSTRUCTED)
    if not clear:
        return Verdict(Kind.UNSURE, candidates(ranked))
    if best in plays:
        return Verdict(Kind.LEGAL, candidates([best]))
    if best == unmoved:
        return Verdict(Kind.UNCHANGED)
    return Verdict(Kind.ILLEGAL, candidates([best, *(result for result in ranked if result in plays)]))


def _all_in_view(result: Position, unmoved: Position, mover: Side, reading: Reading) -> bool:
    """Whether every checker in play is accounted for outside what is hidden, so that a cup there does no harm."""
    light, dark = (result.opponent, result.mover) if mover is Side.LIGHT else (result.mover, result.opponent)
    return result.opponent[OFF] == unmoved.opponent[OFF] and not any(
        light[point] or dark[BAR if point == BAR else facing(point)] for point in reading.hidden
    )


def _freely(doubts: Doubts, near: Counts, *, may_bear_off: bool) -> tuple[float, Counts]:
    """One side's likeliest checkers with no rule imposed, but for being 15 and mostly lying as in `near`."""
    step = MISPLACED_CHECKER_NATS / 2
    best: dict[int, tuple[float, Counts]] = {0: (0.0, ())}
    for point in range(1, BAR + 1):
        options = [(count, doubt + step * abs(count - near[point])) for count, doubt in enumerate(doubts[point])]
        worth_trying = min(weight for _, weight in options) + MAX_UNEXPLAINED_NATS
        options = [option for option in options if option[1] <= worth_trying or option[0] in (0, near[point])]
        reached: dict[int, tuple[float, Counts]] = {}
        for total, (so_far, counts) in best.items():
            for count, weight in options:
                if total + count > CHECKERS:
                    break
                if total + count not in reached or so_far + weight < reached[total + count][0]:
                    reached[total + count] = (so_far + weight, (*counts, count))
        best = reached

    def with_off(total: int) -> tuple[float, Counts]:
        weight, counts = best[total]
        extra = CHECKERS - total - near[OFF]
        odd = extra < 0 or not may_bear_off
        return weight + abs(extra) * (step + LOST_OR_FOUND_NATS * odd), (CHECKERS - total, *counts)

    return min(map(with_off, best))
