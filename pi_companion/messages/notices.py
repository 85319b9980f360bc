"""News of the camera, the journal, other devices and pairing, for the same outputs that hear the referee.

A field named `message` holds an entry of the catalogues.
"""

from typing import TypeAlias

from pi_companion.board.layout import Layout
from pi_companion.board.orientation import Orientation
from pi_companion.value import Value

MAX_MISREAD_PLACES = 6


class Misplacement(Value):
    """A place whose checkers are not as the set-up needs. Counts are of light and of dark."""

    place: int
    seen: tuple[int, int]
    wanted: tuple[int, int]


class SetUpProblem(Value):
    """Why a picture does not show the opening position or, if not `is_opening`, the recorded one."""

    board_found: bool
    covered: bool = False
    misplaced: tuple[Misplacement, ...] = ()
    is_opening: bool = True
    guided: bool = False
    """Only the next step is to be told."""
    black: bool = False
    orientation: Orientation | None = None
    """The way round for which `misplaced` holds, since a wrong set-up could be meant in any of four."""
    layout: Layout | None = None

    @property
    def may_be_misread(self) -> bool:
        """Whether the picture is so like the wanted position that the players may say that it is right.

        A misreading loses checkers or makes them up. If all are there, some stand on the wrong points.
        """
        surplus = [sum(each.seen[side] - each.wanted[side] for each in self.misplaced) for side in (0, 1)]
        return not self.covered and any(surplus) and len(self.misplaced) <= MAX_MISREAD_PLACES


class BoardFound(Value):
    """The board was found in the picture, set up as wanted and lying this way round."""

    orientation: Orientation
    corners: tuple[tuple[float, float], ...]
    layout: Layout | None = None


class CameraTrouble(Value):
    """The camera gives no pictures."""

    message: str


class CameraAdvice(Value):
    """The camera's view or the light could be better."""

    message: str


class JournalNews(Value):
    """The journal or the recording has stopped working, or works again."""

    message: str
    working: bool
    detail: str = ""


class DeviceNews(Value):
    """A part of the device has stopped working, or works again."""

    message: str
    working: bool
    detail: str = ""


class CoachNews(Value):
    """The coach has something to say of its own state."""

    message: str


class PairingOpen(Value):
    """For a while, the first phone that asks at `address` is paired. Opening `link` pairs one at any time."""

    address: str
    link: str


class Paired(Value):
    """A phone was paired."""


class ClubMatchOffered(Value):
    """The club asks this table to play a match, which begins once a player confirms it."""

    names: tuple[str, str]
    length: int


class ClubNews(Value):
    """An answer to what the players asked of the club."""

    message: str


ClubNotice: TypeAlias = ClubMatchOffered | ClubNews
Notice: TypeAlias = (
    SetUpProblem
    | BoardFound
    | CameraTrouble
    | CameraAdvice
    | JournalNews
    | DeviceNews
    | CoachNews
    | PairingOpen
    | Paired
    | ClubNotice
)
