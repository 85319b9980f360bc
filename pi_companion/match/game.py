"""One game, as its facts have left it."""

from enum import StrEnum
from typing import TypeAlias, assert_never

from msgspec import field
from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.terms import Seat
from pi_companion.rules import Fault, Move, Play, Position
from pi_companion.rules.moves import Dice, transfers
from pi_companion.rules.scoring import Cube
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.value import Value


class Turn(Value):
    """One player's roll and play, from `position`. `inferred` means that nobody gave the roll."""

    player: Side
    position: Position
    rolls: tuple[Dice, ...]
    play: Play
    inferred: bool = False
    fault: Fault | None = None
    doubtful: bool = False

    @property
    def is_legal(self) -> bool:
        """Whether the recorded play is legal. The turn may still bear the fault of a board that could not stand."""
        return any(play.result == self.play.result for play in self.position.allowed_plays(self.rolls[0]))


class CubeWord(StrEnum):
    """What a player can do with the cube."""

    DOUBLE = "double"
    TAKE = "take"
    BEAVER = "beaver"
    RACCOON = "raccoon"
    PASS = "pass"


class CubeAction(Value):
    """A player doubled, or answered a double. `value` is the cube's value as offered, taken or passed at."""

    player: Side
    word: CubeWord
    value: int


class Edit(Value):
    """The players set this position and cube by hand, with `player` on roll."""

    player: Side
    position: Position
    cube: Cube


class Rewind(Value):
    """The players went back to here from beyond a roll that they had seen."""


Entry: TypeAlias = Turn | CubeAction | Edit | Rewind


class Ending(StrEnum):
    """The way in which a game ended."""

    BORNE_OFF = "borne off"
    PASSED = "passed"
    RESIGNED = "resigned"
    TIME = "time"


class Result(Value):
    """Who won a game, and how. The level is 1 for a single game, 2 for a gammon and 3 for a backgammon."""

    winner: Side
    level: int
    ending: Ending


