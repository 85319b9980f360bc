"""What happens to the referee: presses, statements by the players, and the answers to its requests.

All but `Seen`, `Watched` and `BoardSetUp` are plain data, and a recording holds them by their names and fields.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from pi_companion.reading import Reading, Side
from pi_companion.referee.announcements import MenuItem
from pi_companion.referee.coaching import CoachingEvent
from pi_companion.referee.facts import Fact
from pi_companion.referee.terms import Seat, Terms
from pi_companion.referee.throws import DieSight
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice


class Gesture(StrEnum):
    MAIN_TAP = "main tap"
    MAIN_HOLD = "main hold"
    SIDE_TAP = "side tap"
    SIDE_HOLD = "side hold"
    BOTH_SIDES = "side hold, both"


@dataclass(frozen=True, slots=True)
class Press:
    seat: Seat
    gesture: Gesture


@dataclass(frozen=True, slots=True)
class NewMatch:
    """Leave any match in progress. The next is played on these terms."""

    terms: Terms


@dataclass(frozen=True, slots=True)
class Resume:
    """Take up the match that these facts tell of, if it is unfinished."""

    facts: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class BoardSetUp:
    """One of the boards that the referee watches for stands on the table, given with light on roll."""

    board: Position


@dataclass(frozen=True, slots=True)
class Seen:
    """The answer to `Look`. There is no reading if the camera gave no picture of the board."""

    reading: Reading | None


@dataclass(frozen=True, slots=True)
class Watched:
    """In hands-free play: the table has changed and come to rest. With `last`, no view will follow."""

    reading: Reading
    dice: tuple[DieSight, ...] = ()
    last: bool = False


@dataclass(frozen=True, slots=True)
class Sealed:
    """The answer to `Seal`."""

    hash: str


@dataclass(frozen=True, slots=True)
class Thrown:
    """The answer to `Throw`. In the opening throw the first die is light's."""

    dice: Dice


@dataclass(frozen=True, slots=True)
class Revealed:
    """The answer to `Reveal`, or to a `Throw` whose seed is lost."""

    seed: str | None


@dataclass(frozen=True, slots=True)
class Phrase:
    seat: Seat
    text: str


@dataclass(frozen=True, slots=True)
class Roll:
    """Real dice. Another roll in the same turn corrects them."""

    player: Side
    dice: Dice


@dataclass(frozen=True, slots=True)
class Done:
    """The mover says that the play is made."""


@dataclass(frozen=True, slots=True)
class Enter:
    """The players state the result of this roll: a Position ID with the opponent on roll, or a play in notation."""

    position: str | None = None
    play: str | None = None
    force: bool = False


@dataclass(frozen=True, slots=True)
class Edit:
    """The board is as in this ID, with `player` on roll."""

    position: str
    player: Side


@dataclass(frozen=True, slots=True)
class Undo:
    """Take back the last play, cube action, edit or ending. With no seat, both players wish it."""

    seat: Seat | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """To a question about the board, or to a wish to undo."""

    yes: bool
    candidate: int | None = None
    """Which of a question's candidates is meant, from 0. By default, the one that was last asked about."""


@dataclass(frozen=True, slots=True)
class Offer:
    """The menu has these further items."""

    items: tuple[MenuItem, ...]


@dataclass(frozen=True, slots=True)
class Double:
    player: Side


@dataclass(frozen=True, slots=True)
class Take:
    player: Side


@dataclass(frozen=True, slots=True)
class Beaver:
    player: Side


@dataclass(frozen=True, slots=True)
class Pass:
    player: Side


@dataclass(frozen=True, slots=True)
class Resign:
    player: Side
    level: int = 1
    """1 for a single game, 2 for a gammon and 3 for a backgammon."""


@dataclass(frozen=True, slots=True)
class Accept:
    player: Side


@dataclass(frozen=True, slots=True)
class Refuse:
    player: Side


@dataclass(frozen=True, slots=True)
class Pause:
    on: bool = True


@dataclass(frozen=True, slots=True)
class Tick:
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
