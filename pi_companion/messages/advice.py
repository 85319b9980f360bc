"""What the coach tells the players, as data. Points are numbered from the side of `player`."""

from enum import StrEnum
from typing import TypeAlias

from pi_companion.rules import Correction, Move, Play
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.value import Value


class Engine(StrEnum):
    GNUBG = "gnubg"
    BUILT_IN = "built-in"


class Motive(StrEnum):
    """What one play does better than another. The most telling come first."""

    WINS = "wins"
    HITS = "hits"
    PRIME = "prime"
    ANCHOR = "anchor"
    MAKES_POINT = "makes point"
    KEEPS_POINT = "keeps point"
    BEARS_OFF = "bears off"
    BREAKS_CONTACT = "breaks contact"
    ESCAPES = "escapes"
    SAFER = "safer"
    STAYS_BACK = "stays back"
    BRINGS_HOME = "brings home"
    WASTES_LESS = "wastes less"
    STAYS_IN_PLAY = "stays in play"
    SPREADS = "spreads"


class Why(Value):
    """One reason: the points that it speaks of, and a figure for this play and for the one that it is compared with."""

    motive: Motive
    points: tuple[int, ...] = ()
    figure: int = 0
    other: int = 0


class Option(Value):
    """A play as an engine rates it. `wins` is the mover's chance of winning the game, from 0 to 1."""

    play: Play
    equity: float
    wins: float
    reasons: tuple[Why, ...] = ()
    rival: Play | None = None
    """The play with which the reasons compare it."""


class CubeChoice(StrEnum):
    ROLL = "no double"
    DOUBLE = "double"
    TAKE = "take"
    PASS = "pass"


class CubeOption(Value):
    """The best cube action, with the chances of the player who decides, and their pips and the opponent's."""

    choice: CubeChoice
    wins: float
    pips: tuple[int, int]


class CoachingOn(Value):
    """`names` are those who get hints, and `tutored` says whether any of them is to be told of mistakes."""

    names: tuple[str, ...]
    tutored: bool
    engine: Engine


class NotCoached(Value):
    strict: bool


class Movable(Value):
    """Each move that can begin a legal play."""

    player: Side
    moves: tuple[Move, ...]


class Nudge(Value):
    """With no motive, nothing plain sets the best play apart."""

    player: Side
    motive: Motive | None
    engine: Engine


class BestPlay(Value):
    player: Side
    best: Option
    engine: Engine
    forced: bool = False


class TopPlays(Value):
    player: Side
    options: tuple[Option, ...]
    engine: Engine


class CubeHint(Value):
    player: Side
    best: CubeOption
    engine: Engine


class Mistake(Value):
    """By GNU Backgammon's judgement, in equity. The reasons of `best` compare it with what was played."""

    player: Side
    best: Option | CubeOption
    loss: float


class TakeBackOffer(Value):
    """With `to_double`, the player was about to roll."""

    player: Side
    to_double: bool


class PiSeated(Value):
    engine: Engine


class PiPlay(Value):
    """The person is to make this play with the Pi's checkers."""

    player: Side
    play: Play


class OtherPlay(Value):
    """The board does not show the play that the Pi asked for. `way_there` leads from it to the one that does."""

    player: Side
    way_there: tuple[Correction, ...]


class Stage(StrEnum):
    SET_UP = "set up"
    TASK = "task"
    WRONG = "wrong"
    RIGHT = "right"
    FINISHED = "finished"


class LessonNews(Value):
    """`text` is the lesson's own, in the players' language. An exercise has none, but has `solution` once solved."""

    stage: Stage
    text: str | None
    dice: Dice | None
    doubled: bool
    solution: Option | CubeOption | None = None


HintNews: TypeAlias = Movable | Nudge | BestPlay | TopPlays | CubeHint
Advice: TypeAlias = (
    HintNews | CoachingOn | NotCoached | Mistake | TakeBackOffer | PiSeated | PiPlay | OtherPlay | LessonNews
)
