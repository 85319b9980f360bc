"""What was decided. The journal stores these by their names and fields, so neither may change."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from pi_companion.match.terms import Level, Seat, Terms
from pi_companion.rules import Fault
from pi_companion.rules.sides import Side
from pi_companion.value import Value

_Die: TypeAlias = Annotated[int, Meta(ge=1, le=6)]
_Dice: TypeAlias = tuple[_Die, _Die]
_Milliseconds: TypeAlias = Annotated[int, Meta(ge=-(10**15), le=10**15)]


class MatchBegan(Value):
    terms: Terms


class MatchClosed(Value):
    """The players left it for a new one."""


class MatchReopened(Value):
    """The players came back to a match that they had left."""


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

    dice: _Dice


class SeedRevealed(Value):
    seed: str | None


class Rolled(Value):
    player: Side
    dice: _Dice


class Played(Value):
    player: Side
    position: str
    """The Position ID, with the opponent on roll."""
    rolls: Annotated[tuple[_Dice, ...], Meta(min_length=1)]
    """The roll, or all that fit the play if nobody gave it."""
    fault: Fault | None = None
    doubtful: bool = False


class Doubled(Value):
    pass


class Taken(Value):
    pass


class Beavered(Value):
    """The player who has just taken redoubles at once, and keeps the cube."""


class Raccooned(Value):
    """The doubler answers a beaver by redoubling at once. The cube stays with the player who took it."""


class Passed(Value):
    pass


class ResignationOffered(Value):
    player: Side
    level: Annotated[int, Meta(ge=1, le=3)]


class ResignationAnswered(Value):
    accepted: bool


class Edited(Value):
    player: Side
    position: str
    """The Position ID, with `player` on roll."""


class Undone(Value):
    pass


class ClocksRead(Value):
    reserves_ms: tuple[_Milliseconds, _Milliseconds]
    delay_ms: _Milliseconds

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
    | Raccooned
    | Passed
    | ResignationOffered
    | ResignationAnswered
    | Edited
    | Undone
    | TimeRanOut
)
DiceFact: TypeAlias = DiceSealed | PhraseGiven | DiceThrown | SeedRevealed
Fact: TypeAlias = (
    MatchBegan
    | MatchClosed
    | MatchReopened
    | GameBegan
    | GameAbandoned
    | ClocksRead
    | Paused
    | Coached
    | DiceFact
    | GameFact
)
