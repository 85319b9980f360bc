"""What the camera saw, as plain data. This is the one type that vision and the referee share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from pi_companion.rules.sides import Side

Costs: TypeAlias = Sequence[Sequence[float]]
"""`doubts[light][dark]` is the evidence against a point holding those counts, in nats: 0 for the likeliest.

The sides share one table, because a checker that is surely there may still be of either.
"""


@dataclass(frozen=True, slots=True)
class Reading:
    """Evidence, not a position: both sides may stand on one point, and the counts need not add up.

    Points are in light's numbering, with 25 for the bar. Checkers borne off are not seen.
    """

    points: dict[int, Costs]
    hidden: frozenset[int] = frozenset()
    disputed: frozenset[int] = frozenset()
    """Where the picture contradicted the position that the players last stated. Either may have been wrong."""


@dataclass(frozen=True, slots=True)
class Difference:
    """A point, in `side`'s own numbering, on which the camera sees another count of that side than the record has."""

    side: Side
    point: int
    seen: int
    recorded: int
