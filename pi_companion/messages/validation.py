"""Checks data from files and requests against a type, and words the first mistake: its key, its cause and its cure.

msgspec decides what fits. Only when it refuses is the data walked beside the type, to find the value at fault.
"""

import difflib
import json
from functools import reduce
from importlib.resources.abc import Traversable
from operator import or_
from typing import Any, TypeVar, overload

import msgspec
from msgspec import inspect

from pi_companion.errors import InputError

T = TypeVar("T")


class FileError(InputError):
    """A mistake in a file, with the file and the cause kept apart."""

    def __init__(self, file: Traversable, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.file, self.cause = file, cause


def parse_json(content: bytes | str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}. Check its quotes, commas and brackets.") from None


@overload
def check(data: Any, schema: type[T], file: Traversable | None = None) -> T: ...
@overload
def check(data: Any, schema: object, file: Traversable | None = None) -> Any: ...
def check(data: Any, schema: Any, file: Traversable | None = None) -> Any:
    """Converts the data to the schema, which is a class or a tagged union, or raises InputError."""
    try:
        return msgspec.convert(data, schema, strict=False)
    except (msgspec.ValidationError, UnicodeEncodeError):
        cause = _mistake(data, schema, [], inspect.type_info(schema))
    raise FileError(file, cause) if file else InputError(cause)


def _fits(value: Any, schema: Any) -> bool:
    try:
        msgspec.convert(value, schema, strict=False)
    except (msgspec.ValidationError, UnicodeEncodeError):
        return False
    return True


def _mistake(value: Any, schema: Any, path: list[str], top: inspect.Type) -> str:
    """What is wrong with a value that does not fit its schema. `path` holds the keys that lead to it from `top`."""
    kind = inspect.type_info(schema)
    structs = _structs(kind)
    if structs and isinstance(value, dict):
        return _mistake_in_object(value, structs, path, top)
    if isinstance(kind, inspect.CollectionType) and isinstance(value, list) and _structs(kind.item_type):
        item_schema = reduce(or_, [struct.cls for struct in _structs(kind.item_type)])
        for item in value:
            if not _fits(item, item_schema):
                return _mistake(item, item_schema, path, top)
    if path[-1:] == ["version"] and isinstance(kind, inspect.LiteralType) and _is_later(value, kind.values):
        return f"version {value!r:.20} is not one that this release reads. Upgrade pi-companion."
    if not path:
        return f"It must be {_description(kind)}."
    # An address may hold a password.
    given = "as it is given" if "://" in repr(value) else f"{value!r:.60}"
    return f"{'.'.join(path)!r} cannot be {given}. It must be {_description(kind)}."


def _is_later(version: Any, known: tuple[Any, ...]) -> bool:
    return isinstance(version, int) and version > max(known)


def _mistake_in_object(
    value: dict[str, Any], structs: list[inspect.StructType], path: list[str], top: inspect.Type
) -> str:
    struct = structs[0]
    if struct.tag_field and (struct.tag_field in value or len(structs) > 1):
        tagged = [each for each in structs if each.tag == value.get(struct.tag_field)]
        if not tagged:
            return f"{value!r:.60} is not a {struct.tag_field} that this release knows."
        struct = tagged[0]
    fields = {field.name: field for field in msgspec.structs.fields(struct.cls)}
    for key, item in value.items():
        if key in fields and not _fits(item, fields[key].type):
            return _mistake(item, fields[key].type, [*path, key], top)
        if key not in fields and key != struct.tag_field and struct.forbid_unknown_fields:
            return _unknown_key(key, list(fields), path, top)
    for key, field in fields.items():
        if field.required and key not in value:
            return f"{'.'.join([*path, key])!r} is missing. Add it."
    return _refusal(value, struct.cls)


def _refusal(value: dict[str, Any], schema: Any) -> str:
    """Each value is sound, so the class itself refuses them, and its `__post_init__` says why."""
    try:
        msgspec.convert(value, schema, strict=False)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        return f"{str(error).rstrip('.')}."
    raise AssertionError(f"{schema} was refused, and then accepted.")


def _unknown_key(key: str, known: list[str], path: list[str], top: inspect.Type) -> str:
    top_fields = top.fields if isinstance(top, inspect.StructType) else ()
    for field in top_fields:
        if field.name == key:
            return f"{key!r} belongs at the top. Move it above the first [table]."
        if isinstance(field.type, inspect.StructType) and key in field.type.cls.__struct_fields__:
            return f"{key!r} belongs in [{field.name}]. Move it below that line."
    if close := difflib.get_close_matches(key.lower(), known, n=1):
        cure = f"Did you mean {close[0]!r}?"
    else:
        cure = f"Use one of: {', '.join(known)}." if known else "Remove it."
    return f"{'.'.join([*path, key])!r:.60} is not a known key. {cure}"


def _structs(kind: inspect.Type) -> list[inspect.StructType]:
    members = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    return [each for each in members if isinstance(each, inspect.StructType)]


def _description(kind: inspect.Type) -> str:
    """The values that a type allows, in words that follow "It must be"."""
    match kind:
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType():
            return f"a whole number{_bounds(kind)}"
        case inspect.FloatType():
            return f"a number{_bounds(kind)}"
        case inspect.StrType(max_length=int(most)):
            return f"text of at most {most} characters, in quotes"
        case inspect.StrType():
            return "text, in quotes"
        case inspect.DateType():
            return "a date such as 2026-01-31"
        case inspect.LiteralType():
            return _either([repr(each) for each in kind.values])
        case inspect.EnumType():
            return _either([repr(each.value) for each in kind.cls])
        case inspect.UnionType():
            return _either([_description(each) for each in kind.types if not isinstance(each, inspect.NoneType)])
        case inspect.TupleType():
            return _list_of(len(kind.item_types), len(kind.item_types), kind.item_types[0])
        case inspect.CollectionType():
            return _list_of(kind.min_length, kind.max_length, kind.item_type)
    return "a table of keys and values"


def _bounds(kind: inspect.IntType | inspect.FloatType) -> str:
    bounds = {"at least": kind.ge, "over": kind.gt, "at most": kind.le, "under": kind.lt}
    given = [f"{words} {bound:.15g}" for words, bound in bounds.items() if bound is not None]
    return f", {' and '.join(given)}" if given else ""


def _either(choices: list[str]) -> str:
    *others, last = dict.fromkeys(choices)
    return f"{', '.join(others)} or {last}" if others else last


def _list_of(least: int | None, most: int | None, item: inspect.Type) -> str:
    if least == most:
        count = "" if most is None else f" of {most} values"
    else:
        count = f" of {least or 0} or more values" if most is None else f" of {least or 0} to {most} values"
    return f"a list{count} in square brackets, each {_description(item)}"
