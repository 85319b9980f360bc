"""Where a picture shows the doubling cube, as plain data."""

from enum import StrEnum

from pi_companion.value import Value

CENTRED_SHARE = 0.3
"""A cube that is no further than this toward either end lies midway between the players."""
MIN_CUBE_CHANCE, SURE_CUBE_CHANCE = 0.5, 0.8
"""From these chances on, a thing is taken for the cube, and is not doubted."""


class CubePlace(StrEnum):
    """What the cube lies on."""

    SURFACE = "surface"
    BAR = "bar"
    BESIDE = "beside"
    """In a tray, on the frame, or on the table."""


class SeenCube(Value):
    """The doubling cube in one picture. Lengths are in cells from the middle of the board, with y down."""

    x: float
    y: float
    size: float
    place: CubePlace
    toward: float
    """From -1 at the end of the top row, through 0 midway, to 1 at the end of the bottom row."""
    pipped: bool = False
    """Whether it is an ordinary die that stands in for the cube."""
    chance: float = 1.0
    """The chance that this thing is the cube."""

    @property
    def end(self) -> int:
        """Whose end it lies at: -1 for the top row's, 1 for the bottom row's, and 0 if centred or on the surface."""
        if self.place is CubePlace.SURFACE or abs(self.toward) <= CENTRED_SHARE:
            return 0
        return 1 if self.toward > 0 else -1
