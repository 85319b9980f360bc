"""Boards and arrows as the browser draws them. Each side's points are in that side's own numbering."""

from collections.abc import Iterable

from pi_companion.match.game import Game
from pi_companion.match.terms import Seat
from pi_companion.rules import Correction, Play, Position
from pi_companion.rules.moves import renumbered
from pi_companion.rules.notation import paths
from pi_companion.rules.scoring import Cube
from pi_companion.rules.sides import Side
from pi_companion.value import Json


def checkers(position: Position, on_roll: Side = Side.LIGHT) -> Json:
    return {on_roll: position.mover, on_roll.other: position.opponent}


def play_arrows(play: Play, player: Side) -> list[Json]:
    moves = [move for path in paths(play.moves) for move in path]
    return [{"side": player, "start": move.start, "end": move.end, "hits": move.hits} for move in moves]


def correction_arrows(steps: Iterable[Correction], player: Side) -> list[Json]:
    return [_correction_arrow(step, player) for step in steps]


def _correction_arrow(step: Correction, player: Side) -> Json:
    if step.own:
        return {"side": player, "start": step.start, "end": step.end}
    return {"side": player.other, "start": renumbered(step.start), "end": renumbered(step.end)}


def before(board: Json, arrows: list[Json]) -> Json:
    """The board as it stood before the moves of these arrows were made."""
    earlier = {side: list(counts) for side, counts in board.items()}
    for arrow in arrows:
        earlier[arrow["side"]][arrow["start"]] += 1
        earlier[arrow["side"]][arrow["end"]] -= 1
    return earlier


def cube_fields(cube: Cube, game: Game) -> Json:
    return {"value": cube.value, "owner": None if cube.owner is None else game.side(list(Seat)[cube.owner])}
