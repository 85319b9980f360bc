"""What happens to the referee: presses, statements by the players, and the answers to its requests."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from pi_companion.reading import Reading, Side
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice


class Seat(StrEnum):
    A = "a"
    B = "b"


class Gesture(StrEnum):
    MAIN_TAP = "main tap"
    MAIN_HOLD = "main hold"
    SIDE_TAP = "side tap"
    SIDE_HOLD = "side hold"


@dataclass(frozen=True, slots=True)
class Press:
    seat: Seat
    gesture: Gesture


@dataclass(frozen=True, slots=True)
class BoardSetUp:
    """The opening position stands on the board, and a game begins."""


@dataclass(frozen=True, slots=True)
class Thrown:
    """Electronic dice, as requested. In the opening throw the first is light's."""

    dice: Dice


@dataclass(frozen=True, slots=True)
class Roll:
    """Real dice. Another roll in the same turn corrects them."""

    player: Side
    dice: Dice


@dataclass(frozen=True, slots=True)
class Done:
    """The mover says that the play is made."""


@dataclass(frozen=True, slots=True)
class Seen:
    """The answer to `Look`. There is no reading if the camera gave no picture of the board."""

    reading: Reading | None


@dataclass(frozen=True, slots=True)
class Enter:
    """The players state the result of this roll, as a position with the opponent on roll or in notation."""

    result: Position | str
    force: bool = False


@dataclass(frozen=True, slots=True)
class Undo:
    """Take back the last accepted play. Its roll stands."""


Event: TypeAlias = Press | BoardSetUp | Thrown | Roll | Done | Seen | Enter | Undo
