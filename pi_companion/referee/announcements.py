"""What the referee tells the players, as data. Each outlet words it in its own way."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from pi_companion.advice import Advice
from pi_companion.reading import Side
from pi_companion.referee.game import CubeAction, Ending, Entry
from pi_companion.referee.judge import Candidate
from pi_companion.referee.terms import Seat
from pi_companion.rules import Correction, Fault, Play, Violation
from pi_companion.rules.moves import Dice


@dataclass(frozen=True, slots=True)
class Score:
    """By seat."""

    names: tuple[str, str]
    points: tuple[int, int]
    length: int | None


@dataclass(frozen=True, slots=True)
class Resumed:
    """A stored match is taken up. If a game was in play, the board is checked against it first."""

    in_play: bool


@dataclass(frozen=True, slots=True)
class NewGameOffered:
    """The board shows the opening position, and the record a game in play."""


@dataclass(frozen=True, slots=True)
class BoardAgrees:
    """The board is as recorded, and play goes on."""


@dataclass(frozen=True, slots=True)
class MatchLeft:
    """The referee waits for the next one's set-up."""


@dataclass(frozen=True, slots=True)
class GameReady:
    """The board is set up, and the player of light should press."""

    crawford: bool = False
    hands_free: bool = False


@dataclass(frozen=True, slots=True)
class Seated:
    light: str


@dataclass(frozen=True, slots=True)
class DiceSealed:
    hash: str


@dataclass(frozen=True, slots=True)
class PhraseTaken:
    name: str


@dataclass(frozen=True, slots=True)
class SeedShown:
    seed: str


@dataclass(frozen=True, slots=True)
class OpeningThrow:
    light: int
    dark: int


@dataclass(frozen=True, slots=True)
class Rolled:
    player: Side
    dice: Dice
    can_move: bool
    hands_free: bool = False


@dataclass(frozen=True, slots=True)
class DiceUnclear:
    """A die is cocked, hidden or hard to read."""


@dataclass(frozen=True, slots=True)
class GameStopped:
    """The board was set up again in mid-game. The next throw begins a new game, and leaves that one with no result."""


@dataclass(frozen=True, slots=True)
class LegalPlay:
    """The turn is recorded. With a fault it stands by the players' wish, or because the referee is silent."""

    player: Side
    play: Play
    fault: Fault | None = None
    doubtful: bool = False
    inferred: tuple[Dice, ...] = ()


@dataclass(frozen=True, slots=True)
class IllegalPlay:
    player: Side
    violation: Violation


@dataclass(frozen=True, slots=True)
class Unchanged:
    player: Side
    dice: Dice | None


@dataclass(frozen=True, slots=True)
class Obstructed:
    """The referee looks again by itself."""


@dataclass(frozen=True, slots=True)
class Question:
    """`asked` is to say whether `player` left the board as in `candidates[index]`."""

    player: Side
    asked: Side
    candidates: tuple[Candidate, ...]
    index: int


@dataclass(frozen=True, slots=True)
class NoneFitted:
    """Every candidate was turned down, and the mover is to straighten the checkers or enter the play."""

    player: Side


@dataclass(frozen=True, slots=True)
class Wish:
    """`asked` must agree to an undo that passes a shown roll, or else to leaving an unfinished match."""

    asked: Side
    is_undo: bool


@dataclass(frozen=True, slots=True)
class Undone:
    """`entry` is None for a resignation or a loss on time. `way_back` is numbered from `player`'s side."""

    entry: Entry | None
    player: Side
    dice: Dice | None
    way_back: tuple[Correction, ...]


@dataclass(frozen=True, slots=True)
class Edited:
    player: Side


@dataclass(frozen=True, slots=True)
class ResignationOffered:
    player: Side
    level: int


@dataclass(frozen=True, slots=True)
class PlayOn:
    """An offer, a wish, the menu or a pause has come to nothing more."""

    player: Side


@dataclass(frozen=True, slots=True)
class Paused:
    pass


class MenuItem(StrEnum):
    PAUSE = "pause"
    RESIGN_SINGLE = "resign a single game"
    RESIGN_GAMMON = "resign a gammon"
    RESIGN_BACKGAMMON = "resign a backgammon"
    NEW_MATCH = "start a new match"
    PAIR = "pair a phone"
    SHUT_DOWN = "shut down"


@dataclass(frozen=True, slots=True)
class Menu:
    item: MenuItem


@dataclass(frozen=True, slots=True)
class Chosen:
    """A menu item that is not the referee's business. The outlet that offers it carries it out."""

    item: MenuItem


@dataclass(frozen=True, slots=True)
class GameWon:
    winner: Side
    points: int
    level: int
    ending: Ending


@dataclass(frozen=True, slots=True)
class MatchWon:
    seat: Seat
    name: str


class Reason(StrEnum):
    NO_GAME = "no game"
    GAME_OVER = "game over"
    BUSY = "busy"
    NOT_ROLLED = "not rolled"
    OUT_OF_TURN = "out of turn"
    OPENING_DOUBLE = "opening double"
    ELECTRONIC_DICE = "electronic dice"
    NOTHING_TO_UNDO = "nothing to undo"
    NOTHING_TO_ANSWER = "nothing to answer"
    BAD_INPUT = "bad input"
    SHARED_POINT = "shared point"
    STRICT = "strict"
    NO_CUBE = "no cube"
    CRAWFORD = "crawford"
    NOT_OWNER = "not owner"
    ALREADY_ROLLED = "already rolled"
    ROLLS_KNOWN = "rolls known"
    NO_BEAVERS = "no beavers"
    PHRASE_NOT_NOW = "phrase not now"


@dataclass(frozen=True, slots=True)
class Refused:
    """An event made no sense, and changed nothing."""

    reason: Reason
    detail: str = ""


MatchNews: TypeAlias = (
    Score
    | Resumed
    | NewGameOffered
    | BoardAgrees
    | MatchLeft
    | GameReady
    | Seated
    | GameWon
    | MatchWon
    | Paused
    | Menu
    | Chosen
    | PlayOn
)
DiceNews: TypeAlias = DiceSealed | PhraseTaken | SeedShown | OpeningThrow | Rolled
TurnNews: TypeAlias = LegalPlay | IllegalPlay | Unchanged | Obstructed | Question | NoneFitted | Wish | Undone | Edited
WatchNews: TypeAlias = DiceUnclear | GameStopped
Announcement: TypeAlias = (
    MatchNews | DiceNews | TurnNews | WatchNews | CubeAction | ResignationOffered | Refused | Advice
)
