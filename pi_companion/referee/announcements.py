"""What the referee tells the players, as data. Each outlet words it in its own way."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from pi_companion.reading import Side
from pi_companion.referee.events import Seat
from pi_companion.referee.judge import Candidate
from pi_companion.rules import Play, Violation
from pi_companion.rules.moves import Dice


@dataclass(frozen=True, slots=True)
class GameReady:
    """The board is set up, and the player of light should press."""


@dataclass(frozen=True, slots=True)
class Seated:
    light: Seat


@dataclass(frozen=True, slots=True)
class OpeningThrow:
    light: int
    dark: int


@dataclass(frozen=True, slots=True)
class Rolled:
    player: Side
    dice: Dice
    can_move: bool


@dataclass(frozen=True, slots=True)
class LegalPlay:
    """The turn is recorded. A play with a violation stands by the players' wish."""

    player: Side
    play: Play
    violation: Violation | None = None


@dataclass(frozen=True, slots=True)
class IllegalPlay:
    player: Side
    violation: Violation


@dataclass(frozen=True, slots=True)
class Unchanged:
    player: Side
    dice: Dice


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
class Undone:
    player: Side
    play: Play
    dice: Dice


@dataclass(frozen=True, slots=True)
class GameWon:
    winner: Side
    points: int


@dataclass(frozen=True, slots=True)
class Score:
    """Points won so far, by the people who play each side."""

    light: int
    dark: int


class Reason(StrEnum):
    NO_GAME = "no game"
    GAME_OVER = "game over"
    NOT_ROLLED = "not rolled"
    OUT_OF_TURN = "out of turn"
    OPENING_DOUBLE = "opening double"
    ELECTRONIC_DICE = "electronic dice"
    NOTHING_TO_UNDO = "nothing to undo"
    BAD_PLAY = "bad play"
    SHARED_POINT = "shared point"


@dataclass(frozen=True, slots=True)
class Refused:
    """An event made no sense, and changed nothing."""

    reason: Reason
    detail: str = ""


Announcement: TypeAlias = (
    GameReady
    | Seated
    | OpeningThrow
    | Rolled
    | LegalPlay
    | IllegalPlay
    | Unchanged
    | Obstructed
    | Question
    | NoneFitted
    | Undone
    | GameWon
    | Score
    | Refused
)
