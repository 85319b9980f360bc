"""The routes through which a browser serves as the table's camera, and is told how to aim it."""

import asyncio
import threading
from contextlib import suppress
from http import HTTPStatus

from msgspec import to_builtins
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError
from pi_companion.hardware.cameras.browser import BrowserCamera
from pi_companion.language import _
from pi_companion.messages.notices import BoardFound
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.value import Json
from pi_companion.vision.motion import Preview
from pi_companion.web.part import Host, Part
from pi_companion.web.server.guard import PICTURE_PATH, refusal

MAX_PICTURE_BYTES = 2 * 1024 * 1024
WAIT_SECONDS = 4.0
"""With no picture wanted for this long, the browser is told so and asks again, which shows that both ends are alive."""
MAX_NAME_LENGTH = 40


class Sender(Part):
    """One browser at a time is the sender. Each picture that it posts is answered with the next request."""

    name = "sender"
    script = "device/sender.js"

    def __init__(self, host: Host, camera: BrowserCamera, *, is_phone: bool) -> None:
        self._host, self._camera, self._is_phone = host, camera, is_phone
        self._status = host.status
        self._sender: str | None = None
        self._advising = threading.Lock()
        self._advice: tuple[Preview, object, Json] | None = None

    def routes(self) -> list[Route]:
        return [
            Route(PICTURE_PATH.removeprefix("/api"), self._exchange, methods=["POST"], max_body_size=MAX_PICTURE_BYTES),
            Route("/sender/advice", self._advise),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        self._status = status

    def state(self) -> Json:
        return {
            "isPhone": self._is_phone,
            "connected": self._camera.is_connected,
            "aiming": bool(self._status.boards_wanted) or self._status.phase is Phase.SEATING,
        }

    async def _exchange(self, request: Request) -> Response:
        query, camera = request.query_params, self._camera
        sender, number = query.get("sender", ""), query.get("number", "0")
        if not 0 < len(sender) <= MAX_NAME_LENGTH or not number.isdecimal() or len(number) > MAX_NAME_LENGTH:
            raise InputError("Give the sender's name, and the number of the request that the picture answers.")
        jpeg = await request.body()
        if camera.is_connected and sender != self._sender and "takes-over" not in query:
            return refusal(HTTPStatus.CONFLICT, _("Another device is the camera now."))
        self._sender = sender
        camera.deliver(int(number), jpeg)
        if not camera.is_connected:
            self.changed()
        camera.hear()

        loop, asked = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            # The server may have closed its loop since.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(asked.set)

        camera.on_request = wake
        if camera.request is None:
            # The body has been read, so the next message from the client is that it has gone.
            waits = [asyncio.create_task(asked.wait()), asyncio.ensure_future(request.receive())]
            await asyncio.wait(waits, timeout=WAIT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            for wait in waits:
                wait.cancel()
        return JSONResponse(to_builtins(camera.request) if sender == self._sender else None)

    def _advise(self, request: Request) -> Response:
        """A whole picture is fetched and read only if the view has changed since the last advice."""
        status = self._status
        board = status.game.board if status.match.in_play else status.first_board
        try:
            with self._advising:
                preview, goal = Preview(self._camera.preview()), (board, self._host.board_hint)
                if not self._advice or goal != self._advice[1] or preview.differs(self._advice[0]):
                    marked = self._host.viewfinder.marked_picture(self._host.board_hint, board).result()
                    found: Json = {
                        "corners": marked.corners,
                        "ready": isinstance(marked.verdict, BoardFound),
                        "advice": [each.value for each in marked.advice],
                    }
                    self._advice = preview, goal, found
                found = self._advice[2]
        except CameraError:
            return JSONResponse(None)
        return JSONResponse(found | {"advice": [_(each) for each in found["advice"]]})
