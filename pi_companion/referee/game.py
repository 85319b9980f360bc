"""The decided facts of one game: whose turn it is, the roll, and the plays that were accepted."""

from dataclasses import dataclass, replace

from pi_companion.reading import Side
from pi_companion.rules import Play, Position
from pi_companion.rules.moves import Dice


@dataclass(frozen=True, slots=True)
class Turn:
    player: Side
    position: Position
    dice: Dice
    play: Play


@dataclass(frozen=True, slots=True)
class Game:
    position: Position
    """Seen by `player`."""
    player: Side = Side.LIGHT
    dice: Dice | None = None
    turns: tuple[Turn, ...] = ()
    shown: tuple[Dice, ...] = ()
    """Rolls that were undone, next first. They are played again before any fresh one."""

    @property
    def board(self) -> Position:
        """The position as light sees it."""
        return self.position if self.player is Side.LIGHT else self.position.turned

    @property
    def is_over(self) -> bool:
        return self.position.points_lost > 0

    def rolled(self, player: Side, dice: Dice) -> "Game":
        return replace(self, player=player, dice=dice, shown=self.shown if self.dice else self.shown[1:])

    def played(self, play: Play) -> "Game":
        assert self.dice
        turn = Turn(self.player, self.position, self.dice, play)
        return Game(play.result, self.player.other, None, (*self.turns, turn), self.shown)

    def undone(self) -> "Game":
        turn = self.turns[-1]
        shown = (self.dice, *self.shown) if self.dice else self.shown
        return Game(turn.position, turn.player, turn.dice, self.turns[:-1], shown)
