"""What anyone may see: the drawn board, the dice, the cube, the score and the clocks."""

from pi_companion.board.orientation import Orientation
from pi_companion.language import wording
from pi_companion.language.phrases import capital
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.states import headline, kind_of_match, whole_board
from pi_companion.match.game import Turn
from pi_companion.match.terms import Level
from pi_companion.messages.announcements import LegalPlay
from pi_companion.messages.codec import Json
from pi_companion.messages.notices import BoardFound
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import Position
from pi_companion.rules.moves import pips
from pi_companion.rules.sides import Side
from pi_companion.web import drawing
from pi_companion.web.part import Part


def phrasing_for(status: Status) -> Phrasing:
    """The page has labelled buttons of its own."""
    return Phrasing(buttons=False).in_game(status.game, status.match.terms)


class Scoreboard(Part):
    """The public state of the game, which spectators get too."""

    name, public = "scoreboard", True

    def __init__(self, status: Status) -> None:
        self._status, self._found = status, BoardFound(Orientation(), ())

    def show(self, messages: list[Message], status: Status) -> None:
        self._found = next((each for each in messages if isinstance(each, BoardFound)), self._found)
        self._status = status

    def state(self) -> Json:
        status, layout, orientation = self._status, self._found.layout, self._found.orientation
        game, phrasing = status.game, phrasing_for(status)
        between_games = status.phase in (Phase.SETTING_UP, Phase.SEATING)
        board = status.first_board if between_games else game.board
        last = game.entries[-1] if game.entries and not between_games else None
        return {
            "lie": {
                "homesOnRight": orientation.homes_on_right,
                "lightAtBottom": orientation.light_home_at_bottom,
                "grid": bool(layout and layout.is_grid),
                "bar": not layout or layout.bar_width != 0,
            },
            "checkers": drawing.checkers(board),
            "description": whole_board(board, phrasing, game.player),
            "arrows": drawing.play_arrows(last.play, last.player) if isinstance(last, Turn) else [],
            "lastPlay": isinstance(last, Turn) and wording.sentence(LegalPlay(last.player, last.play), phrasing),
            "dice": game.dice if status.match.in_play else None,
            "cube": drawing.cube_fields(game.cube, game) if status.terms.has_cube and not game.crawford else None,
            "crawford": game.crawford,
            "player": game.player,
            "numberedBy": last.player if isinstance(last, Turn) and (game.result or not game.dice) else game.player,
            "active": status.active if status.match.in_play and not status.coaching.solved else None,
            "headline": headline(status, phrasing),
            "match": "" if status.coaching.study else kind_of_match(status.terms),
            "delay": status.clocks.delay_ms // 1000 if status.terms.clock and status.match.in_play else None,
            "sides": {side: _player(status, side, board) for side in Side},
        }


def _player(status: Status, side: Side, board: Position) -> Json:
    seat, terms, closed = status.game.seat(side), status.terms, status.match.closed
    reserve_ms = terms.reserve_ms if closed else status.clocks.reserves_ms[seat.number]
    counts = board.mover if side is Side.LIGHT else board.opponent
    phrasing = Phrasing().in_game(status.game, terms)
    return {
        "name": phrasing.who(side) if phrasing.names else capital(phrasing.who(side)),
        "seat": seat,
        "coached": terms.level(seat) is not Level.OFF and not status.coaching.study,
        "score": 0 if closed else status.match.scores()[-1][seat.number],
        "pips": pips(counts),
        "seconds": reserve_ms // 1000 if terms.clock else None,
    }
