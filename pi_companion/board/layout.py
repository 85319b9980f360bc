"""A board as data: where its points, its bar and its trays lie.

Lengths are in cells, the width of one point, from the middle of the board: x runs along the rows of points, y across.
A *place* numbers what a picture shows: 0-11 are the top points and 12-23 the bottom ones, both from the left.
"""

from typing import Annotated, Literal

from msgspec import Meta

from pi_companion.value import Value

COLUMNS = 12
BAR_PLACE = 24
FULL_ROW = 5
"""From this many checkers on, players start to pile them."""
MAX_ZONE_REACH_CELLS = 12


class Zone(Value):
    """A rectangle that checkers' centres lie in."""

    x: tuple[float, float]
    y: tuple[float, float]

    def __post_init__(self) -> None:
        if not all(-MAX_ZONE_REACH_CELLS <= low < high <= MAX_ZONE_REACH_CELLS for low, high in (self.x, self.y)):
            raise ValueError(f"Write each range as [low, high], within {MAX_ZONE_REACH_CELLS} cells of the middle")


class Layout(Value, kw_only=True):
    """A kind of board, as a layout file gives it. docs/boards.md explains each key."""

    version: Literal[1] = 1
    description: str = ""
    surface: Literal["triangles", "grid"]
    rows: Annotated[int, Meta(ge=10, le=16)] | None = None
    bar_width: Annotated[float, Meta(ge=0, le=4)] | None = None
    overhang: Annotated[int, Meta(ge=0, le=5)] = 0
    bar: tuple[Zone, ...] = ()
    trays: tuple[Zone, ...] = ()

    def __post_init__(self) -> None:
        if self.is_grid and (self.rows is None or self.bar_width is None):
            raise ValueError("A grid needs both rows and bar_width, such as rows = 10 and bar_width = 0")
        if self.bar_width == 0 and not self.bar:
            raise ValueError("With bar_width = 0, add a bar zone to say where hit checkers lie")

    @property
    def is_grid(self) -> bool:
        return self.surface == "grid"


def column_x(column: int, bar_width: float) -> float:
    """The middle of one of the twelve columns."""
    return column - 5.5 + (bar_width / 2 if column >= COLUMNS // 2 else -bar_width / 2)
