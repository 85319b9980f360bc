"""What happens to the referee: presses, statements by the players, and the answers to its requests.

A recording holds statements by their tags and fields, and the other events by their pictures.
"""

from enum import StrEnum
from typing import TypeAlias

from msgspec import field

from pi_companion.board.observation import Observation
from pi_companion.board.orientation import Orientation
from pi_companion.match.facts import Fact
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.announcements import MenuItem
from pi_companion.messages.coaching import CoachingEvent
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.value import TaggedEvent, Value


class Gesture(StrEnum):
    """The ways to press a seat's two buttons."""

    MAIN_TAP = "main tap"
    MAIN_HOLD = "main hold"
    SIDE_TAP = "side tap"
    SIDE_HOLD = "side hold"
    BOTH_SIDES = "side hold, both"


class Press(TaggedEvent, tag="press"):
    """A player tapped or held a button."""

    seat: Seat
    gesture: Gesture


class NewMatch(TaggedEvent, tag="match"):
    """Leave any match in progress. The next is played on these terms."""

    terms: Terms


class Rename(TaggedEvent, tag="rename"):
    """Change the names of seats A and B, in this match and the next."""

    names: tuple[str, str]

    def __post_init__(self) -> None:
        Terms(names=self.names)  # It raises ValueError for what cannot be a name.


class Resume(TaggedEvent, tag="resume"):
    """Take up the match that these facts tell of, if it is unfinished."""

    facts: tuple[Fact, ...] = ()
    leave: bool = False
    """Put that match away instead, as a new match would."""


class BoardSetUp(Value):
    """One of the boards that the referee watches for stands on the table, given with light on roll."""

    board: Position
    orientation: Orientation = field(default_factory=Orientation)
    observation: Observation | None = None
    vouched: bool = False
    """The camera read it otherwise, and the players said that it is right."""


class Seen(Value):
    """What a look for a verdict found. There is no observation if the camera gave no picture of the board."""

    observation: Observation | None


class Glanced(Value):
    """What a look found that asks for no verdict."""

    observation: Observation | None
    orientation: Orientation | None = None
    """It is given if the camera has only now found the board."""
    compares: bool = False
    """It answers the request `Glance`."""
    roller: Side | None = None
    """The picture is said to show this player's roll."""


class Watched(Value):
    """In hands-free play, some part of the table has changed and come to rest."""

    observation: Observation
    moving: tuple[tuple[tuple[float, float], ...], ...] = ()
    """The outlines of what still moved. A recording needs them to read the picture in the same way."""
    is_idle: bool = False
    """Nobody has touched the table for a long time."""
    is_last: bool = False
    """No other picture will follow."""


class Sealed(TaggedEvent, tag="sealed"):
    """The seed of the electronic dice is fixed, as the request `Seal` asked."""

    hash: str


class Thrown(TaggedEvent, tag="thrown"):
    """The electronic dice fell, as the request `Throw` asked. In the opening throw the first die is light's."""

    dice: Dice


class Revealed(TaggedEvent, tag="revealed"):
    """The dice's seed, in answer to the request `Reveal`, or to a `Throw` whose seed is lost."""

    seed: str | None


class Phrase(TaggedEvent, tag="phrase"):
    """A player gives a phrase to be mixed into the electronic dice."""

    seat: Seat
    text: str


class Roll(TaggedEvent, tag="roll"):
    """A player rolled real dice. Another roll in the same turn corrects them."""

    player: Side
    dice: Dice


class Done(TaggedEvent, tag="done"):
    """The mover says that the play is made."""


class Enter(TaggedEvent, tag="enter"):
    """The players state the result of this roll: a Position ID with the opponent on roll, or a play in notation."""

    position: str | None = None
    play: str | None = None
    force: bool = False


class Edit(TaggedEvent, tag="edit"):
    """The board is as in this ID, with `player` on roll."""

    position: str
    player: Side


class Undo(TaggedEvent, tag="undo"):
    """Take back the last play, cube action, edit or ending. With no seat, both players ask for it."""

    seat: Seat | None = None


class Answer(TaggedEvent, tag="answer"):
    """The players answer a question about the board, or a request to undo."""

    yes: bool
    candidate: int | None = None
    """Which of a question's candidates is meant, from 0. By default, the one that was last asked about."""


class Offer(TaggedEvent, tag="offer"):
    """The menu has these further items."""

    items: tuple[MenuItem, ...]


class Double(TaggedEvent, tag="double"):
    """A player offers a double."""

    player: Side


class Take(TaggedEvent, tag="take"):
    """A player takes the double."""

    player: Side


class Beaver(TaggedEvent, tag="beaver"):
    """A player takes the double and redoubles at once, keeping the cube."""

    player: Side


class Pass(TaggedEvent, tag="pass"):
    """A player passes the double."""

    player: Side


class Resign(TaggedEvent, tag="resign"):
    """A player offers to resign."""

    player: Side
    level: int = 1
    """1 for a single game, 2 for a gammon and 3 for a backgammon."""


class Accept(TaggedEvent, tag="accept"):
    """A player accepts the offer to resign."""

    player: Side


class Refuse(TaggedEvent, tag="refuse"):
    """A player refuses the offer to resign."""

    player: Side


class Pause(TaggedEvent, tag="pause"):
    """The players pause the match, or go on with it."""

    on: bool = True


class CorrectScore(TaggedEvent, tag="correct_score"):
    """A director gives each seat's points before the game in play, or before the next game."""

    score: tuple[int, int]
    post_crawford: bool = False
    """With a player one point from winning, whether the Crawford game has been played already."""


class CorrectClock(TaggedEvent, tag="correct_clock"):
    """A director sets a player's reserve."""

    seat: Seat
    seconds: int


class Tick(TaggedEvent, tag="tick"):
    """Only time has passed."""


Statement: TypeAlias = (
    Press
    | NewMatch
    | Rename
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
    | CorrectScore
    | CorrectClock
    | Tick
    | CoachingEvent
)
Event: TypeAlias = Statement | BoardSetUp | Seen | Glanced | Watched
