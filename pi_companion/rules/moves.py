"""The rules for moving one checker by one die: entering, blocked points, hits and bearing off."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

OFF = 0
BAR = 25
HOME = 6
"""The highest point of a home board."""
CHECKERS = 15

Dice: TypeAlias = tuple[int, int]
ALL_ROLLS = tuple((high, low) for high in range(1, 7) for low in range(1, high + 1))
Counts: TypeAlias = tuple[int, ...]
"""One side's checkers in its own numbering: borne off, the points from 1 to 24, then the bar."""


@dataclass(frozen=True, slots=True)
class Move:
    """One checker moved, in the mover's numbering: 25 is the bar and 0 is off."""

    start: int
    end: int
    hits: bool = False


def facing(point: int) -> int:
    """The same point in the other side's numbering."""
    return BAR - point


def renumbered(place: int) -> int:
    """As `facing`, but the bar and off keep their numbers."""
    return place if place in (BAR, OFF) else facing(place)


def pips(counts: Counts) -> int:
    return sum(point * count for point, count in enumerate(counts))


def rearmost(own: Counts) -> int:
    return next((point for point in range(BAR, OFF, -1) if own[point]), OFF)


def has_contact(own: Counts, other: Counts) -> bool:
    """Whether any checker has yet to pass one of the other side's."""
    return rearmost(own) + rearmost(other) > BAR


def die_orders(dice: Sequence[int]) -> list[tuple[int, ...]]:
    """Each order in which a roll can be played, the larger die first."""
    if len(dice) != 2 or not all(type(die) is int and 1 <= die <= 6 for die in dice):
        raise ValueError(f"A roll is two dice from 1 to 6, such as (3, 1), and {dice!r:.40} is not.")
    high, low = max(dice), min(dice)
    return [(high,) * 4] if high == low else [(high, low), (low, high)]


def legal_moves(mover: Counts, opponent: Counts, die: int, highest: int = BAR) -> list[Move]:
    """The moves that one die allows, from `highest` down."""
    starts = [BAR] if mover[BAR] else [point for point in range(highest, OFF, -1) if mover[point]]
    moves = []
    for start in starts:
        end = start - die
        if end > OFF:
            defenders = opponent[facing(end)]
            if defenders < 2:
                moves.append(Move(start, end, hits=defenders == 1))
        elif _may_bear_off(mover, start, die):
            moves.append(Move(start, OFF))
    return moves


def _may_bear_off(mover: Counts, start: int, die: int) -> bool:
    """All checkers must be home. A die that is larger than needed bears off only from the highest point."""
    all_home = not any(mover[HOME + 1 :])
    return all_home and (die == start or not any(mover[start + 1 :]))


def shifted(counts: Counts, start: int, end: int) -> Counts:
    changed = list(counts)
    changed[start] -= 1
    changed[end] += 1
    return tuple(changed)


def make(mover: Counts, opponent: Counts, move: Move) -> tuple[Counts, Counts]:
    """Both sides' counts after the move."""
    if move.hits:
        opponent = shifted(opponent, facing(move.end), BAR)
    return shifted(mover, move.start, move.end), opponent


def transfers(before: Counts, after: Counts) -> list[tuple[int, int]]:
    """The fewest (start, end) that turn one arrangement into another, the rearmost first."""
    points = range(BAR, OFF - 1, -1)
    starts = [point for point in points for _ in range(before[point] - after[point])]
    ends = [point for point in points for _ in range(after[point] - before[point])]
    return list(zip(starts, ends, strict=True))
