"""The lines of a recorded session. Those about pictures are here, and the rest are the referee's own events."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from pi_companion.board.layout import Layout
from pi_companion.errors import InputError
from pi_companion.messages.codec import STATEMENTS, load_statement
from pi_companion.messages.events import Statement
from pi_companion.messages.validation import check, parse_json
from pi_companion.rules.moves import die_orders
from pi_companion.rules.sides import Side
from pi_companion.value import Value

_Share = Annotated[float, Meta(ge=0, le=1)]


class Version(Value):
    """A recording's first line. In a live one of format 1, unlike format 2, a dead cube could be turned."""

    version: Literal[1, 2]
    live: bool = False


class Calibrate(Value):
    """The picture shows a set-up. `vouched` says that the players hold it to be right."""

    layout: str | dict[str, Any] | None = None
    corners: Annotated[list[tuple[float, float]], Meta(min_length=4, max_length=4)] | None = None
    vouched: bool = False

    @property
    def whole_layout(self) -> Layout | None:
        return check(self.layout, Layout) if isinstance(self.layout, dict) else None


class Look(Value):
    """A look that asks for a verdict."""


class Glance(Value):
    """A look after an undo, which asks for no verdict."""


class CatchUp(Value):
    """The board is found in the middle of a game that began without the camera."""


class Watch(Value):
    """A look at a hands-free game."""

    taken: Annotated[float, Meta(ge=-1e12, le=1e12)] | None = None
    moving: tuple[Annotated[tuple[tuple[_Share, _Share], ...], Meta(min_length=1)], ...] = ()
    idle: bool = False
    last: bool = False


class RollInPicture(Value):
    """The picture shows this player's roll."""

    player: Side


class _Shared(Value):
    image: str | None = None
    time: Annotated[float, Meta(ge=0, le=1e9)] | None = None


class Line(Value):
    """One line of a recording: its event, with the picture and the time that it gives."""

    event: Statement | Value
    image: str | None
    time: float | None


OWN: dict[str, type[Value]] = {
    "version": Version,
    "calibrate": Calibrate,
    "look": Look,
    "glance": Glance,
    "catch_up": CatchUp,
    "watch": Watch,
}


def parse_line(text: bytes, *, live: bool = False) -> Line:
    """In a `live` recording, the picture for a `done` comes with the `look` that follows it."""
    fields = parse_json(text)
    if not isinstance(fields, dict) or "event" not in fields:
        raise InputError('The line names no event. Write an object such as {"event": "undo"}.')
    name = fields.pop("event")
    if not isinstance(name, str) or name not in OWN | STATEMENTS:
        raise InputError(f"{name!r:.40} is not an event. Use one of: {', '.join(OWN | STATEMENTS)}.")
    shared = check({key: fields.pop(key) for key in _Shared.__struct_fields__ if key in fields}, _Shared)
    if shared.image is None and (name == "calibrate" or (name == "done" and not live)):
        known = OWN[name].__struct_fields__ if name in OWN else ()
        check({key: value for key, value in fields.items() if key not in known}, _Shared)
        raise InputError("'image' is missing. Add the path of a picture.")
    if name == "roll" and "dice" not in fields and shared.image:
        return Line(check(fields, RollInPicture), shared.image, shared.time)
    try:
        die_orders(dice if isinstance(dice := fields.get("dice", [1, 1]), list) else [dice])
    except ValueError:
        raise InputError(f"'dice' cannot be {dice!r:.40}. Give two dice from 1 to 6, such as [3, 1].") from None
    return Line(check(fields, OWN[name]) if name in OWN else load_statement(name, fields), shared.image, shared.time)
