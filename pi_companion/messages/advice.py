"""What the coach tells the players, as data. Points are numbered from the side of `player`."""

from enum import StrEnum
from typing import TypeAlias

from pi_companion.rules import Correction, Move, Play
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.value import Value

SLIP_EQUITY, ERROR_EQUITY, BLUNDER_EQUITY = 0.03, 0.06, 0.12
"""The losses from which GNU Backgammon calls a decision doubtful, bad and very bad."""


class Engine(StrEnum):
    """An evaluator that the coach can use."""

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
    """What a player can do with the cube."""

    ROLL = "no double"
    DOUBLE = "double"
    TAKE = "take"
    PASS = "pass"


class CubeEquities(Value):
    """GNU Backgammon's figures for a cube action, all seen by the player who may double."""

    no_double: float
    double_take: float
    double_pass: float
    wins: float
    wins_gammon: float
    loses_gammon: float


class CubeOption(Value):
    """The best cube action, with the chances of the player who decides, and their pips and the opponent's."""

    choice: CubeChoice
    wins: float
    pips: tuple[int, int]
    equities: CubeEquities | None = None
    too_good: bool = False
    """Whether playing on for a gammon is worth more than the point that a double would bring."""


class CoachingOn(Value):
    """The players in `names` get hints. `tutored` says whether any of them is also told of mistakes."""

    names: tuple[str, ...]
    tutored: bool
    engine: Engine


class NotCoached(Value):
    """Hints or coaching were asked for, and are not given."""

    strict: bool
    can_be_judged: bool = True


class Movable(Value):
    """A hint that gives each move with which a legal play can begin."""

    player: Side
    moves: tuple[Move, ...]


class Nudge(Value):
    """A hint that says what the best play is about. With no motive, nothing plain sets it apart."""

    player: Side
    motive: Motive | None
    engine: Engine


class BestPlay(Value):
    """A hint that gives the best play."""

    player: Side
    best: Option
    engine: Engine
    forced: bool = False
    is_answer: bool = False
    """It answers a lesson on the rules, so it goes without reasons, whose terms have yet to be taught."""


class TopPlays(Value):
    """A hint that gives the few best plays, in order."""

    player: Side
    options: tuple[Option, ...]
    engine: Engine


class CubeHint(Value):
    """A hint that gives the best cube action."""

    player: Side
    best: CubeOption
    engine: Engine


class Mistake(Value):
    """A decision that lost equity, by GNU Backgammon's judgement. `best` is compared with what was played."""

    player: Side
    best: Option | CubeOption
    loss: float


class TakeBackOffer(Value):
    """The tutor offers to undo a mistake. With `to_double`, the mistake was to roll instead of doubling."""

    player: Side
    to_double: bool


class PiSeated(Value):
    """The Pi is playing this game, with this engine."""

    engine: Engine


class PiPlay(Value):
    """The Pi asks the person to make this play with its checkers."""

    player: Side
    play: Play


class OtherPlay(Value):
    """The board does not show the play that the Pi asked for. `way_there` leads from it to the one that does."""

    player: Side
    way_there: tuple[Correction, ...]


class Stage(StrEnum):
    """How far a pupil has come in a lesson or exercise."""

    SET_UP = "set up"
    TASK = "task"
    WRONG = "wrong"
    RIGHT = "right"
    FINISHED = "finished"


class LessonNews(Value):
    """One stage of a lesson or exercise. `text` is already in the players' language."""

    stage: Stage
    text: str
    dice: Dice | None
    doubled: bool


HintNews: TypeAlias = Movable | Nudge | BestPlay | TopPlays | CubeHint
Advice: TypeAlias = (
    HintNews | CoachingOn | NotCoached | Mistake | TakeBackOffer | PiSeated | PiPlay | OtherPlay | LessonNews
)
