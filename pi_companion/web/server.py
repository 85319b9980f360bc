"""Serves the page. To the session it is one more output."""

import asyncio
import logging
import socket
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from http import HTTPStatus

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from pi_companion import language
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.messages import notices
from pi_companion.messages.announcements import Chosen, MenuItem
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.messages.validation import check, parse_json
from pi_companion.value import Value
from pi_companion.web.addresses import Addresses
from pi_companion.web.connections import IDLE_SECONDS, LimitedConnection
from pi_companion.web.feed import Feed
from pi_companion.web.guard import MAX_BODY_BYTES, Guard, refusal
from pi_companion.web.pairing import Pairing
from pi_companion.web.part import Part

MAX_FEEDS = 40
"""How many spectators' pages may be open. Paired phones get as many again, so a crowd cannot shut them out."""
COOKIE_SECONDS = 400 * 24 * 3600


class _PairForm(Value):
    token: str = ""


class Page:
    """The web server, on a thread of its own. It serves from its creation until it is closed."""

    def __init__(
        self,
        parts: Sequence[Part],
        listener: socket.socket,
        names: tuple[str, ...] = (),
        pairing: Callable[[], Pairing] = Pairing,
        post_notice: Callable[[notices.Notice], None] = lambda notice: None,
    ) -> None:
        """`pairing` is called only on a network, and `post_notice` gets the news of pairing."""
        bound, port = listener.getsockname()[:2]
        self.addresses = Addresses(bound, port, names)
        self._pairing = pairing() if self.addresses.on_network else None
        self._cookie = f"pairing-{self.addresses.port}"
        self._parts, self._post_notice = parts, post_notice
        self._feeds: Counter[bool] = Counter()
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = runner.get_loop()
        self._feed = Feed(parts, self._loop, on_network=self.addresses.on_network)
        for part in parts:
            part.changed = self._feed.wake
        # Uvicorn warns of each malformed request, which would clutter the players' terminal.
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        config = uvicorn.Config(
            Guard(self._application(), self.addresses, self._is_paired, self._feed.wake),
            http=LimitedConnection,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=IDLE_SECONDS,
        )
        self._server = uvicorn.Server(config)

        def serve() -> None:
            with runner:
                runner.run(self._server.serve([listener]))

        self._thread = threading.Thread(target=serve, name="page", daemon=True)
        self._thread.start()

    @property
    def links(self) -> list[str]:
        """Addresses that also pair the phone that opens them."""
        return [url + (f"#{self._pairing.token}" if self._pairing else "") for url in self.addresses.urls]

    @property
    def code_link(self) -> str:
        """The address for a QR code, which also pairs the phone that scans it."""
        return self.addresses.code_url + (f"#{self._pairing.token}" if self._pairing else "")

    def show(self, messages: list[Message], status: Status) -> None:
        if self._pairing and Chosen(MenuItem.PAIR) in messages:
            self._pairing.open_window()
            self._post_notice(notices.PairingOpen(self.addresses.urls[0], self.code_link))
        self._loop.call_soon_threadsafe(self._show_to_parts, messages, status)

    def close(self) -> None:
        """Waits for requests in hand, because a thread that is still inside OpenCV would hang the program's exit."""
        self._feed.close()
        self._server.should_exit = True
        self._thread.join()

    def _show_to_parts(self, messages: list[Message], status: Status) -> None:
        """The thread that pushes the state also updates it, so all parts of one push are of the same event."""
        for part in self._parts:
            part.show(messages, status)
        self._feed.wake()

    def _application(self) -> ASGIApp:
        api = [
            Route("/feed", self._open_feed),
            Route("/words", _words),
            Route("/pair", self._pair, methods=["POST"]),
            Route("/unpair", self._unpair_others, methods=["POST"]),
            *(route for part in self._parts for route in part.routes()),
        ]
        return Starlette(
            routes=[Mount("/api", routes=api), Mount("/", StaticFiles(packages=[(__package__, "static")], html=True))],
            exception_handlers={InputError: _bad_input, ClientDisconnect: _bad_input},
            max_body_size=MAX_BODY_BYTES,
        )

    def _is_paired(self, request: HTTPConnection) -> bool:
        return self._pairing is None or self._pairing.admits(request.cookies.get(self._cookie, ""))

    async def _open_feed(self, request: Request) -> ASGIApp:
        paired = self._is_paired(request)
        if self._feeds[paired] >= MAX_FEEDS:
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, "Too many pages are open.")

        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            events = self._feed.stream(lambda: self._is_paired(request))
            self._feeds[paired] += 1
            try:
                await StreamingResponse(events, media_type="text/event-stream")(scope, receive, send)
            finally:
                self._feeds[paired] -= 1

        return counted

    async def _pair(self, request: Request) -> Response:
        token, pairing = check(parse_json(await request.body()), _PairForm).token, self._pairing
        if pairing and not self._is_paired(request):
            if token and not pairing.admits(token):
                return refusal(HTTPStatus.FORBIDDEN, _("That pairing code is no longer valid. Scan the current one."))
            if not token and not pairing.claim_window():
                return refusal(HTTPStatus.FORBIDDEN, _("First choose “pair a phone” in the table's menu."))
            self._post_notice(notices.Paired())
        return self._with_cookie()

    async def _unpair_others(self, request: Request) -> Response:
        if self._pairing:
            self._pairing.renew()
        return self._with_cookie()

    def _with_cookie(self) -> Response:
        response = JSONResponse(None)
        if self._pairing:
            response.set_cookie(self._cookie, self._pairing.token, COOKIE_SECONDS, httponly=True, samesite="strict")
        return response


def _words(request: Request) -> Response:
    entries = [entry for entry in language.catalogue(language.chosen()) if entry.id and not entry.context]
    return JSONResponse({entry.id[0] if entry.pluralizable else entry.id: entry.string for entry in entries})


def _bad_input(request: Request, error: Exception) -> Response:
    return refusal(HTTPStatus.BAD_REQUEST, str(error))
