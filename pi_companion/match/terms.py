"""What the players agreed on before a match."""

import datetime
import unicodedata
from enum import StrEnum

from msgspec.structs import force_setattr, replace

from pi_companion.rules import Position, Variant
from pi_companion.rules.scoring import MAX_LENGTH
from pi_companion.rules.situation import Situation
from pi_companion.value import Value

MAX_NAME_CHARACTERS = 40
MAX_OCCASION_CHARACTERS = 80
MAX_MONEY_SCORE = 99_999
MAX_RESERVE_MINUTES = 2000
RESERVE_MINUTES_A_POINT = 1
"""Each clock starts with this much for each point that either player still needs."""
RESERVE_MINUTES_WITHOUT_A_LENGTH = 10
_CONTROL_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def without_controls(name: str) -> str:
    """The name without what would break or reorder the line around it. No-break spaces and joiners stay."""
    return "".join(
        each
        for each in name
        if unicodedata.category(each) not in _CONTROL_CATEGORIES and each not in _DIRECTION_CONTROLS
    )


def is_name(text: str) -> bool:
    is_visible = any(unicodedata.category(each) not in ("Zs", "Cf") for each in text)
    return is_visible and len(text) <= MAX_NAME_CHARACTERS and text == without_controls(text)


def score_problem(score: tuple[int, int], length: int | None) -> str | None:
    """Why play cannot go on from this score, if it cannot."""
    if length is None:
        return "Single games have no score. Give a length" if any(score) else None
    most = length - 1 if length else MAX_MONEY_SCORE
    return None if min(score) >= 0 and max(score) <= most else f"Each score is from 0 to {most}"


class Seat(StrEnum):
    """A seat is a person for the length of a match, whichever colour they play."""

    A = "a"
    B = "b"

    @property
    def number(self) -> int:
        return int(self is Seat.B)

    @property
    def other(self) -> "Seat":
        return Seat.A if self is Seat.B else Seat.B


class Manner(StrEnum):
    """How the referee treats an illegal play: it must be corrected, it may stand, or it is only marked."""

    STRICT = "strict"
    FRIENDLY = "friendly"
    SILENT = "silent"


class Level(StrEnum):
    """How a player is coached. The last three add the tutor, each fussier than the one before."""

    OFF = "off"
    HINTS = "hints"
    BEGINNER = "beginner"
    IMPROVER = "improver"
    ADVANCED = "advanced"

    @property
    def tutors(self) -> bool:
        return self not in (Level.OFF, Level.HINTS)


class Strength(StrEnum):
    """How well the Pi plays as an opponent."""

    EASY = "easy"
    CASUAL = "casual"
    STRONG = "strong"
    EXPERT = "expert"


class Occasion(Value):
    """Where and when a match is played, for the headers of its match file."""

    event: str = ""
    site: str = ""
    round: int | str = ""
    date: datetime.date | None = None
    """By default, the day on which the match began."""
    club_match: str = ""
    """The ID under which a club sent this match to the board, if one did."""

    def __post_init__(self) -> None:
        for text in (self.event, self.site, str(self.round), self.club_match):
            if len(text) > MAX_OCCASION_CHARACTERS or text != without_controls(text):
                raise ValueError(f"An event, site or round is one line of at most {MAX_OCCASION_CHARACTERS} characters")


