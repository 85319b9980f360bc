"""One checker moved by one die."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

OFF = 0
BAR = 25
HOME = 6
"""The highest point of a home board."""
CHECKERS = 15

Dice: TypeAlias = tuple[int, int]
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


def pips(counts: Counts) -> int:
    return sum(point * count for point, count in enumerate(counts))


def die_orders(dice: Sequence[int]) -> list[tuple[int, ...]]:
    """Each order in which a roll can be played, the larger die first."""
    if len(dice) != 2 or not all(type(die) is int and 1 <= die <= 6 for die in dice):
        raise ValueError(f"A roll is two dice from 1 to 6, such as (3, 1), and {dice!r:.40} is not.")
    high, low = max(dice), min(dice)
    return [(high,) * 4] if high == low else [(high, low), (low, high)]


def legal_moves(mover: Counts, opponent: Counts, die: int, highest: int = BAR) -> Iterator[Move]:
    """The moves that one die allows, from `highest` down."""
    rearmost = BAR
    while rearmost and not mover[rearmost]:
        rearmost -= 1
    for start in (BAR,) if rearmost == BAR else range(min(rearmost, highest), OFF, -1):
        if not mover[start]:
            continue
        end = start - die
        if end > OFF:
            if (defenders := opponent[BAR - end]) < 2:
                yield Move(start, end, defenders == 1)
        elif rearmost <= HOME and (end == OFF or start == rearmost):
            yield Move(start, OFF)


def shifted(counts: Counts, start: int, end: int) -> Counts:
    changed = list(counts)
    changed[start] -= 1
    changed[end] += 1
    return tuple(changed)


def make(mover: Counts, opponent: Counts, move: Move) -> tuple[Counts, Counts]:
    return shifted(mover, move.start, move.end), shifted(opponent, facing(move.end), BAR) if move.hits else opponent


def transfers(before: Counts, after: Counts) -> list[tuple[int, int]]:
    """The fewest (start, end) that turn one arrangement into another, the rearmost first."""
    points = range(BAR, OFF - 1, -1)
    starts = [point for point in points for _ in range(before[point] - after[point])]
    ends = [point for point in points for _ in range(after[point] - before[point])]
    return list(zip(starts, ends, strict=True))