class Game(Value):
    """One game of backgammon. `after` gives the game that one more fact leaves."""

    position: Position = field(default_factory=Position.opening)
    """The position as `player`, who is on roll, sees it."""
    light: Seat = Seat.A
    score: tuple[int, int] = (0, 0)
    """Each seat's points before this game."""
    crawford: bool = False
    player: Side = Side.LIGHT
    dice: Dice | None = None
    cube: Cube = field(default_factory=Cube)
    """The cube, whose owner is a seat's number."""
    doubled: bool = False
    resignation: facts.ResignationOffered | None = None
    result: Result | None = None
    entries: tuple[Entry, ...] = ()
    shown: tuple[Dice, ...] = ()
    """Rolls that were undone, next first. They are played again before any fresh one."""
    history: tuple["Game", ...] = ()
    """The earlier states of this game, one for each possible undo."""

    @property
    def board(self) -> Position:
        """The position as light sees it."""
        return seen_by_light(self.position, self.player)

    @property
    def turns(self) -> list[Turn]:
        return [entry for entry in self.entries if isinstance(entry, Turn)]

    @property
    def is_opening(self) -> bool:
        return all(isinstance(entry, Rewind) for entry in self.entries)

    @property
    def undo_passes_a_roll(self) -> bool:
        """Whether an undo would take back a roll that the players have seen. Undoing a resignation keeps the roll."""
        ended_without_an_entry = self.result and self.history and self.history[-1].entries == self.entries
        return self.dice is not None and not ended_without_an_entry

    def seat(self, side: Side) -> Seat:
        return self.light if side is Side.LIGHT else self.light.other

    def side(self, seat: Seat) -> Side:
        return Side.LIGHT if seat is self.light else Side.DARK

    def points(self, *, jacoby: bool) -> int:
        """What the winner gets with the cube as it lies, or 0 while the game goes on."""
        return self.cube.worth(self.result.level, jacoby=jacoby) if self.result else 0

    def after(self, fact: facts.GameFact) -> "Game":
        waiting = self.player.other
        match fact:
            case facts.Rolled(player, dice):
                return replace(self, player=player, dice=dice, shown=self.shown if self.dice else self.shown[1:])
            case facts.Played(player, text, rolls, fault, doubtful):
                return self.after_play(
                    player, Position.from_id(text, self.position.checkers), rolls, fault, doubtful=doubtful
                )
            case facts.Doubled():
                return replace(
                    self._with_undo_point(CubeAction(self.player, CubeWord.DOUBLE, self.cube.value * 2)), doubled=True
                )
            case facts.Taken():
                return self._cube_turned(waiting, CubeWord.TAKE)
            case facts.Beavered():
                return self._cube_turned(waiting, CubeWord.BEAVER)
            case facts.Raccooned():
                return self._cube_turned(self.player, CubeWord.RACCOON)
            case facts.Passed():
                passed = self._with_undo_point(CubeAction(waiting, CubeWord.PASS, self.cube.value))
                return replace(passed, doubled=False, result=Result(self.player, 1, Ending.PASSED))
            case facts.ResignationOffered():
                return replace(self, resignation=fact)
            case facts.ResignationAnswered(accepted):
                offer, game = self.resignation, replace(self, resignation=None)
                assert offer
                result = Result(offer.player.other, offer.level, Ending.RESIGNED)
                return replace(game._with_undo_point(), result=result) if accepted else game
            case facts.TimeRanOut(player):
                return replace(self._with_undo_point(), result=Result(player.other, 1, Ending.TIME))
            case facts.Edited(player, text):
                return self._edited(player, Position.from_id(text, self.position.checkers))
            case facts.Revised(steps):
                earlier = replace(self.history[-steps], history=self.history[:-steps]) if steps else self
                return replace(earlier, dice=None, resignation=None)
            case facts.Undone():
                return self._undone()
            case _:
                assert_never(fact)

    def after_play(
        self, player: Side, result: Position, rolls: tuple[Dice, ...], fault: Fault | None, *, doubtful: bool
    ) -> "Game":
        """The game after a play. Unlike a fact, it may leave both sides on one point, as match files sometimes do."""
        play = next((play for play in self.position.allowed_plays(rolls[0]) if play.result == result), None)
        play = play or Play(tuple(Move(*step) for step in transfers(self.position.mover, result.opponent)), result)
        inferred = [sorted(roll) for roll in rolls] != [sorted(self.dice or ())]
        turn = Turn(player, self.position, rolls, play, inferred, fault, doubtful)
        won = Result(player, result.points_lost, Ending.BORNE_OFF) if result.points_lost else None
        shown = self.shown if self.dice else self.shown[1:]
        return replace(
            self._with_undo_point(turn), position=result, player=player.other, dice=None, shown=shown, result=won
        )

    def _with_undo_point(self, *entries: Entry) -> "Game":
        return replace(self, entries=self.entries + entries, history=(*self.history, replace(self, history=())))

    def _cube_turned(self, player: Side, word: CubeWord) -> "Game":
        """A take and each redouble after it turn the cube once, and leave it with the player who is not on roll."""
        cube = self.cube.taken_by(self.seat(self.player.other).number)
        return replace(self._with_undo_point(CubeAction(player, word, cube.value)), cube=cube, doubled=False)

    def _edited(self, player: Side, position: Position) -> "Game":
        """The game after an edit. A roll that was shown stands, so an edit is no way to a fresh one."""
        edited = replace(self._with_undo_point(Edit(player, position, self.cube)), position=position, player=player)
        if player is self.player or self.dice is None:
            return edited
        return replace(edited, dice=None, shown=(self.dice, *self.shown))

    def _undone(self) -> "Game":
        earlier = replace(self.history[-1], history=self.history[:-1])
        last = self.entries[len(earlier.entries) :]
        rolled_since = self.undo_passes_a_roll
        if any(isinstance(entry, Edit) for entry in last) and earlier.dice:
            # The roll that the edit kept or set aside is the earlier game's own.
            return replace(earlier, shown=self.shown if self.dice else self.shown[1:])
        shown = (self.dice, *self.shown) if rolled_since and self.dice else self.shown
        marked = rolled_since or any(isinstance(entry, Rewind) for entry in last)
        if marked and earlier.entries[-1:] != (Rewind(),):
            earlier = replace(earlier, entries=(*earlier.entries, Rewind()))
        return replace(earlier, shown=shown)