class Terms(Value):
    """What the players agreed on before a match: its length, rules, dice, clock and coaching."""

    length: int | None = None
    """Points to win the match, 0 for a money session, or None for single games."""
    cube: bool | None = None
    """By default there is a cube in all but single games."""
    jacoby: bool = False
    beavers: bool = False
    manner: Manner = Manner.FRIENDLY
    own_dice: bool = False
    hands_free: bool = False
    """The referee follows real dice and turns by watching, so it implies `own_dice`."""
    clock: bool = False
    delay_seconds: float = 12
    reserve_minutes: float | None = None
    names: tuple[str, str] = ("A", "B")
    start: str | None = None
    """The ID of a position for the first game to start from. Its player on roll plays light."""
    coaching: tuple[Level, Level] = (Level.OFF, Level.OFF)
    pi: Strength | None = None
    """How well the Pi plays seat B, if it does."""
    variant: Variant = Variant.BACKGAMMON
    score: tuple[int, int] = (0, 0)
    """Each seat's points before the first game."""
    post_crawford: bool = False
    """With `score` one point from winning, whether the Crawford game has been played already."""
    occasion: Occasion = Occasion()

    def __post_init__(self) -> None:
        force_setattr(self, "own_dice", self.own_dice or self.hands_free)
        if self.length is not None and not 0 <= self.length <= MAX_LENGTH:
            raise ValueError(f"The length is from 1 to {MAX_LENGTH} points, or 0 for a money session")
        if (self.jacoby or self.beavers) and (self.length or not self.has_cube):
            raise ValueError("The Jacoby rule and beavers are for money play with a cube. Set the length to 0")
        if (start := self.situation) and start.length is not None and any(self.score):
            raise ValueError("The ID to start from has a score of its own. Give only one of them")
        if problem := score_problem(self.score, self.length):
            raise ValueError(problem)
        if not (0 <= self.delay_seconds <= 600 and 0 < self.reserve_ms <= MAX_RESERVE_MINUTES * 60_000):
            raise ValueError("The delay is from 0 to 600 seconds, and the reserve above 0 and up to 2000 minutes")
        if not all(map(is_name, self.names)):
            raise ValueError(f"A name is one line of 1 to {MAX_NAME_CHARACTERS} characters")

    @property
    def opening(self) -> Position:
        return Position.opening(self.variant)

    @property
    def situation(self) -> Situation | None:
        """What the starting ID says."""
        return None if self.start is None else Situation.from_id(self.start, self.variant.checkers)

    @property
    def has_cube(self) -> bool:
        return self.length is not None if self.cube is None else self.cube

    @property
    def reserve_ms(self) -> int:
        minutes = self._customary_reserve_minutes() if self.reserve_minutes is None else self.reserve_minutes
        return round(max(-1, min(minutes, 1e6)) * 60_000)

    def _customary_reserve_minutes(self) -> int:
        start = self.situation
        length, score = (start.length, start.score) if start and start.length is not None else (self.length, self.score)
        if not length:
            return RESERVE_MINUTES_WITHOUT_A_LENGTH
        return RESERVE_MINUTES_A_POINT * sum(length - points for points in score)

    @property
    def can_be_judged(self) -> bool:
        """GNU Backgammon needs a database for Hypergammon, and is not shipped with one."""
        return self.variant is not Variant.HYPERGAMMON

    def level(self, seat: Seat) -> Level:
        is_barred = self.manner is Manner.STRICT or not self.can_be_judged or (self.pi and seat is Seat.B)
        return Level.OFF if is_barred else self.coaching[seat.number]

    def as_played(self) -> "Terms":
        """These terms as they apply against the Pi, which has no real dice, no clock and no silent manner."""
        if self.pi is None:
            return self
        manner = Manner.FRIENDLY if self.manner is Manner.SILENT else self.manner
        return replace(self, own_dice=False, hands_free=False, clock=False, manner=manner, names=(self.names[0], "Pi"))

    def for_later_matches(self) -> "Terms":
        """These terms without what holds for one match only: its starting position and score, and a club's fixture."""
        occasion = Occasion() if self.occasion.club_match else self.occasion
        return replace(self, start=None, score=(0, 0), post_crawford=False, occasion=occasion)

    def as_started(self) -> "Terms":
        """These terms with the length and rules that the starting ID names, if it names any."""
        start = self.situation
        if start is None or start.length is None:
            return self
        return replace(self, length=start.length, cube=True, jacoby=start.jacoby, beavers=start.beavers)
