"""What the referee wants done. Any answer comes back as an event."""

from typing import TypeAlias

from pi_companion.match.match import SealedDice
from pi_companion.messages.coaching import Consult
from pi_companion.rules import Position
from pi_companion.value import Value


class Look(Value):
    """Take a picture and read the board. After an obstructed view it is asked `again`, which is worth a pause."""

    again: bool = False


class Accepted(Value):
    """The picture last looked at shows this board, given with light on roll. It is the new reference."""

    board: Position
    stated: bool = False
    """The players gave it by hand, so the picture may well show something else."""


class Compare(Value):
    """After an undo: say how the board differs from the `recorded` one, unless it is as the way back `presumed`."""

    recorded: Position
    presumed: Position


class Reverted(Value):
    """The last `Accepted` is void, with all that was learned from it. With `set_up`, the last set-up is."""

    set_up: bool = False


class Unseen(Value):
    """A set-up was taken on the players' word, so nothing known of an earlier one holds."""


class Seal(Value):
    """Draw a secret seed."""


class Throw(Value):
    """Make the next throw of this seed."""

    seal: SealedDice


class Reveal(Value):
    """Make this seed known."""

    seal: SealedDice


DiceRequest: TypeAlias = Seal | Throw | Reveal
VisionNews: TypeAlias = Accepted | Compare | Reverted | Unseen
Request: TypeAlias = Look | VisionNews | Consult | DiceRequest
