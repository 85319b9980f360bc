"""A hands-free referee with no camera: boards and dice are read perfectly."""

from pi_companion.board.dice import DieObservation
from pi_companion.messages import events
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from tests.referee.scripted_game import ScriptedGame
from tests.rules.positions import reading_of


def die(value, x, y=0.0, *, clear=True, on_board=True):
    """With no value, nothing can be made of it."""
    chances = tuple(float(face == value) if value else 1 / 6 for face in range(1, 7))
    return DieObservation(x, y, chances, clear and bool(value), on_board)


class WatchedTable(ScriptedGame):
    """`board` has light on roll. Nothing reaches the referee until `rest`."""

    def __init__(self, start=None, **terms):
        super().__init__(hands_free=True, start=start and start.id, **terms)
        self.board, self.dice, self._throws = start or Position.opening(), {}, 0
        self.send(events.BoardSetUp(self.board))
        self.rest()

    def rest(self, *, last=False, **unclear):
        sights = tuple(sight for lying in self.dice.values() for sight in lying)
        return self.send(events.Watched(reading_of(self.board.turned, Side.LIGHT, **unclear), sights, last))

    def throw(self, pair, *values, **looks):
        """`pair` names the dice, which land somewhere new."""
        self._throws += 1
        spot = self._throws % 11 - 5.0, self._throws // 11 % 5 * 0.5
        self.dice[pair] = [die(value, spot[0], spot[1] - index, **looks) for index, value in enumerate(values)]
        return self

    def pick_up(self, *pairs):
        self.dice = {pair: lying for pair, lying in self.dice.items() if pairs and pair not in pairs}
        return self

    def move(self, player, text):
        if player is Side.LIGHT:
            self.board = self.board.play(text).result.turned
        else:
            self.board = self.board.turned.play(text).result
        return self

    @property
    def record(self):
        """Such as `light 31 8/5 6/5`, with a ? if it is doubtful and a ~ if the dice were inferred."""
        return [
            f"{turn.player} {'~' * turn.inferred}{max(turn.rolls[0])}{min(turn.rolls[0])} {turn.play}".strip()
            + "?" * turn.doubtful
            for turn in self.game.turns
        ]
