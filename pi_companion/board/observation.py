"""What one picture shows, as plain data. It depends on earlier pictures, and never on what was accepted."""

from enum import IntEnum
from math import dist

from pi_companion.arrays import Array
from pi_companion.board.cube import SeenCube
from pi_companion.rules.sides import Side
from pi_companion.value import Value

SAME_SPOT_CELLS = 0.25
"""A die that is seen again within this distance is the same die."""


class Touch(IntEnum):
    """How a place compares with the last picture in which it was in view."""

    UNTOUCHED = 0
    """Its pixels and its checkers are as they were."""
    SAME_CHECKERS = 1
    """Its pixels differ, as under a shadow, but each checker lies where it lay."""
    UNCLEAR = 2
    TOUCHED = 3
    SHADED = 4
    """The same checkers, in a picture with a hand in it. The next picture is compared with the one before this."""


class Checkers(Value):
    """The evidence on each of the 25 places. Borne-off checkers are those that are on none."""

    costs: Array
    """`costs[place, light, dark]` is the evidence against those counts, in nats, and 0 for the likeliest.

    The sides share one table, because a checker that is surely there may still be of either.
    """
    counts: Array
    """How many of light's and of dark's were detected."""
    hidden: Array
    full: Array
    """Where a row is full or piled, and so may hold more than can be seen."""
    touch: Array
    """A `Touch` for each."""
    handled: Array
    """The evidence in nats that checkers were handled, from their faces and rims alone. It is all that a pile shows."""
    beside: int | None = None
    """How many, of both sides, lie beside the board or in its trays. They are counted only where a pile matters."""

    def are_all_in_view(self, a_side: int) -> bool:
        """Whether so many of each side are seen on the board."""
        return not self.hidden.any() and bool((self.counts.sum(axis=0) == a_side).all())


class Die(Value):
    """A die at rest, in cells from the middle of the board."""

    x: float
    y: float
    chances: tuple[float, ...]
    """Of each face, from 1 to 6."""
    clear: bool = True
    on_board: bool = True
    cocked: bool = False
    """It is tipped, or lies on a checker."""
    hidden: bool = False
    """Something covers the spot, and this is the die as it was last seen there."""

    @property
    def value(self) -> int:
        return 1 + self.chances.index(max(self.chances))

    def distance(self, other: "Die") -> float:
        return dist((self.x, self.y), (other.x, other.y))


class Observation(Value):
    """One look at the table. IDs count up from 1, and `seconds` is the time of the picture."""

    id: int
    seconds: float
    checkers: Checkers
    dice: tuple[Die, ...] | None = None
    """None if they were not read."""
    cube: SeenCube | None = None
    earlier_dice: tuple[Die, ...] | None = None
    """Those of the picture before, if they were not read then. They show which of `dice` are new."""


class Difference(Value):
    """A point, in `side`'s own numbering, on which the camera sees another count of that side than the record has."""

    side: Side
    point: int
    seen: int
    recorded: int
