"""How the match stands, for the outputs that show a state."""

from enum import Enum, auto

from pi_companion.match import facts
from pi_companion.match.game import Game
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.coaching import Coaching
from pi_companion.messages.events import Press
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.value import Value


class Phase(Enum):
    """What the referee is waiting for."""

    SETTING_UP = auto()
    CHECKING = auto()
    """A resumed game waits for the board to be as recorded."""
    NEW_GAME_OFFERED = auto()
    SEATING = auto()
    THROWING = auto()
    OPENING = auto()
    """The players throw their own dice for the first play."""
    BEFORE_ROLL = auto()
    MOVING = auto()
    LOOKING = auto()
    OBSTRUCTED = auto()
    QUESTION = auto()
    ILLEGAL = auto()
    DOUBLED = auto()
    RESIGNING = auto()
    CONSENT = auto()
    MENU = auto()
    PAUSED = auto()
    GAME_OVER = auto()


class Action(Enum):
    """What a press of a button means in the present phase."""

    TAKE_LIGHT = auto()
    ROLL = auto()
    DONE = auto()
    YES = auto()
    NO = auto()
    OVERRULE = auto()
    UNDO = auto()
    REPEAT = auto()
    SCORE = auto()
    DOUBLE = auto()
    TAKE = auto()
    PASS = auto()
    BEAVER = auto()
    ACCEPT = auto()
    REFUSE = auto()
    NEW_GAME = auto()
    MENU = auto()
    CHOOSE = auto()
    PLAY_ON = auto()
    BY_HAND = auto()
    HINT = auto()


TURN_PHASES = frozenset(
    {Phase.OPENING, Phase.BEFORE_ROLL, Phase.MOVING, Phase.LOOKING, Phase.OBSTRUCTED, Phase.QUESTION, Phase.ILLEGAL}
)


class Status(Value):
    """All that an output may show of the referee's state after an event."""

    phase: Phase
    match: Match
    earlier_match: Match
    """The match before this one. With no buttons, one picture may both end a match and begin the next."""
    game: Game
    """The game in play or just ended, or else an empty one."""
    active: Side
    """The player on roll, or the one who is asked."""
    clocks: facts.ClocksRead
    boards_wanted: tuple[Position, ...]
    first_board: Position
    """What a game that began now would start from."""
    next_terms: Terms
    coaching: Coaching
    meanings: dict[Press, Action]
    """What each press would do. A press that would do nothing is left out."""
    is_unseen: bool = False
    """The set-up was taken on the players' word, and the camera has not read the board since."""

    @property
    def terms(self) -> Terms:
        """The terms of the match in play or, between matches, of the next."""
        return self.next_terms if self.match.closed else self.match.terms

    @property
    def shown_match(self) -> Match:
        """The match in play or, between matches, the next as it will start, which may be at any score."""
        return Match(self.next_terms) if self.match.closed else self.match

    @property
    def hands_free(self) -> bool:
        """Whether the camera should watch, for this match or for the next."""
        terms = self.next_terms.as_played() if self.match.is_over else self.match.terms
        return terms.hands_free and not self.coaching.study

    @property
    def moment(self) -> object:
        """Equal for as long as the players have the same thing to decide."""
        return self.phase, len(self.match.games), len(self.game.entries), self.game.dice

    @property
    def active_seat(self) -> Seat:
        return self.game.seat(self.active)
