"""The events that scripts get, from `run --json` and from `pi_companion.session`.

They are public. Within a version, events and fields are only ever added.
"""

from typing import Any, Literal, TypeAlias

import msgspec

from pi_companion.match.game import CubeWord, Ending
from pi_companion.rules import Fault, Variant
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.value import Value


class _ScriptEvent(Value, tag_field="event", kw_only=True, forbid_unknown_fields=False):
    """Each event names its own tag, which its JSON holds under the key "event"."""

    version: Literal[1] = 1
    game: int

    @property
    def event(self) -> str:
        return str(self.__struct_config__.tag)


class SetUpEvent(_ScriptEvent, tag="set_up", kw_only=True):
    """A game begins, or a stored one goes on. `light` is the index in `names` of the player with the light checkers."""

    names: tuple[str, str]
    light: int
    score: tuple[int, int]
    length: int | None
    variant: Variant
    crawford: bool
    position: str
    on_roll: Side


class RollEvent(_ScriptEvent, tag="roll", kw_only=True):
    """A player has these dice to play. Another roll in the same turn repeats or corrects them."""

    player: Side
    dice: Dice


class PlayEvent(_ScriptEvent, tag="play", kw_only=True):
    """A turn is recorded. `position` has the opponent on roll. With a `fault`, an illegal play was left to stand."""

    turn: int
    player: Side
    rolls: tuple[Dice, ...]
    play: str
    position: str
    fault: Fault | None
    doubtful: bool


class IllegalPlayEvent(_ScriptEvent, tag="illegal_play", kw_only=True):
    """The referee stopped a play that breaks a rule. The turn is not over."""

    player: Side
    fault: Fault


class QuestionEvent(_ScriptEvent, tag="question", kw_only=True):
    """The referee asks whether `player` left this position. `play` is null if that would be illegal."""

    player: Side
    asked: Side
    play: str | None
    position: str


class CubeEvent(_ScriptEvent, tag="cube", kw_only=True):
    """A player doubled or answered a double. `value` is the cube's value as offered, taken or passed at."""

    player: Side
    action: CubeWord
    value: int


class RevisionEvent(_ScriptEvent, tag="revision", kw_only=True):
    """The record of this game has changed. These are all of its plays, its position and the score as they now stand."""

    cause: Literal["undo", "edit", "score", "camera"]
    plays: tuple[str, ...]
    position: str
    on_roll: Side
    cube: int
    score: tuple[int, int]


class ResultEvent(_ScriptEvent, tag="result", kw_only=True):
    """A game has ended. `name` is its winner's, and `score` is the score after it."""

    winner: Side
    name: str
    points: int
    ending: Ending
    score: tuple[int, int]
    match_over: bool


class ClocksEvent(_ScriptEvent, tag="clocks", kw_only=True):
    """A clock shows another second. `reserves` are in seconds, in the order of the names."""

    reserves: tuple[int, int]
    delay: int


ScriptEvent: TypeAlias = (
    SetUpEvent
    | RollEvent
    | PlayEvent
    | IllegalPlayEvent
    | QuestionEvent
    | CubeEvent
    | RevisionEvent
    | ResultEvent
    | ClocksEvent
)


def json_schema() -> dict[str, Any]:
    """The JSON Schema that every event fits."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(ScriptEvent)
