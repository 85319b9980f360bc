"""What was decided. The journal stores these by their names and fields, so neither may change."""

from typing import TypeAlias

from pi_companion.reading import Side
from pi_companion.referee.terms import Level, Seat, Terms
from pi_companion.rules import Fault
from pi_companion.rules.moves import Dice
from pi_companion.value import Value


class MatchBegan(Value):
    terms: Terms


class MatchClosed(Value):
    """The players left it for a new one."""


class GameBegan(Value):
    light: Seat


class GameAbandoned(Value):
    """The unfinished game does not count."""


class DiceSealed(Value):
    hash: str


class PhraseGiven(Value):
    seat: Seat
    text: str


class DiceThrown(Value):
    """Every electronic throw, in order. Undo never takes one away."""

    dice: Dice


class SeedRevealed(Value):
    seed: str | None


class Rolled(Value):
    player: Side
    dice: Dice


class Played(Value):
    player: Side
    position: str
    """The Position ID, with the opponent on roll."""
    rolls: tuple[Dice, ...]
    """The roll, or all that fit the play if nobody gave it."""
    fault: Fault | None = None
    doubtful: bool = False


class Doubled(Value):
    pass


class Taken(Value):
    pass


class Beavered(Value):
    """Follows a take."""


class Passed(Value):
    pass


class ResignationOffered(Value):
    player: Side
    level: int


class ResignationAnswered(Value):
    accepted: bool


class Edited(Value):
    player: Side
    position: str
    """The Position ID, with `player` on roll."""


class Undone(Value):
    pass


class ClocksRead(Value):
    reserves_ms: tuple[int, int]
    delay_ms: int

    @property
    def seconds(self) -> list[int]:
        """As they are shown: the two reserves, then the delay."""
        return [each // 1000 for each in (*self.reserves_ms, self.delay_ms)]


class Paused(Value):
    on: bool


class Coached(Value):
    levels: tuple[Level, Level]


class TimeRanOut(Value):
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
