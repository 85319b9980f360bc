"""The simulated table on the page. The browser moves checkers, and the referee still sees only pixels."""

from typing import Annotated

from msgspec import Meta
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pi_companion.messages import events
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.pictures import to_jpeg
from pi_companion.rules import BAR, OFF
from pi_companion.rules.sides import Side
from pi_companion.simulator.visitor import DemoCommand, Visitor
from pi_companion.value import Json, Value
from pi_companion.web import drawing
from pi_companion.web.part import Host, Part, jpeg, posted


class _Move(Value):
    side: Side
    start: Annotated[int, Meta(ge=OFF, le=BAR)]
    end: Annotated[int, Meta(ge=OFF, le=BAR)]


class _CommandForm(Value):
    command: DemoCommand


class Demo(Part):
    """The routes by which a visitor moves checkers on the simulated table, and sees its camera's picture."""

    name = "demo"
    script = "table/demo.js"

    def __init__(self, host: Host, visitor: Visitor) -> None:
        self._host, self._visitor, self._status = host, visitor, host.status

    def routes(self) -> list[Route]:
        return [
            posted("/demo/move", _Move, lambda move: self._visitor.move(move.side, move.start, move.end)),
            posted("/demo/command", _CommandForm, self._do),
            Route("/demo/camera.jpg", self._photograph),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        self._status = status

    def state(self) -> Json:
        visitor = self._visitor
        return {
            "checkers": drawing.checkers(visitor.board),
            "scene": visitor.scene,
            "hand": visitor.hand_rests,
            "commands": visitor.possible(self._status),
        }

    def _do(self, form: _CommandForm) -> None:
        status = self._status
        self._visitor.do(form.command, status)
        if form.command is DemoCommand.NEW_BOARD:
            self._host.post(events.NewMatch(status.next_terms))

    def _photograph(self, request: Request) -> Response:
        return jpeg(to_jpeg(self._visitor.capture()))
