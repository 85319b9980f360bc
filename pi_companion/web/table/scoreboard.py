"""What anyone may see: the drawn board, the dice, the cube, the score and the clocks."""

from msgspec.structs import replace

from pi_companion.board.layout import Layout
from pi_companion.board.orientation import Orientation
from pi_companion.language import _, page
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.states import kind_of_match, whole_board
from pi_companion.match.game import Turn
from pi_companion.match.terms import Level
from pi_companion.messages.notices import BoardFound, SetUpProblem
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import Position
from pi_companion.rules.moves import pips
from pi_companion.rules.scoring import Cube
from pi_companion.rules.sides import Side
from pi_companion.value import Json
from pi_companion.web import drawing
from pi_companion.web.part import Part


def phrasing_for(status: Status) -> Phrasing:
    return page.phrasing_in(status.game, status.terms)


class Scoreboard(Part):
    """The public state of the game, which spectators get too."""

    name, public = "scoreboard", True
    script = "table/scoreboard.js"

    def __init__(self, status: Status, layout: Layout | None = None) -> None:
        """`layout` is drawn until the camera has seen the board."""
        self._status, self._layout, self._orientation = status, layout, Orientation()
        self._setting_up_at: object = None

    def show(self, messages: list[Message], status: Status) -> None:
        for message in messages:
            is_a_guess = isinstance(message, SetUpProblem) and page.is_far_from_set_up(message)
            if isinstance(message, BoardFound | SetUpProblem) and message.orientation and not is_a_guess:
                self._layout, self._orientation = message.layout, message.orientation
            if isinstance(message, BoardFound | SetUpProblem) and message.orientation:
                self._setting_up_at = status.moment
        self._status = status

    def state(self) -> Json:
        status, layout, orientation = self._status, self._layout, self._orientation
        game, phrasing = status.game, phrasing_for(status)
        is_set_up_again = status.phase is Phase.GAME_OVER and self._setting_up_at == status.moment
        between_games = is_set_up_again or status.phase in (Phase.SETTING_UP, Phase.SEATING)
        board = status.first_board if between_games else game.board
        last = game.entries[-1] if game.entries and not between_games else None
        crawford = status.shown_match.crawford_is_next if between_games else game.crawford
        cube = drawing.cube_fields(Cube() if between_games else game.cube, game)
        return {
            "lie": {
                "homesOnRight": orientation.homes_on_right,
                "lightAtBottom": orientation.light_home_at_bottom,
                "grid": bool(layout and layout.is_grid),
                "bar": not layout or layout.bar_width != 0,
            },
            "checkers": drawing.checkers(board),
            "firstBoard": drawing.checkers(status.first_board),
            "description": whole_board(board, phrasing, game.player),
            "arrows": drawing.play_arrows(last.play, last.player) if isinstance(last, Turn) else [],
            "lastPlay": _last_play(last, phrasing) if isinstance(last, Turn) else None,
            "dice": game.dice if status.match.in_play else None,
            "cube": cube if status.terms.has_cube and not crawford else None,
            "crawford": crawford,
            "player": game.player,
            "numberedBy": last.player if isinstance(last, Turn) and (game.result or not game.dice) else game.player,
            "active": status.active if status.match.in_play and not status.coaching.solved else None,
            "headline": page.headline(status),
            "match": "" if status.coaching.study else kind_of_match(status.terms),
            "delay": status.clocks.delay_ms // 1000 if status.terms.clock and status.match.in_play else None,
            "sides": {side: _player(status, side, board) for side in Side},
        }


def _last_play(turn: Turn, phrasing: Phrasing) -> Json:
    name, roll = phrasing.who(turn.player), replace(phrasing, spoken=True).roll(turn.rolls[0])
    text = _("{name} played {roll}.", name=name, roll=roll) if turn.play.moves else _("{name} passes.", name=name)
    return {"text": text, "notation": str(turn.play)}


def _player(status: Status, side: Side, board: Position) -> Json:
    seat, terms, closed = status.game.seat(side), status.terms, status.match.closed
    reserve_ms = terms.reserve_ms if closed else status.clocks.reserves_ms[seat.number]
    counts = board.mover if side is Side.LIGHT else board.opponent
    return {
        "name": page.player_name(seat, status.game, terms),
        "seat": seat,
        "coached": terms.level(seat) is not Level.OFF and not status.coaching.study,
        "score": status.shown_match.scores()[-1][seat.number],
        "pips": pips(counts),
        "seconds": reserve_ms // 1000 if terms.clock else None,
    }
