"""Tells paired phones from spectators, and has the routes by which a phone becomes paired."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated

import segno
from msgspec import Meta
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion import language
from pi_companion.hardware.cameras import CameraError
from pi_companion.language import _
from pi_companion.messages import notices
from pi_companion.messages.validation import check, parse_json
from pi_companion.value import Value
from pi_companion.web.server.addresses import Addresses
from pi_companion.web.server.guard import refusal
from pi_companion.web.server.pairing import Pairing
from pi_companion.web.server.proof import CodeWatcher, code_for

COOKIE_SECONDS = 400 * 24 * 3600


class _PairForm(Value):
    token: str = ""


class _ProofForm(Value):
    secret: Annotated[str, Meta(pattern=r"^[0-9-]{16,64}$")]


class PairingRoutes:
    """Pairing is needed on a network, and always over HTTPS. Plain HTTP on loopback is this computer's own user."""

    def __init__(
        self,
        plain: Addresses,
        secure: Addresses | None,
        pairing: Callable[[], Pairing],
        watcher: CodeWatcher | None,
        post_notice: Callable[[notices.Notice], None],
    ) -> None:
        self._plain, self._secure, self._watcher, self._post_notice = plain, secure, watcher, post_notice
        self._pairing = pairing() if plain.on_network or secure else None
        self._for_phones = plain if plain.on_network or secure is None else secure
        self._cookie = f"pairing-{plain.port}"

    @property
    def admits_phones(self) -> bool:
        return self._pairing is not None

    @property
    def links(self) -> list[str]:
        """Addresses that also pair the phone that opens them."""
        return [url + self._fragment for url in self._for_phones.urls]

    @property
    def code_link(self) -> str:
        """The address for a QR code, which also pairs the phone that scans it."""
        return self._for_phones.code_url + self._fragment

    @property
    def camera_link(self) -> str | None:
        """The address that pairs a phone and makes it the camera."""
        return f"{self._secure.code_url}?camera{self._fragment}" if self._secure else None

    def routes(self) -> list[Route]:
        return [
            Route("/pair", self._pair, methods=["POST"]),
            Route("/pair-by-camera", self._pair_by_camera, methods=["POST"]),
            Route("/unpair", self._unpair_others, methods=["POST"]),
            Route("/links", self._links),
        ]

    def is_paired(self, request: HTTPConnection) -> bool:
        if self._pairing is None or (request.scope["scheme"] == "http" and not self._plain.on_network):
            return True
        return self._pairing.admits(request.cookies.get(self._cookie, ""))

    def open_window(self) -> None:
        if self._pairing:
            self._pairing.open_window()
            self._post_notice(notices.PairingOpen(self._for_phones.urls[0], self.code_link))

    @property
    def _fragment(self) -> str:
        return f"#{self._pairing.token}" if self._pairing else ""

    async def _pair(self, request: Request) -> Response:
        token, pairing = check(parse_json(await request.body()), _PairForm).token, self._pairing
        if pairing and not self.is_paired(request):
            if token and not pairing.admits(token):
                return refusal(HTTPStatus.FORBIDDEN, _("That pairing code is no longer valid. Scan the current one."))
            if not token and not pairing.claim_window():
                return refusal(HTTPStatus.FORBIDDEN, _("First choose “pair a phone” in the table's menu."))
            self._post_notice(notices.Paired())
        return self._with_cookie(None)

    async def _pair_by_camera(self, request: Request) -> Response:
        if self.is_paired(request):
            return JSONResponse({"paired": True})
        code = code_for(check(parse_json(await request.body()), _ProofForm).secret)
        try:
            is_seen = self._watcher is not None and await run_in_threadpool(self._watcher.sees, code)
            has_camera = self._watcher is not None
        except CameraError:
            is_seen = has_camera = False
        if is_seen:
            self._post_notice(notices.Paired())
            return self._with_cookie({"paired": True})
        return JSONResponse({"hasCamera": has_camera, "code": _drawn(code), "language": language.chosen()})

    async def _unpair_others(self, request: Request) -> Response:
        if self._pairing:
            self._pairing.renew()
        return self._with_cookie(None)

    def _links(self, request: Request) -> Response:
        links = {"page": self.code_link if self._pairing else None, "camera": self.camera_link}
        return JSONResponse({name: {"link": link, "code": _drawn(link)} for name, link in links.items() if link})

    def _with_cookie(self, answer: object) -> Response:
        response = JSONResponse(answer)
        if self._pairing:
            response.set_cookie(self._cookie, self._pairing.token, COOKIE_SECONDS, httponly=True, samesite="strict")
        return response


def _drawn(text: str) -> str:
    """A QR code, as the source of an image."""
    return segno.make(text, micro=False).svg_data_uri(light="white", omitsize=True)
