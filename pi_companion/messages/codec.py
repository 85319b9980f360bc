"""Facts, events and turns as JSON objects. Each fact and event names its own tag, where its class is defined."""

from typing import Any, get_args

from msgspec import to_builtins

from pi_companion.match.facts import Fact
from pi_companion.match.game import Turn
from pi_companion.match.terms import Terms
from pi_companion.messages.events import NewMatch, Statement
from pi_companion.messages.validation import check
from pi_companion.value import Json


def tags(union: Any) -> dict[str, Any]:
    """The classes of a tagged union, by their tags."""
    return {kind.__struct_config__.tag: kind for kind in get_args(union)}


FACTS = tags(Fact)
STATEMENTS = tags(Statement)


def dump_fact(fact: Fact) -> Json:
    return to_builtins(fact)


def load_fact(fields: Any) -> Fact:
    return check(fields, Fact)


def dump_statement(event: Statement) -> Json:
    """The terms of a new match stand beside its tag, as users type them."""
    if isinstance(event, NewMatch):
        return {"event": "match"} | to_builtins(event.terms)
    return to_builtins(event)


def load_statement(name: str, fields: Json) -> Statement:
    if name == "match":
        return NewMatch(check(fields, Terms))
    return check(fields | {"event": name}, Statement)


def dump_turn(turn: Turn) -> Json:
    """The one JSON form of a turn. Commands and the page add their own fields to it."""
    return {
        "player": turn.player,
        "rolls": turn.rolls,
        "play": str(turn.play),
        "position": turn.play.result.id,
        "inferred": turn.inferred,
        "fault": turn.fault,
        "doubtful": turn.doubtful,
    }
