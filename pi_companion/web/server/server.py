"""Serves the page. To the session it is one more output."""

import asyncio
import logging
import socket
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from http import HTTPStatus
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from pi_companion import language
from pi_companion.errors import InputError
from pi_companion.messages import notices
from pi_companion.messages.announcements import Chosen, MenuItem
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.value import Value
from pi_companion.web.part import Part
from pi_companion.web.server.addresses import Addresses
from pi_companion.web.server.connections import IDLE_SECONDS, LimitedConnection
from pi_companion.web.server.feed import Feed
from pi_companion.web.server.guard import MAX_BODY_BYTES, Guard, refusal
from pi_companion.web.server.pairing import Pairing
from pi_companion.web.server.pairing_routes import PairingRoutes
from pi_companion.web.server.proof import CodeWatcher

MAX_FEEDS = 40
"""How many spectators' pages may be open. Paired phones get as many again, so a crowd cannot shut them out."""


class SecureListener(Value):
    """A socket on which the same page is served over HTTPS, and the file with its key and certificate."""

    socket: socket.socket
    certificate: Path


class Page:
    """The web server, on a thread of its own. It serves from its creation until it is closed."""

    def __init__(
        self,
        parts: Sequence[Part],
        listener: socket.socket,
        names: tuple[str, ...] = (),
        pairing: Callable[[], Pairing] = Pairing,
        post_notice: Callable[[notices.Notice], None] = lambda notice: None,
        *,
        secure: SecureListener | None = None,
        watcher: CodeWatcher | None = None,
    ) -> None:
        """`pairing` is called only if phones can reach the page, and `post_notice` gets the news of pairing."""
        self.addresses = _addresses(listener, names, is_secure=False)
        secure_addresses = _addresses(secure.socket, names, is_secure=True) if secure else None
        self.pairing = PairingRoutes(self.addresses, secure_addresses, pairing, watcher, post_notice)
        self._parts = parts
        self._feeds: Counter[bool] = Counter()
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = runner.get_loop()
        self._feed = Feed(parts, self._loop, on_network=self.pairing.admits_phones)
        for part in parts:
            part.changed = self._feed.wake
        # Uvicorn warns of each malformed request, which would clutter the players' terminal.
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        self._servers = {listener: self._server(self.addresses, None)}
        if secure and secure_addresses:
            self._servers[secure.socket] = self._server(secure_addresses, secure.certificate)

        async def serve_all() -> None:
            await asyncio.gather(*(server.serve([each]) for each, server in self._servers.items()))

        def serve() -> None:
            with runner:
                runner.run(serve_all())

        self._thread = threading.Thread(target=serve, name="page", daemon=True)
        self._thread.start()

    def show(self, messages: list[Message], status: Status) -> None:
        if Chosen(MenuItem.PAIR) in messages:
            self.pairing.open_window()
        self._loop.call_soon_threadsafe(self._show_to_parts, messages, status)

    def close(self) -> None:
        """Waits for requests in hand, because a thread that is still inside OpenCV would hang the program's exit."""
        self._feed.close()
        for server in self._servers.values():
            server.should_exit = True
        self._thread.join()

    def _server(self, addresses: Addresses, certificate: Path | None) -> uvicorn.Server:
        config = uvicorn.Config(
            Guard(self._application(), addresses, self.pairing.is_paired, self._feed.wake),
            http=LimitedConnection,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=IDLE_SECONDS,
            ssl_certfile=certificate,
        )
        return uvicorn.Server(config)

    def _show_to_parts(self, messages: list[Message], status: Status) -> None:
        """The thread that pushes the state also updates it, so all parts of one push are of the same event."""
        for part in self._parts:
            part.show(messages, status)
        self._feed.wake()

    def _application(self) -> ASGIApp:
        api = [
            Route("/feed", self._open_feed),
            Route("/words", _words),
            *self.pairing.routes(),
            *(route for part in self._parts for route in part.routes()),
        ]
        static = StaticFiles(packages=[("pi_companion.web", "static")], html=True)
        return Starlette(
            routes=[Mount("/api", routes=api), Mount("/", static)],
            exception_handlers={InputError: _bad_input, ClientDisconnect: _bad_input},
            max_body_size=MAX_BODY_BYTES,
        )

    async def _open_feed(self, request: Request) -> ASGIApp:
        paired = self.pairing.is_paired(request)
        if self._feeds[paired] >= MAX_FEEDS:
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, "Too many pages are open.")

        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            events = self._feed.stream(lambda: self.pairing.is_paired(request))
            self._feeds[paired] += 1
            try:
                await StreamingResponse(events, media_type="text/event-stream")(scope, receive, send)
            finally:
                self._feeds[paired] -= 1

        return counted


def _addresses(listener: socket.socket, names: tuple[str, ...], *, is_secure: bool) -> Addresses:
    bound, port = listener.getsockname()[:2]
    return Addresses(bound, port, names, is_secure)


def _words(request: Request) -> Response:
    entries = [entry for entry in language.catalogue(language.chosen()) if entry.id and not entry.context]
    return JSONResponse({entry.id[0] if entry.pluralizable else entry.id: entry.string for entry in entries})


def _bad_input(request: Request, error: Exception) -> Response:
    return refusal(HTTPStatus.BAD_REQUEST, str(error))
