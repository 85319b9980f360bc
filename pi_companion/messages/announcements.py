"""What the referee tells the players, as data. Each output words it in its own way."""

from enum import StrEnum
from typing import TypeAlias

from pi_companion.board.observation import Difference
from pi_companion.match.candidates import Candidate
from pi_companion.match.game import CubeAction, Ending, Entry
from pi_companion.match.terms import Seat
from pi_companion.messages.advice import Advice
from pi_companion.rules import Correction, Fault, Play, Violation
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.value import Value


class Score(Value):
    """The score of the match, with names and points by seat."""

    names: tuple[str, str]
    points: tuple[int, int]
    length: int | None


class Resumed(Value):
    """A stored match is taken up. If a game was in play, the board is checked against it first."""

    in_play: bool
    on_other_terms: bool = False
    """Whether its terms differ from those that a new match would have."""


class NewGameOffered(Value):
    """The board shows the opening position, and the record a game in play."""


class BoardAgrees(Value):
    """The board is as recorded, and play goes on."""


class MatchLeft(Value):
    """The match was left, and the referee waits for the next one's set-up."""


class GameReady(Value):
    """The board is set up, and the player of light should press."""

    crawford: bool = False
    hands_free: bool = False


class Seated(Value):
    """The person with this name plays the light checkers."""

    light: str


class DiceSealed(Value):
    """The seed of the electronic dice is fixed, and this is its hash."""

    hash: str


class PhraseTaken(Value):
    """This person's phrase is mixed into the electronic dice."""

    name: str


class SeedShown(Value):
    """The seed of the electronic dice is made known, so that the throws can be checked."""

    seed: str


class OpeningThrow(Value):
    """Each side threw one die, to decide who starts."""

    light: int
    dark: int


class Rolled(Value):
    """A player has this roll to play."""

    player: Side
    dice: Dice
    can_move: bool
    hands_free: bool = False


class DiceUnclear(Value):
    """A die is cocked, hidden or hard to read."""


class GameStopped(Value):
    """A hands-free game was given up, and its position leaves the result open. The likeliest is offered next."""


class Revised(Value):
    """Later pictures have shown the record to be wrong from this turn on. The turns follow as they now stand."""

    turn: int


class TurnsMissed(Value):
    """Play went on that the camera could not follow."""


class BoardDiffers(Value):
    """After an edit, an entry or an undo, the camera sees another position than the record has. The record stands."""

    differences: tuple[Difference, ...]


class LegalPlay(Value):
    """The turn is recorded. With a fault it stands by the players' choice, or because the referee is silent."""

    player: Side
    play: Play
    fault: Fault | None = None
    doubtful: bool = False
    inferred: tuple[Dice, ...] = ()


class IllegalPlay(Value):
    """The board shows a play that breaks a rule."""

    player: Side
    violation: Violation


class Unchanged(Value):
    """Nothing has moved, and the player still has a play to make."""

    player: Side
    dice: Dice | None


class Obstructed(Value):
    """Something hides part of the board. The referee looks again by itself."""


class Question(Value):
    """The player `asked` is to say whether `player` left the board as in `candidates[index]`."""

    player: Side
    asked: Side
    candidates: tuple[Candidate, ...]
    index: int


class NoneFitted(Value):
    """Every candidate was turned down, and the mover is to straighten the checkers or enter the play."""

    player: Side


class ConsentRequest(Value):
    """The player `asked` must agree to an undo that passes a shown roll, or to leaving an unfinished match."""

    asked: Side
    is_undo: bool


class Undone(Value):
    """Something was taken back, and `way_back` restores the board. It is numbered from `player`'s side.

    `entry` is None for a resignation or a loss on time.
    """

    entry: Entry | None
    player: Side
    dice: Dice | None
    way_back: tuple[Correction, ...]
    covers_earlier: bool = False
    """The way back starts from the board as it stood before an earlier undo."""


class Edited(Value):
    """The position was set by hand, with this player on roll."""

    player: Side


class ResignationOffered(Value):
    """A player offers to resign a single game (1), a gammon (2) or a backgammon (3)."""

    player: Side
    level: int


class PlayOn(Value):
    """Play goes on as it was, after an offer, a request for consent, the menu or a pause."""

    player: Side


class Paused(Value):
    """The match and its clocks are stopped."""


class MenuItem(StrEnum):
    """What can be chosen in the menu that the buttons work."""

    PAUSE = "pause"
    RESIGN_SINGLE = "resign a single game"
    RESIGN_GAMMON = "resign a gammon"
    RESIGN_BACKGAMMON = "resign a backgammon"
    NEW_MATCH = "start a new match"
    CLUB_MATCH = "start the club's match"
    CALL_DIRECTOR = "call the director"
    PAIR = "pair a phone"
    SHUT_DOWN = "shut down"


class Menu(Value):
    """The menu is open at this item."""

    item: MenuItem


class Chosen(Value):
    """A menu item that is not the referee's business. The output that offers it carries it out."""

    item: MenuItem


class GameWon(Value):
    """A game is over. Its level is 1, 2 for a gammon or 3 for a backgammon."""

    winner: Side
    points: int
    level: int
    ending: Ending


class MatchWon(Value):
    """The person at this seat has won the match."""

    seat: Seat
    name: str


class ScoreCorrected(Value):
    """A director changed the score. `crawford` is of the game in play, or else of the next."""

    crawford: bool


class ClockCorrected(Value):
    """A director set this player's reserve."""

    name: str
    seconds: int


class Reason(StrEnum):
    """Why the referee refused an event."""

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
    DEAD_CUBE = "dead cube"
    ALREADY_ROLLED = "already rolled"
    ROLLS_KNOWN = "rolls known"
    NO_BEAVERS = "no beavers"
    PHRASE_NOT_NOW = "phrase not now"


class Refused(Value):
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
TurnNews: TypeAlias = (
    LegalPlay | IllegalPlay | Unchanged | Obstructed | Question | NoneFitted | ConsentRequest | Undone | Edited
)
WatchNews: TypeAlias = DiceUnclear | GameStopped | Revised | TurnsMissed
DirectorNews: TypeAlias = ScoreCorrected | ClockCorrected
Announcement: TypeAlias = (
    MatchNews
    | DiceNews
    | TurnNews
    | WatchNews
    | DirectorNews
    | BoardDiffers
    | CubeAction
    | ResignationOffered
    | Refused
    | Advice
)
