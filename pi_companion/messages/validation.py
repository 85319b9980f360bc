"""Checks what users type into files against a `Value`'s fields, and words the first mistake."""

import json
import re
from importlib.resources.abc import Traversable
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from pi_companion.errors import InputError

KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "str": "text, in quotes",
    "array": "a list, in square brackets",
    "object": "a table of keys and values",
}
BOUNDS = {"<=": "at most", ">=": "at least", "<": "under", ">": "over", "": "exactly"}

T = TypeVar("T")


class FileError(InputError):
    def __init__(self, file: Traversable, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.file, self.cause = file, cause


def parse_json(content: bytes | str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}. Check its quotes, commas and brackets.") from None


def check(data: Any, schema: type[T], file: Traversable | None = None) -> T:
    try:
        return msgspec.convert(data, schema, strict=False)
    except UnicodeEncodeError:
        cause = "A key or a value holds half of a character. Type it again."
    except msgspec.ValidationError as error:
        cause = _mistake(str(error), data, schema)
    raise FileError(file, cause) if file else InputError(cause)


def _mistake(complaint: str, value: Any, schema: Any) -> str:
    """msgspec gives only text, which ends with the way to the value if that lies within another."""
    found = re.fullmatch(r"(?s)(.*?)(?: - at `\$((?:\.\w+|\[\d+\])+)`)?", complaint)
    assert found
    problem, keys, whole = found[1], list[str](), schema
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", found[2] or ""):
        value, schema = value[key or int(index)], _keys(schema)[key] if key else get_args(schema)[0]
        schema = get_args(schema)[0] if get_origin(schema) is UnionType else schema
        keys += [key] if key else []
    if named := re.fullmatch(r"(?s)Object (missing required|contains unknown) field `(.*)`", problem):
        name = ".".join([*keys, named[2]])
        return f"{name!r} is missing. Add it." if "missing" in named[1] else _unknown_key(name, named[2], schema, whole)
    if keys[-1:] == ["version"] and isinstance(value, int) and value > max(get_args(schema)):
        return f"version {value!r:.20} is not one that this release reads. Upgrade pi-companion."
    reason = _reason(problem, schema)
    is_single = keys and not (isinstance(value, dict) and _keys(schema))
    return f"{'.'.join(keys)!r} cannot be {value!r:.60}. {reason}." if is_single else f"{reason}."


def _unknown_key(name: str, key: str, schema: Any, whole: Any) -> str:
    import difflib

    known = _keys(schema)
    if key in _keys(whole):
        return f"{key!r} belongs at the top. Move it above the first [table]."
    if table := next((table for table, inner in _keys(whole).items() if key in _keys(inner)), None):
        return f"{key!r} belongs in [{table}]. Move it below that line."
    close = difflib.get_close_matches(key.lower(), known, n=1)
    cure = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}." if known else "Remove it."
    return f"{name!r:.60} is not a known key. {cure}"


def _reason(problem: str, schema: Any) -> str:
    if problem.startswith("Invalid enum value"):
        *others, last = map(repr, get_args(schema) or map(str, schema))
        return f"It must be {', '.join(others)} or {last}" if others else f"It must be {last}"
    if bound := re.match(r"Expected `(\w+)[^`]*` (of length )?([<>]?=?) ?(-?[\d.e+]+)", problem):
        verb, unit = ("have", " characters" if bound[1] == "str" else " values") if bound[2] else ("be", "")
        return f"It must {verb} {BOUNDS[bound[3]]} {bound[4].removesuffix('.0')}{unit}"
    expected = re.match(r"Expected `(\w+)[^`]*`, got", problem)
    return f"It must be {KINDS[expected[1]]}" if expected and expected[1] in KINDS else problem.rstrip(".")


def _keys(schema: Any) -> dict[str, Any]:
    return get_type_hints(schema) if hasattr(schema, "__struct_fields__") else {}
