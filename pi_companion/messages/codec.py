"""Facts and events as JSON objects, each tagged with its kind."""

import re
from typing import Any, TypeAlias, get_args

from msgspec import to_builtins

from pi_companion.errors import InputError
from pi_companion.match.facts import Fact
from pi_companion.match.terms import Terms
from pi_companion.messages import events
from pi_companion.messages.events import Statement
from pi_companion.messages.validation import check

Json: TypeAlias = dict[str, Any]


def tag(kind: type) -> str:
    return "match" if kind is events.NewMatch else re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()


FACTS: dict[str, type[Fact]] = {tag(kind): kind for kind in get_args(Fact)}
STATEMENTS: dict[str, type[Statement]] = {tag(kind): kind for kind in get_args(Statement)}


def dump_fact(fact: Fact) -> Json:
    return {"fact": tag(type(fact))} | to_builtins(fact)


def load_fact(fields: Any) -> Fact:
    if not isinstance(fields, dict) or str(fields.get("fact")) not in FACTS:
        raise InputError(f"{fields!r:.60} is not a fact that this release knows.")
    return check({key: value for key, value in fields.items() if key != "fact"}, FACTS[fields["fact"]])


def dump_statement(event: Statement) -> Json:
    if isinstance(event, events.Resume):
        return {"event": "resume", "facts": [dump_fact(fact) for fact in event.facts]}
    return {"event": tag(type(event))} | to_builtins(event.terms if isinstance(event, events.NewMatch) else event)


def load_statement(name: str, fields: Json) -> Statement:
    if name == "match":
        return events.NewMatch(check(fields, Terms))
    if name == "resume":
        facts = fields.get("facts", [])
        return events.Resume(tuple(map(load_fact, facts if isinstance(facts, list) else [facts])))
    return check(fields, STATEMENTS[name])
