"""What the camera saw, as plain data. This is the one type that vision and the referee share."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias


class Side(StrEnum):
    LIGHT = "light"
    DARK = "dark"

    @property
    def other(self) -> "Side":
        return Side.DARK if self is Side.LIGHT else Side.LIGHT


Doubts: TypeAlias = tuple[tuple[float, ...], ...]
"""For one side, `doubts[point][count]` is the evidence against that count, in nats: 0 for the likeliest.

Points are in the side's own numbering, with 25 for the bar. Row 0, the checkers borne off, is all 0: they are not seen.
"""


@dataclass(frozen=True, slots=True)
class Reading:
    """Evidence, not a position: both sides may stand on one point, and the counts need not add up."""

    light: Doubts
    dark: Doubts
    hidden: frozenset[int] = frozenset()
    """The points that something covers, in light's numbering, with 25 for the bar."""

    def doubts(self, side: Side) -> Doubts:
        return self.light if side is Side.LIGHT else self.dark
