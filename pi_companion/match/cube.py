"""The rules of the doubling cube: who may double, and who may beaver."""

from enum import StrEnum

from pi_companion.match.game import CubeAction, CubeWord
from pi_companion.match.match import Match
from pi_companion.rules.scoring import MAX_CUBE
from pi_companion.rules.sides import Side


class NoDouble(StrEnum):
    """A reason why a player may not double now."""

    NO_CUBE = "no cube"
    NOT_ROLLED = "not rolled"
    """The opening roll has yet to decide who starts."""
    OUT_OF_TURN = "out of turn"
    ALREADY_ROLLED = "already rolled"
    CRAWFORD = "crawford"
    NOT_OWNER = "not owner"
    ROLLS_KNOWN = "rolls known"
    """An undo has taken back rolls that the players saw, and they come again."""
    DEAD_CUBE = "dead cube"
    """Winning this game at the cube's present value would already win the player the match."""


def why_not_double(match: Match, player: Side, *, allow_dead_cube: bool = False) -> NoDouble | None:
    """The first rule that keeps the player from doubling in the match's last game, or None if they may."""
    game = match.games[-1]
    seat = game.seat(player).number
    if not match.terms.has_cube:
        return NoDouble.NO_CUBE
    if game.is_opening and not game.dice:
        return NoDouble.NOT_ROLLED
    if player is not game.player:
        return NoDouble.OUT_OF_TURN
    if game.dice:
        return NoDouble.ALREADY_ROLLED
    if game.crawford:
        return NoDouble.CRAWFORD
    if not game.cube.open_to(seat):
        return NoDouble.NOT_OWNER
    if game.cube.is_dead(match.terms.length, game.score[seat]) and not allow_dead_cube:
        return NoDouble.DEAD_CUBE
    return NoDouble.ROLLS_KNOWN if game.shown else None


def may_beaver(match: Match, player: Side) -> bool:
    """Whether the player may beaver: in answer to a double, or just after taking it."""
    game = match.games[-1]
    just_took = not game.dice and game.entries[-1:] == (CubeAction(player, CubeWord.TAKE, game.cube.value),)
    is_asked = game.doubled and player is not game.player
    return match.terms.beavers and (just_took or is_asked) and not game.shown and game.cube.value < MAX_CUBE // 2
