"""What the referee and the coach say to each other, and what the referee remembers of it.

A recording holds the events by their tags and fields.
"""

from enum import Enum, StrEnum, auto
from typing import TypeAlias

from pi_companion.match.game import Game
from pi_companion.match.terms import Level, Seat, Terms
from pi_companion.rules import Play
from pi_companion.value import TaggedEvent, Value

PI_SEAT = Seat.B


class HintStep(StrEnum):
    """How much a hint gives away, from the least to the most."""

    MOVES = "moves"
    NUDGE = "nudge"
    BEST = "best"
    TOP = "top"


class Hint(TaggedEvent, tag="hint"):
    """The player who is to decide asks for a hint. By default it is the next step."""

    step: HintStep | None = None


class Coach(TaggedEvent, tag="coach"):
    """Set each seat's coaching, for this match and the next."""

    levels: tuple[Level, Level]


class Study(TaggedEvent, tag="study"):
    """Leave any match, for a lesson that starts from this ID. An exercise has no name."""

    start: str
    lesson: str | None = None

    def terms(self) -> Terms:
        """Nothing is thrown in a lesson, so no dice are sealed. The sides go by their colours."""
        return Terms(own_dice=True, start=self.start, coaching=(Level.BEGINNER, Level.BEGINNER)).as_started()


class Judgement(TaggedEvent, tag="weighed"):
    """The coach says whether the decision that it was asked about is a mistake."""

    mistake: bool


class Decided(TaggedEvent, tag="decided"):
    """The Pi's answer: the Position ID that its play leaves, or else whether it doubles, takes or accepts."""

    position: str | None = None
    yes: bool = False


CoachingEvent: TypeAlias = Hint | Coach | Study | Judgement | Decided


class Topic(Enum):
    """What the referee can ask the coach about."""

    GREETING = auto()
    HINT = auto()
    LAST_DECISION = auto()
    NOT_DOUBLING = auto()
    PI = auto()
    LESSON_SET_UP = auto()
    LESSON_TASK = auto()
    NEXT_LESSON = auto()


class Consult(Value):
    """A request to the coach."""

    topic: Topic
    step: HintStep | None = None


class Pending(Value):
    """A question to the coach that is open for as long as the game stays as it was."""

    topic: Topic
    game: Game


class Coaching(Value):
    """What the referee remembers of the coach. It is not stored, so a power cut ends a lesson."""

    study: Study | None = None
    solved: bool = False
    asked: Pending | None = None
    """What the coach has yet to answer."""
    offered: Topic | None = None
    """The decision that its player may take back."""
    order: Play | None = None
    """The play that the Pi has asked for."""
