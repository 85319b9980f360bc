"""Checks what users type into files against a model, and words the first mistake."""

import dataclasses
import difflib
import json
import tomllib
from functools import cache
from importlib.resources.abc import Traversable
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from pi_companion.errors import InputError

MAX_TOML_BYTES = 64 * 1024
UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
RULES = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

T = TypeVar("T")


class Schema(BaseModel):
    """A frozen record that refuses keys it does not know, so that a misspelling is never ignored."""

    model_config = RULES


def load_toml(file: Traversable, schema: type[T]) -> T:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_TOML_BYTES + 1)
        if len(content) > MAX_TOML_BYTES:
            raise InputError(f"it is over {MAX_TOML_BYTES // 1024} KB. Check that it is the right file.")
        return check(tomllib.loads(content.decode("utf-8-sig")), schema)
    except OSError as error:
        raise InputError(f"Cannot open {file}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}. Write name = value, with text in quotes.") from None
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def parse_json(content: bytes | str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}. Check its quotes, commas and brackets.") from None


def check(data: Any, schema: type[T]) -> T:
    """`schema` is a `Schema` or a dataclass."""
    try:
        return _adapter(schema).validate_python([data])[0]  # type: ignore[arg-type]
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda each: each["type"] not in UNKNOWN_KEY)
    path = problem["loc"][1:]
    name = ".".join(part for part in path if isinstance(part, str))
    if problem["type"] in UNKNOWN_KEY:
        known = _keys_at(schema, path[:-1])
        tables = [table for table in known if str(path[-1]) in _keys_at(schema, (*path[:-1], table))]
        if tables:
            raise InputError(f"{name!r} belongs in [{tables[0]}]. Move it below that line.")
        close = difflib.get_close_matches(str(path[-1]).lower(), known, n=1)
        cure = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}." if known else "Remove it."
        raise InputError(f"{name!r:.60} is not a known key. {cure}")
    if name == "version" and problem["type"] != "missing":
        raise InputError(f"version {problem['input']!r:.20} is not one that this release reads. Upgrade pi-companion.")
    if problem["type"] == "missing":
        raise InputError(
            f"{name!r} is missing. Add it." if isinstance(path[-1], str) else f"{name!r} has too few values. Give both."
        )
    reason = (
        problem["msg"]
        .removeprefix("Value error, ")
        .replace("Input should", "It must")
        .partition(", unable")[0]
        .rstrip(".")
    )
    is_single = name and not isinstance(problem["input"], dict)
    raise InputError(f"{name!r} cannot be {problem['input']!r:.60}. {reason}." if is_single else f"{reason}.")


@cache
def _adapter(schema: Any) -> TypeAdapter[list[Any]]:
    """Of a list, because a dataclass takes its rules only from what holds it."""
    return TypeAdapter(list[schema], config=RULES)


def _keys_at(schema: Any, path: tuple[int | str, ...]) -> list[str]:
    for part in path:
        schema = get_args(schema)[0] if isinstance(part, int) else get_type_hints(schema).get(part, Schema)
    if dataclasses.is_dataclass(schema):
        return [field.name for field in dataclasses.fields(schema)]
    return list(getattr(schema, "model_fields", ()))
