"""A hands-free referee with no camera: boards and dice are read perfectly."""

from pi_companion.board.cube import CubePlace, SeenCube
from pi_companion.board.orientation import Orientation
from pi_companion.messages import events
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from tests.referee.scripted_game import ScriptedGame
from tests.tracking.observations import die, observation_of


class WatchedTable(ScriptedGame):
    """`board` has light on roll. Nothing reaches the referee until `rest`."""

    def __init__(self, start=None, **terms):
        super().__init__(hands_free=True, start=start and start.id, **terms)
        self.board, self.dice, self._throws = start or self.referee.status.first_board, {}, 0
        self.orientation, self.cube, self._seen = Orientation(), None, None
        self.put_cube(None)
        self.rest()

    def rest(self, *, last=False, idle=False, **unclear):
        dice = tuple(each for lying in self.dice.values() for each in lying)
        things = {"dice": dice, "cube": self.cube, "orientation": self.orientation, "before": self._seen}
        self._seen = observation_of(self.board.turned, **things, **unclear)
        return self.send(events.Watched(self._seen, is_idle=idle, is_last=last))

    def turn(self, player, dice, play):
        """A whole turn, seen at each stage. Returns all that was announced."""
        return self.throw("pair", *dice).rest() + self.move(player, play).rest() + self.pick_up().rest()

    def put_cube(self, owner):
        """At a player's end, or with None midway."""
        end = 0 if owner is None else 1 if (owner is Side.LIGHT) == self.orientation.light_home_at_bottom else -1
        self.cube = SeenCube(7.5, 4.0 * end, 1.0, CubePlace.BESIDE, 0.8 * end)
        return self

    def offer_cube(self):
        """It lies on the playing surface for two seconds. Returns all that was announced."""
        self.cube = SeenCube(3.0, 0.0, 1.0, CubePlace.SURFACE, 0.0)
        return self.rest() + self.rest() + self.rest()

    def set_up_again(self, orientation=None):
        """The checkers are swept up, one colour after the other, and set up. Returns all that was announced."""
        heard, opening, none = [], Position.opening().mover, (15,) + (0,) * 25
        self.pick_up().put_cube(None)
        for sides in ((none, self.board.opponent), (none, none), (opening, none), (opening, opening)):
            self.board = Position(*sides)
            self.orientation = orientation if orientation and sides[1] is none else self.orientation
            heard += self.rest()
        return heard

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
