"""The topics and messages that pass between a board and the club. They are public, and fields are only ever added."""

import datetime
from enum import StrEnum
from typing import Annotated, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Meta

from pi_companion.errors import InputError
from pi_companion.match.terms import Occasion, Terms
from pi_companion.rules import Position, Variant
from pi_companion.rules.scoring import MAX_CUBE, MAX_LENGTH
from pi_companion.value import Value

ROOT = "pi-companion"
ONLINE, OFFLINE = b"online", b"offline"
MAX_BOARDS = 256
MAX_RESULT_BYTES = 256 * 1024
MAX_OTHER_BYTES = 4096

_Word: TypeAlias = Annotated[str, Meta(max_length=60)]
_Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**15)]
_Index: TypeAlias = Annotated[int, Meta(ge=0, le=1)]
_Die: TypeAlias = Annotated[int, Meta(ge=1, le=6)]


class Topic(StrEnum):
    """The last level of a topic. A board publishes the first three, and reads only the last."""

    ONLINE = "online"
    STATE = "state"
    RESULT = "result"
    NEXT = "next"

    def of(self, board: str) -> str:
        return f"{ROOT}/{board}/{self}"


class Help(StrEnum):
    """Why a board needs the director."""

    CALLED = "called"
    CAMERA = "camera"


class _Message(Value, kw_only=True, forbid_unknown_fields=False):
    """Unknown fields are passed over, because a club's boards may run different releases."""

    version: Literal[1] = 1


class BoardState(_Message, kw_only=True):
    """How things stand at a board. `light` and `active` are indexes in `names`, and `position` has light on roll."""

    run: _Word
    """It is new each time that the board connects, and `sequence` counts up within it."""
    sequence: _Count
    phase: _Word
    playing: bool
    """Whether a match is under way."""
    names: tuple[str, str]
    score: tuple[_Count, _Count]
    length: Annotated[int, Meta(ge=0, le=MAX_LENGTH)] | None
    variant: Variant
    light: _Index
    active: _Index | None
    position: str
    dice: tuple[_Die, _Die] | None
    cube: Annotated[int, Meta(ge=1, le=MAX_CUBE)]
    last_play: _Word
    help: Help | None
    club_match: _Word
    """The ID of the `NextMatch` that is being played, if one is."""

    def __post_init__(self) -> None:
        Terms(names=self.names)
        self.board()

    def board(self) -> Position:
        return Position.from_id(self.position, self.variant.checkers)


class MatchResult(_Message, kw_only=True):
    """A finished match with its match file. `winner` is an index in `names`."""

    id: _Word
    """A result that is sent again keeps its ID."""
    number: _Count
    """It counts this board's results. If an ending is taken back, the match's new result has a higher number."""
    names: tuple[str, str]
    winner: _Index
    score: tuple[_Count, _Count]
    length: int | None
    club_match: _Word
    mat: str


class NextMatch(_Message, kw_only=True):
    """The match that the club asks a board to play next."""

    id: Annotated[str, Meta(min_length=1, max_length=32)]
    names: tuple[str, str]
    length: Annotated[int, Meta(ge=1, le=MAX_LENGTH)]
    variant: Variant = Variant.BACKGAMMON
    event: str = ""
    site: str = ""
    round: str = ""
    date: datetime.date | None = None

    def __post_init__(self) -> None:
        self.terms_at(Terms())

    def terms_at(self, table: Terms) -> Terms:
        """The table keeps its own dice, manner and clocks. Nobody is coached."""
        return Terms(
            length=self.length,
            variant=self.variant,
            names=self.names,
            occasion=Occasion(self.event, self.site, self.round, self.date, club_match=self.id),
            manner=table.manner,
            own_dice=table.own_dice,
            hands_free=table.hands_free,
            clock=table.clock,
            delay_seconds=table.delay_seconds,
            reserve_minutes=table.reserve_minutes,
        )


M = TypeVar("M", bound=_Message)


class DroppedError(InputError):
    """A message that is malformed, oversized, repeated or out of order, and so changes nothing."""


def decode(payload: bytes, kind: type[M]) -> M:
    if len(payload) > (MAX_RESULT_BYTES if kind is MatchResult else MAX_OTHER_BYTES):
        raise DroppedError(f"it is too large, at {len(payload)} bytes")
    try:
        return msgspec.json.decode(payload, type=kind)
    except (ValueError, RecursionError) as error:
        raise DroppedError(f"it is malformed: {str(error)!r:.200}") from None
