"""What the referee wants done. Any answer comes back as an event."""

from typing import TypeAlias

from pi_companion.board.orientation import Orientation
from pi_companion.match.match import SealedDice
from pi_companion.messages.coaching import Consult
from pi_companion.value import Value


class Look(Value):
    """Take a picture and read the board. After an obstructed view it is asked `again`, which is worth a pause."""

    again: bool = False


class Glance(Value):
    """Take a picture and read the board, for no verdict."""


class DescribeBoard(Value):
    """Tell the players where the board was found, now that a game is seen to begin on it this way round."""

    orientation: Orientation


class Seal(Value):
    """Draw a secret seed."""


class Throw(Value):
    """Make the next throw of this seed."""

    seal: SealedDice


class Reveal(Value):
    """Make this seed known."""

    seal: SealedDice


DiceRequest: TypeAlias = Seal | Throw | Reveal
Request: TypeAlias = Look | Glance | DescribeBoard | Consult | DiceRequest
