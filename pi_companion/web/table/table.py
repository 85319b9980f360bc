"""The players' controls: every button of the panel, and what only a screen can offer."""

from typing import Annotated, Any

from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.errors import InputError
from pi_companion.hardware.panel import LIGHTS, Panel
from pi_companion.language import _
from pi_companion.match.terms import Seat
from pi_companion.messages import events
from pi_companion.messages.codec import load_statement
from pi_companion.messages.notices import MAX_MISREAD_PLACES
from pi_companion.messages.output import Message
from pi_companion.messages.status import TURN_PHASES, Phase, Status
from pi_companion.pictures import to_jpeg
from pi_companion.rules import BAR, Position
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.rules.situation import Situation
from pi_companion.value import Json, Value
from pi_companion.web.part import Host, Part, jpeg, posted
from pi_companion.web.table.actions import actions
from pi_companion.web.table.news import News

PLAYERS_EVENTS = ("press", "roll", "done", "enter", "edit", "undo", "answer", "resign", "pause", "phrase")
"""The others would let a phone choose electronic dice, or rewrite the match."""

Counts = Annotated[tuple[int, ...], Meta(min_length=BAR + 1, max_length=BAR + 1)]


class _Statement(Value):
    event: dict[str, Any]
    step: int | None = None
    """What the page showed. A tap on something that has since gone must not answer what took its place."""


class _Board(Value):
    light: Counts
    dark: Counts
    player: Side
    is_play: bool


class Table(Part):
    """The state of the Table view, and the routes by which players act."""

    name = "table"
    script = "table/table.js"

    def __init__(self, host: Host, panel: Panel, *, is_simulated: bool = False) -> None:
        self._is_simulated = is_simulated
        self._host, self._panel, self._news = host, panel, News()
        self._status, self._step = host.status, 0

    def routes(self) -> list[Route]:
        return [
            posted("/event", _Statement, self._post_event),
            posted("/button", events.Press, lambda press: self._panel.press(press.seat, press.gesture)),
            posted("/position", _Board, self._post_board),
            Route("/position-of", self._position_of),
            Route("/look.jpg", self._last_picture),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        if status.moment != self._status.moment:
            self._step += 1
        self._news.add(messages, status, self._step)
        self._status = status

    def state(self) -> Json:
        step, status = self._step, self._status
        game, seal, rhythms = status.game, status.match.open_seal, self._panel.rhythms
        in_turn = status.phase in TURN_PHASES
        news = self._news.state(status, step)
        is_near_miss = bool(status.boards_wanted) and 0 < len(news["fixes"]) <= MAX_MISREAD_PLACES
        may_vouch = is_near_miss and not status.coaching.study
        if may_vouch:
            news["instruction"] = _("If the camera is wrong, tap “It is right”.")
        return news | {
            "step": step,
            "phase": status.phase.name.lower(),
            "actions": actions(status, has_camera=self._news.has_camera, may_vouch=may_vouch),
            "lights": {name: rhythms[name].name.lower() if name in rhythms else None for name in LIGHTS},
            "undoBy": game.seat(game.player.other) if game.history else None,
            "inTurn": in_turn,
            "canEdit": in_turn or status.phase is Phase.CHECKING,
            "canEnter": in_turn and bool(game.dice or status.terms.own_dice),
            "ownDice": status.terms.own_dice and not status.coaching.study,
            "handsFree": status.hands_free,
            "opening": game.is_opening,
            "takesPhrase": bool(seal and not seal.throws),
            "position": game.position.id,
            "resigning": _resigning(status) if in_turn and not status.coaching.study else None,
            "isInPlay": status.match.in_play,
            "mayChoose": _may_choose_a_play(status),
            "hasCamera": self._news.has_camera,
            "hasPicture": self._host.picture is not None,
            "inLesson": status.coaching.study is not None,
            "isFirstGame": (status.match.closed or not status.match.games) and not status.coaching.study,
            "isSimulated": self._is_simulated,
        }

    def _post_event(self, form: _Statement) -> None:
        fields = dict(form.event)
        if (name := fields.pop("event", None)) not in PLAYERS_EVENTS:
            raise InputError(f"Give an event, one of: {', '.join(PLAYERS_EVENTS)}.")
        if form.step not in (None, self._step):
            raise InputError(_("The table has moved on. Look again."))
        self._host.post(load_statement(name, fields))

    def _post_board(self, form: _Board) -> None:
        checkers = self._status.terms.variant.checkers
        if any(sum(counts) != checkers or min(counts) < 0 for counts in (form.light, form.dark)):
            raise InputError(f"Each side has {checkers} checkers.")
        board = Position(form.light, form.dark)
        if board.shared_points:
            raise InputError(_("Both sides stand on one point. Move the checker that was hit to the bar."))
        position = seen_by_light(board, form.player)
        # The editor stops the clocks while it is open.
        if self._status.phase is Phase.PAUSED:
            self._host.post(events.Pause(on=False))
        self._host.post(events.Enter(position.turned.id) if form.is_play else events.Edit(position.id, form.player))

    def _position_of(self, request: Request) -> Response:
        try:
            situation = Situation.from_id(request.query_params.get("id", ""), self._status.terms.variant.checkers)
        except ValueError:
            raise InputError(_("That is not the ID of a position. Copy it again, whole.")) from None
        position = situation.position
        has_more = situation != Situation(position)
        return JSONResponse({"mover": position.mover, "opponent": position.opponent, "hasMore": has_more})

    def _last_picture(self, request: Request) -> Response:
        if (picture := self._host.picture) is None:
            raise HTTPException(404)
        return jpeg(to_jpeg(picture))


def _may_choose_a_play(status: Status) -> bool:
    game = status.game
    return game.dice is not None and any(play.moves for play in game.position.legal_plays(game.dice))


def _resigning(status: Status) -> Json:
    """Who would resign, unless another is chosen, and the points that each level would give away."""
    game, terms = status.game, status.terms
    return {
        "players": [game.side(Seat.A)] if terms.pi else [status.active, status.active.other],
        "points": [game.cube.worth(level, jacoby=terms.jacoby) for level in (1, 2, 3)],
    }
