"""The lines of a recorded session."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictBool

from pi_companion.errors import InputError
from pi_companion.reading import Side
from pi_companion.rules.moves import Dice, die_orders
from pi_companion.schema import Schema, check, parse_json


def _two_dice(value: object) -> object:
    try:
        die_orders(value if isinstance(value, list) else [])
    except ValueError:
        raise ValueError("Give two dice from 1 to 6, such as [3, 1]") from None
    return value


class Version(Schema):
    version: Literal[1]


class Calibrate(Schema):
    image: str
    layout: str | None = None
    corners: Annotated[list[tuple[float, float]], Field(min_length=4, max_length=4)] | None = None


class Roll(Schema):
    player: Side
    dice: Annotated[Dice, BeforeValidator(_two_dice)] | None = None
    image: str | None = None


class Done(Schema):
    image: str


class Enter(Schema):
    position: str | None = None
    play: str | None = None
    image: str | None = None
    force: StrictBool = False


class Undo(Schema):
    pass


KINDS: dict[str, type[Schema]] = {kind.__name__.lower(): kind for kind in (Version, Calibrate, Roll, Done, Enter, Undo)}


def parse_event(line: bytes) -> Schema:
    fields = parse_json(line)
    if not isinstance(fields, dict) or "event" not in fields:
        raise InputError('The line names no event. Write an object such as {"event": "undo"}.')
    name = fields.pop("event")
    if not isinstance(name, str) or name not in KINDS:
        raise InputError(f"{name!r:.40} is not an event. Use one of: {', '.join(KINDS)}.")
    return check(fields, KINDS[name])
