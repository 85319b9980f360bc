"""Facts are what was decided. The journal stores each by its tag and its fields, so neither may change."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from pi_companion.match.terms import Level, Seat, Terms
from pi_companion.rules import Fault
from pi_companion.rules.sides import Side
from pi_companion.value import Value

_Die: TypeAlias = Annotated[int, Meta(ge=1, le=6)]
_Dice: TypeAlias = tuple[_Die, _Die]
_Milliseconds: TypeAlias = Annotated[int, Meta(ge=-(10**15), le=10**15)]


class _Fact(Value, tag_field="fact"):
    """Each fact names its own tag, which its JSON holds under the key "fact"."""


class MatchBegan(_Fact, tag="match_began"):
    """A match began on these terms."""

    terms: Terms


class MatchClosed(_Fact, tag="match_closed"):
    """The players left the match for a new one."""


class MatchReopened(_Fact, tag="match_reopened"):
    """The players came back to a match that they had left."""


class GameBegan(_Fact, tag="game_began"):
    """A game began, in which this seat plays the light checkers."""

    light: Seat


class GameAbandoned(_Fact, tag="game_abandoned"):
    """The unfinished game does not count."""


class DiceSealed(_Fact, tag="dice_sealed"):
    """The seed of the electronic dice was fixed, and its hash was shown."""

    hash: str


class PhraseGiven(_Fact, tag="phrase_given"):
    """A player gave a phrase to be mixed into the electronic dice."""

    seat: Seat
    text: str


class DiceThrown(_Fact, tag="dice_thrown"):
    """The electronic dice were thrown. Undo never takes a throw away."""

    dice: _Dice


class SeedRevealed(_Fact, tag="seed_revealed"):
    """The seed of the electronic dice was shown, so that the throws can be checked. None means that it is lost."""

    seed: str | None


class Rolled(_Fact, tag="rolled"):
    """A player got this roll to play."""

    player: Side
    dice: _Dice


class Played(_Fact, tag="played"):
    """A player finished a turn."""

    player: Side
    position: str
    """The Position ID, with the opponent on roll."""
    rolls: Annotated[tuple[_Dice, ...], Meta(min_length=1)]
    """The roll, or all that fit the play if nobody gave it."""
    fault: Fault | None = None
    doubtful: bool = False


class Doubled(_Fact, tag="doubled"):
    """The player on roll offered a double."""


class Taken(_Fact, tag="taken"):
    """The double was taken."""


class Beavered(_Fact, tag="beavered"):
    """The player who has just taken redoubles at once, and keeps the cube."""


class Raccooned(_Fact, tag="raccooned"):
    """The doubler answers a beaver by redoubling at once. The cube stays with the player who took it."""


class Passed(_Fact, tag="passed"):
    """The double was passed, which ends the game."""


class ResignationOffered(_Fact, tag="resignation_offered"):
    """A player offered to resign: at level 1 a single game, at 2 a gammon and at 3 a backgammon."""

    player: Side
    level: Annotated[int, Meta(ge=1, le=3)]


class ResignationAnswered(_Fact, tag="resignation_answered"):
    """The opponent accepted or refused the offer to resign."""

    accepted: bool


class Edited(_Fact, tag="edited"):
    """The players stated a position, from which the game goes on."""

    player: Side
    position: str
    """The Position ID, with `player` on roll."""


class Undone(_Fact, tag="undone"):
    """The last play, cube action, edit or ending was taken back."""


class Revised(_Fact, tag="revised"):
    """Later pictures showed the game's last steps to be misread, so they are taken out, with any roll since."""

    steps: Annotated[int, Meta(ge=0)]
    """Plays, cube actions, edits and endings, as undo counts them."""


class ClocksRead(_Fact, tag="clocks_read"):
    """The game clocks showed these times."""

    reserves_ms: tuple[_Milliseconds, _Milliseconds]
    delay_ms: _Milliseconds

    @property
    def seconds(self) -> list[int]:
        """As they are shown: the two reserves, then the delay."""
        return [each // 1000 for each in (*self.reserves_ms, self.delay_ms)]


class Paused(_Fact, tag="paused"):
    """The match was paused, or went on after a pause."""

    on: bool


class Coached(_Fact, tag="coached"):
    """The players chose how each seat is coached."""

    levels: tuple[Level, Level]


class Renamed(_Fact, tag="renamed"):
    """The players corrected the names of seats A and B."""

    names: tuple[str, str]


class ScoreCorrected(_Fact, tag="score_corrected"):
    """A director gave each seat's points before the game in play, or before the next game."""

    score: tuple[Annotated[int, Meta(ge=0)], Annotated[int, Meta(ge=0)]]
    post_crawford: bool = False


class ClockCorrected(_Fact, tag="clock_corrected"):
    """A director set a player's reserve."""

    seat: Seat
    reserve_ms: _Milliseconds


class TimeRanOut(_Fact, tag="time_ran_out"):
    """A player's clock ran out."""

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
    | Revised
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
    | ScoreCorrected
    | ClockCorrected
    | Renamed
    | DiceFact
    | GameFact
)
