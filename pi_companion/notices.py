"""News of the camera, the journal and pairing, for the same outlets that hear the referee."""

from dataclasses import dataclass
from typing import TypeAlias

from pi_companion.layout import Layout
from pi_companion.orientation import Orientation


@dataclass(frozen=True, slots=True)
class Misplacement:
    """Counts are of light and of dark."""

    place: int
    seen: tuple[int, int]
    wanted: tuple[int, int]


@dataclass(frozen=True, slots=True)
class SetUpProblem:
    """Why a picture does not show the opening position or, if not `is_opening`, the recorded one."""

    board_found: bool
    covered: bool = False
    misplaced: tuple[Misplacement, ...] = ()
    is_opening: bool = True
    guided: bool = False
    """Only the next step is to be told."""


@dataclass(frozen=True, slots=True)
class BoardFound:
    orientation: Orientation
    corners: tuple[tuple[float, float], ...]
    layout: Layout | None = None


@dataclass(frozen=True, slots=True)
class CameraTrouble:
    message: str
    """Here and below, a message is an entry of the catalogues."""


@dataclass(frozen=True, slots=True)
class CameraAdvice:
    message: str


@dataclass(frozen=True, slots=True)
class JournalNews:
    message: str
    working: bool
    detail: str = ""


@dataclass(frozen=True, slots=True)
class DeviceNews:
    message: str
    working: bool
    detail: str = ""


@dataclass(frozen=True, slots=True)
class PairingOpen:
    """For a while, the first phone that asks at `address` is paired. Opening `link` pairs one at any time."""

    address: str
    link: str


@dataclass(frozen=True, slots=True)
class Paired:
    pass


Notice: TypeAlias = (
    SetUpProblem | BoardFound | CameraTrouble | CameraAdvice | JournalNews | DeviceNews | PairingOpen | Paired
)
