"""Everything that bears on one decision."""

from dataclasses import dataclass, fields, replace

from pi_companion.referee.game import Game
from pi_companion.referee.match import Match
from pi_companion.rules import Position
from pi_companion.rules.scoring import MAX_CUBE, Cube
from pi_companion.rules.situation import Situation, xg_board


@dataclass(frozen=True, slots=True)
class Spot(Situation):
    has_cube: bool = True

    @classmethod
    def from_id(cls, text: str) -> "Spot":
        """An ID that says nothing of the match is money play with the Jacoby rule, as in GNU Backgammon."""
        read = Situation.from_id(text)
        parts = text.strip().split(":")
        spot = cls(**{field.name: getattr(read, field.name) for field in fields(read)}, has_cube=parts[9:] != ["0"])
        return replace(spot, length=0, jacoby=True) if spot.length is None else spot

    @classmethod
    def of(cls, match: Match, game: Game, index: int = -1) -> "Spot":
        """`game` is any moment of the match's game at this index."""
        terms, seat = match.terms, game.seat(game.player).number
        score = match.scores()[index % len(match.games)] if terms.length else (0, 0)
        return cls(
            game.position,
            game.dice,
            Cube(game.cube.value, None if game.cube.owner is None else game.cube.owner ^ seat),
            game.doubled,
            (score[seat], score[1 - seat]),
            terms.length or 0,
            game.crawford,
            terms.jacoby,
            terms.beavers,
            terms.has_cube,
        )

    @property
    def xgid(self) -> str:
        owner = {None: 0, 0: 1, 1: -1}[self.cube.owner]
        dice = "D" if self.doubled else "{}{}".format(*self.dice or (0, 0))
        rule = self.crawford if self.length else self.jacoby + 2 * self.beavers
        limit = Cube(MAX_CUBE).pips * self.has_cube
        numbers = (self.cube.pips, owner, 1, dice, *self.score, int(rule), self.length or 0, limit)
        return f"XGID={xg_board(self.position)}:{':'.join(map(str, numbers))}"

    @property
    def may_double(self) -> bool:
        """And could gain by it: a cube that already wins the match is dead."""
        is_dead = bool(self.length) and self.score[0] + self.cube.value >= (self.length or 0)
        return self.has_cube and not self.crawford and not is_dead and self.cube.open_to(0)

    def after(self, result: Position) -> "Spot":
        """The opponent's turn, before the roll."""
        cube = Cube(self.cube.value, None if self.cube.owner is None else 1 - self.cube.owner)
        return replace(self, position=result, dice=None, cube=cube, score=(self.score[1], self.score[0]))
