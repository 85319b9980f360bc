"""What watching has gathered that is not yet a fact."""

from dataclasses import dataclass, field
from enum import Enum, auto

from pi_companion.match.game import Game, Turn
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice
from pi_companion.tracking.beam_search import Step
from pi_companion.tracking.throws import DiceTrack, Throw


class Restart(Enum):
    """The players have set the board up again in the middle of a game."""

    SUSPECTED = auto()
    CONFIRMED = auto()


@dataclass(slots=True)
class TrackerState:
    dice: DiceTrack = field(default_factory=DiceTrack)
    place: object = None
    """Where in the match all this holds. An undo or an edit leads away from it."""
    throw: Throw | None = None
    """The one that the player on roll is taken to be playing."""
    queried: Throw | None = None
    """The last that the players were told could not be read."""
    odd_boards: list[Position] = field(default_factory=list)
    """Seen in this turn, and left by no legal play. The players may yet go on from one."""
    made: Step | None = None
    """The last whole play of this turn that was seen."""
    doubted: bool = False
    """The camera was unsure when this turn ended."""
    inherits_doubt: bool = False
    """The last turn might have left another board, so this one might have been another play."""
    obstructed: bool = False
    """The players have been asked to clear the view in this turn."""
    open_turn: Turn | None = None
    """The last turn, while it rests on the camera's word alone."""
    restart: Restart | None = None

    def state(self, dice: Dice) -> None:
        """The players say what was rolled."""
        if self.throw is None:
            self.throw = Throw([])
            self.dice.throws.insert(0, self.throw)
        self.throw.stated = dice
        del self.dice.throws[: self.dice.throws.index(self.throw)]

    def pass_turn(self, games: int, game: Game) -> None:
        """A play was recorded."""
        if self.place == _place(games, game.history[-1]):
            self.dice.use(self.throw)
            self.begin_turn(games, game)

    def catch_up(self, games: int, game: Game) -> None:
        """Start afresh if the game was changed by other means than a play."""
        if self.place != _place(games, game):
            self.dice.throws.clear()
            self.begin_turn(games, game)
            if game.dice:
                self.state(game.dice)

    def begin_turn(self, games: int, game: Game) -> None:
        self.place, self.odd_boards = _place(games, game), []
        self.doubted = self.inherits_doubt = self.obstructed = False
        self.throw = self.made = self.open_turn = self.restart = None


def _place(games: int, game: Game) -> object:
    return games, len(game.turns), game.position
