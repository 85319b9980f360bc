"""News from the camera's side of the table, for the same outlets that hear the referee."""

from dataclasses import dataclass
from typing import TypeAlias

from pi_companion.orientation import Orientation


@dataclass(frozen=True, slots=True)
class Misplacement:
    """Counts are of light and of dark."""

    place: int
    seen: tuple[int, int]
    wanted: tuple[int, int]


@dataclass(frozen=True, slots=True)
class SetUpProblem:
    """Why a picture does not show the opening position."""

    board_found: bool
    covered: bool = False
    misplaced: tuple[Misplacement, ...] = ()


@dataclass(frozen=True, slots=True)
class BoardFound:
    orientation: Orientation
    corners: tuple[tuple[float, float], ...]


@dataclass(frozen=True, slots=True)
class CameraTrouble:
    message: str


Notice: TypeAlias = SetUpProblem | BoardFound | CameraTrouble
