"""Reads the TOML and JSON files that users keep, and names the first mistake in one."""

import re
import tomllib
import unicodedata
from importlib.resources.abc import Traversable
from typing import Any

from pi_companion.errors import InputError
from pi_companion.messages.validation import FileError, T, check, parse_json
from pi_companion.storage.files import read_start

MAX_TOML_BYTES = 64 * 1024
MAX_JSON_BYTES = 16 * 2**20
COMMON_TOML_MISTAKES = {
    r"(?i)=\s*(true|false|yes|no)\b": "Write true or false, in small letters.",
    r"=\s*-?\d+,\d": "Write a decimal point, or a list in square brackets.",
    r'=\s*"[^"]*\\': "Put text with a backslash in 'single quotes'.",
}


def read_toml(file: Traversable) -> dict[str, Any]:
    try:
        if len(content := read_start(file, MAX_TOML_BYTES)) <= MAX_TOML_BYTES:
            return tomllib.loads(content.decode("utf-8-sig"))
        cause = f"it is over {MAX_TOML_BYTES // 1024} KB. Check that it is the right file."
    except OSError as error:
        cause = f"{error.strerror}. Check the path."
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text. Save it as UTF-8."
    except (ValueError, RecursionError) as error:
        cause = f"it is not valid TOML: {error}. {_toml_cure(content, str(error))}"
    raise FileError(file, cause)


def _toml_cure(content: bytes, complaint: str) -> str:
    if complaint.startswith("Cannot"):
        return "A key or a [table] is given twice. Keep one."
    lines = content.decode("utf-8-sig").split("\n")
    place = re.search(r"at line (\d+), column (\d+)", complaint)
    line = lines[int(place[1]) - 1 if place else -1]
    mark = line[int(place[2]) - 1 :][:1] if place else ""
    if not (mark.isascii() or mark.isalpha()):
        return f"A {unicodedata.name(mark, 'strange character').lower()} is there. Type it again, in a plain editor."
    usual = (cure for mistake, cure in COMMON_TOML_MISTAKES.items() if re.search(mistake, line))
    return next(usual, "Write name = value, with text in quotes.")


def load_toml(file: Traversable, schema: type[T]) -> T:
    return check(read_toml(file), schema, file)


def load_json(file: Traversable, schema: type[T]) -> T:
    """OSError is left to the caller, who knows what a missing file means."""
    if len(content := read_start(file, MAX_JSON_BYTES)) > MAX_JSON_BYTES:
        raise InputError(f"It is over {MAX_JSON_BYTES // 2**20} MB. Check that it is the right file.")
    return check(parse_json(content), schema)
