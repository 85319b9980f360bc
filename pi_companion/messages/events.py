"""What happens to the referee: presses, statements by the players, and the answers to its requests.

All but `Seen`, `Watched` and `BoardSetUp` are plain data, and a recording holds them by their names and fields.
"""

from enum import StrEnum
from typing import TypeAlias

from pi_companion.board.dice import DieObservation
from pi_companion.board.reading import Reading
from pi_companion.match.facts import Fact
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.announcements import MenuItem
from pi_companion.messages.coaching import CoachingEvent
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.value import Value


class Gesture(StrEnum):
    MAIN_TAP = "main tap"
    MAIN_HOLD = "main hold"
    SIDE_TAP = "side tap"
    SIDE_HOLD = "side hold"
    BOTH_SIDES = "side hold, both"


class Press(Value):
    seat: Seat
    gesture: Gesture


class NewMatch(Value):
    """Leave any match in progress. The next is played on these terms."""

    terms: Terms


class Resume(Value):
    """Take up the match that these facts tell of, if it is unfinished."""

    facts: tuple[Fact, ...]


class BoardSetUp(Value):
    """One of the boards that the referee watches for stands on the table, given with light on roll."""

    board: Position


class Seen(Value):
    """The answer to `Look`. There is no reading if the camera gave no picture of the board."""

    reading: Reading | None


class Watched(Value):
    """In hands-free play: the table has changed and come to rest. With `last`, no view will follow."""

    reading: Reading
    dice: tuple[DieObservation, ...] = ()
    last: bool = False


class Sealed(Value):
    """The answer to `Seal`."""

    hash: str


class Thrown(Value):
    """The answer to `Throw`. In the opening throw the first die is light's."""

    dice: Dice


class Revealed(Value):
    """The answer to `Reveal`, or to a `Throw` whose seed is lost."""

    seed: str | None


class Phrase(Value):
    seat: Seat
    text: str


class Roll(Value):
    """Real dice. Another roll in the same turn corrects them."""

    player: Side
    dice: Dice


class Done(Value):
    """The mover says that the play is made."""


class Enter(Value):
    """The players state the result of this roll: a Position ID with the opponent on roll, or a play in notation."""

    position: str | None = None
    play: str | None = None
    force: bool = False


class Edit(Value):
    """The board is as in this ID, with `player` on roll."""

    position: str
    player: Side


class Undo(Value):
    """Take back the last play, cube action, edit or ending. With no seat, both players wish it."""

    seat: Seat | None = None


class Answer(Value):
    """To a question about the board, or to a wish to undo."""

    yes: bool
    candidate: int | None = None
    """Which of a question's candidates is meant, from 0. By default, the one that was last asked about."""


class Offer(Value):
    """The menu has these further items."""

    items: tuple[MenuItem, ...]


class Double(Value):
    player: Side


class Take(Value):
    player: Side


class Beaver(Value):
    player: Side


class Pass(Value):
    player: Side


class Resign(Value):
    player: Side
    level: int = 1
    """1 for a single game, 2 for a gammon and 3 for a backgammon."""


class Accept(Value):
    player: Side


class Refuse(Value):
    player: Side


class Pause(Value):
    on: bool = True


class Tick(Value):
    """Only time has passed."""


Statement: TypeAlias = (
    Press
    | NewMatch
    | Resume
    | Sealed
    | Thrown
    | Revealed
    | Phrase
    | Roll
    | Done
    | Enter
    | Edit
    | Undo
    | Answer
    | Offer
    | Double
    | Take
    | Beaver
    | Pass
    | Resign
    | Accept
    | Refuse
    | Pause
    | Tick
    | CoachingEvent
)
Event: TypeAlias = Statement | BoardSetUp | Seen | Watched
