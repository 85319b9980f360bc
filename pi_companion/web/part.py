"""The base of the page's parts, and helpers for their routes."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.messages.events import Statement
from pi_companion.messages.notices import Notice
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.messages.validation import check, parse_json
from pi_companion.value import Json
from pi_companion.vision.viewfinder import Viewfinder

T = TypeVar("T")


class Host(Protocol):
    """What the page's parts may ask of the session."""

    picture: Picture | None
    viewfinder: Viewfinder

    @property
    def board_hint(self) -> BoardHint: ...

    @property
    def status(self) -> Status: ...

    def post(self, item: Statement | Notice) -> None: ...

    def aim(self, hint: BoardHint) -> None: ...


class Part:
    """One feature of the page, with its state and its routes under /api.

    The browser finds the state under `name`.
    """

    name: str
    script: str
    """The module in `static/` that has its views."""
    public = False
    """Whether spectators get its state. They never get its routes."""
    changed: Callable[[], None] = staticmethod(lambda: None)
    """The page sets this. Call it, from any thread, if the state changes other than by a message or a request."""

    def routes(self) -> Sequence[Route]:
        return ()

    def show(self, messages: list[Message], status: Status) -> None:
        """Remembers what one event brought. It runs on the server's thread, so never during `state`."""

    def state(self) -> Json:
        """Gives what is pushed to the browser. It runs on the server's thread after each change, and must be quick."""
        return {}


def posted(path: str, form: type[T], act: Callable[[T], object], *, max_bytes: int | None = None) -> Route:
    """A route that checks a JSON body against `form`, and acts on a worker thread. `act` may raise InputError.

    `max_bytes` is for a body that may be larger than the server's usual limit.
    """

    async def endpoint(request: Request) -> Response:
        return JSONResponse(await run_in_threadpool(act, check(parse_json(await request.body()), form)))

    return Route(path, endpoint, methods=["POST"], max_body_size=max_bytes)


def jpeg(content: bytes) -> Response:
    return Response(content, media_type="image/jpeg")
