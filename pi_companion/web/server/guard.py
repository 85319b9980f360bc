"""What every request must pass before a route sees it."""

import time
from collections import OrderedDict
from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pi_companion.language import _
from pi_companion.web.server.addresses import Addresses

MAX_BODY_BYTES = 8192
BURST_REQUESTS = 300
REQUESTS_A_SECOND = 30
PAIRING_COST_REQUESTS = 30
MAX_REMEMBERED_CLIENTS = 1024
PAIRING_PATHS = ("/api/pair", "/api/pair-by-camera")
PICTURE_PATH = "/api/sender/picture"
SPECTATORS_PATHS = (*PAIRING_PATHS, "/api/feed", "/api/words", "/api/chances")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def refusal(status: HTTPStatus, why: str) -> Response:
    return JSONResponse({"error": why}, status)


class RateLimiter:
    """Gives each client a bucket of requests, which refills with time."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, client: str, cost: int) -> bool:
        now = self._clock()
        left, since = self._buckets.pop(client, (BURST_REQUESTS, now))
        left = min(BURST_REQUESTS, left + (now - since) * REQUESTS_A_SECOND)
        is_allowed = left >= cost
        self._buckets[client] = (left - cost if is_allowed else left), now
        if len(self._buckets) > MAX_REMEMBERED_CLIENTS:
            self._buckets.popitem(last=False)
        return is_allowed


class Guard:
    """Refuses requests that are too many, from another site or from an unpaired phone, and adds safety headers."""

    def __init__(
        self,
        app: ASGIApp,
        addresses: Addresses,
        is_paired: Callable[[HTTPConnection], bool],
        after_post: Callable[[], None],
    ) -> None:
        self._app, self._addresses, self._is_paired, self._after_post = app, addresses, is_paired, after_post
        self._rate_limiter = RateLimiter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caching = {"Cache-Control": "no-store" if scope["path"].startswith("/api") else "no-cache"}

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS | caching)
            await send(message)

        refused = self._refusal_of(HTTPConnection(scope))
        await (refused or self._app)(scope, receive, with_headers)
        if scope["method"] == "POST" and not refused and scope["path"] != PICTURE_PATH:
            self._after_post()

    def _refusal_of(self, request: HTTPConnection) -> Response | None:
        headers, path, host = request.headers, request.scope["path"], request.headers.get("host", "")
        cost = PAIRING_COST_REQUESTS if path in PAIRING_PATHS else 1
        if not self._rate_limiter.spend(request.client.host if request.client else "", cost):
            return refusal(HTTPStatus.TOO_MANY_REQUESTS, _("Too many requests. Wait a moment."))
        if not self._addresses.answers_to(_hostname(host)):
            return refusal(HTTPStatus.MISDIRECTED_REQUEST, "Unknown host name. Add it to names in the [page] settings.")
        if headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}"):
            return refusal(HTTPStatus.FORBIDDEN, "Requests from other sites are refused.")
        # Another site can send neither of these types without asking first.
        content_type = "image/jpeg" if path == PICTURE_PATH else "application/json"
        if request.scope["method"] == "POST" and not headers.get("content-type", "").startswith(content_type):
            return refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"Send {content_type}.")
        if path.startswith("/api") and path not in SPECTATORS_PATHS and not self._is_paired(request):
            return refusal(HTTPStatus.UNAUTHORIZED, _("Pair this phone first."))
        return None


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
