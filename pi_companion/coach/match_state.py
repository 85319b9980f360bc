"""Everything that bears on one decision."""

import base64
from dataclasses import dataclass, fields, replace

from pi_companion.match.game import Game
from pi_companion.match.terms import Terms
from pi_companion.rules import Position
from pi_companion.rules.moves import CHECKERS
from pi_companion.rules.scoring import MAX_CUBE, Cube
from pi_companion.rules.situation import MATCH_ID_WIDTHS, XGID, Situation, xg_board

MATCH_ID_BYTES = 9


@dataclass(frozen=True, slots=True)
class MatchState(Situation):
    """A position with its dice, cube, score and rules: all that an engine needs to judge one decision."""

    has_cube: bool = True

    @classmethod
    def from_id(cls, text: str, checkers: int = CHECKERS) -> "MatchState":
        """An ID that says nothing of the match is money play with the Jacoby rule, as in GNU Backgammon."""
        read = Situation.from_id(text, checkers)
        xgid = XGID.search(text)
        has_cube = not (xgid and xgid["limit"] == "0")
        state = cls(**{field.name: getattr(read, field.name) for field in fields(read)}, has_cube=has_cube)
        return replace(state, length=0, jacoby=True) if state.length is None else state

    @classmethod
    def of(cls, terms: Terms, game: Game) -> "MatchState":
        """The decision that this game waits for, as the player on roll sees it."""
        seat = game.seat(game.player).number
        owner = {None: None, seat: 0, 1 - seat: 1}[game.cube.owner]
        return cls(
            game.position,
            game.dice,
            Cube(min(game.cube.value, MAX_CUBE), owner),
            game.doubled,
            (game.score[seat], game.score[1 - seat]) if terms.length else (0, 0),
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
        rule = int(self.crawford) if self.length else int(self.jacoby) + 2 * int(self.beavers)
        limit = Cube(MAX_CUBE).pips if self.has_cube else 0
        numbers = (self.cube.pips, owner, 1, dice, *self.score, rule, self.length or 0, limit)
        return f"XGID={xg_board(self.position)}:{':'.join(map(str, numbers))}"

    @property
    def gnu_id(self) -> str:
        """The Position ID and Match ID, with the player on roll as GNU Backgammon's player 1."""
        owner = {None: 3, 0: 1, 1: 0}[self.cube.owner]
        on_roll, is_playing, resignation = 1, 1, 0
        to_decide = 0 if self.doubled else 1
        values = (
            *(self.cube.pips, owner, on_roll, self.crawford, is_playing, to_decide, self.doubled, resignation),
            *(self.with_dice_in_order().dice or (0, 0)),
            *(self.length or 0, self.score[1], self.score[0], not self.jacoby),
        )
        bits = 0
        for value, width in reversed(list(zip(values, MATCH_ID_WIDTHS, strict=True))):
            bits = bits << width | value
        return f"{self.position.id}:{base64.b64encode(bits.to_bytes(MATCH_ID_BYTES, 'little')).decode()}"

    @property
    def may_double(self) -> bool:
        is_dead = self.cube.is_dead(self.length, self.score[0])
        return self.has_cube and not self.crawford and not is_dead and self.cube.open_to(0)

    def with_dice_in_order(self) -> "MatchState":
        """With the larger die first, so that one decision has one XGID."""
        return replace(self, dice=(max(self.dice), min(self.dice))) if self.dice else self

    def after(self, result: Position) -> "MatchState":
        """The opponent's turn, before the roll."""
        cube = Cube(self.cube.value, None if self.cube.owner is None else 1 - self.cube.owner)
        return replace(self, position=result, dice=None, cube=cube, score=(self.score[1], self.score[0]))
