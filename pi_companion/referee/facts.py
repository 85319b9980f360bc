"""What was decided. The journal stores these by their names and fields, so neither may change."""

from dataclasses import dataclass
from typing import TypeAlias

from pi_companion.reading import Side
from pi_companion.referee.terms import Level, Seat, Terms
from pi_companion.rules import Fault
from pi_companion.rules.moves import Dice


@dataclass(frozen=True, slots=True)
class MatchBegan:
    terms: Terms


@dataclass(frozen=True, slots=True)
class MatchClosed:
    """The players left it for a new one."""


@dataclass(frozen=True, slots=True)
class GameBegan:
    light: Seat


@dataclass(frozen=True, slots=True)
class GameAbandoned:
    """The unfinished game does not count."""


@dataclass(frozen=True, slots=True)
class DiceSealed:
    hash: str


@dataclass(frozen=True, slots=True)
class PhraseGiven:
    seat: Seat
    text: str


@dataclass(frozen=True, slots=True)
class DiceThrown:
    """Every electronic throw, in order. Undo never takes one away."""

    dice: Dice


@dataclass(frozen=True, slots=True)
class SeedRevealed:
    seed: str | None


@dataclass(frozen=True, slots=True)
class Rolled:
    player: Side
    dice: Dice


@dataclass(frozen=True, slots=True)
class Played:
    player: Side
    position: str
    """The Position ID, with the opponent on roll."""
    rolls: tuple[Dice, ...]
    """The roll, or all that fit the play if nobody gave it."""
    fault: Fault | None = None
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Doubled:
    pass


@dataclass(frozen=True, slots=True)
class Taken:
    pass


@dataclass(frozen=True, slots=True)
class Beavered:
    """Follows a take."""


@dataclass(frozen=True, slots=True)
class Passed:
    pass


@dataclass(frozen=True, slots=True)
class ResignationOffered:
    player: Side
    level: int


@dataclass(frozen=True, slots=True)
class ResignationAnswered:
    accepted: bool


@dataclass(frozen=True, slots=True)
class Edited:
    player: Side
    position: str
    """The Position ID, with `player` on roll."""


@dataclass(frozen=True, slots=True)
class Undone:
    pass


@dataclass(frozen=True, slots=True)
class ClocksRead:
    reserves_ms: tuple[int, int]
    delay_ms: int


@dataclass(frozen=True, slots=True)
class Paused:
    on: bool


@dataclass(frozen=True, slots=True)
class Coached:
    levels: tuple[Level, Level]


@dataclass(frozen=True, slots=True)
class TimeRanOut:
    player: Side


GameFact: TypeAlias = (
    Rolled
    | Played
    | Doubled
    | Taken
    | Beavered
    | Passed
    | ResignationOffered
    | ResignationAnswered
    | Edited
    | Undone
    | TimeRanOut
)
DiceFact: TypeAlias = DiceSealed | PhraseGiven | DiceThrown | SeedRevealed
Fact: TypeAlias = (
    MatchBegan | MatchClosed | GameBegan | GameAbandoned | ClocksRead | Paused | Coached | DiceFact | GameFact
)
