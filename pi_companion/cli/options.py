"""Options that several commands share."""

import math
import re
from pathlib import Path
from typing import TypeAlias

import click

from pi_companion.errors import InputError
from pi_companion.language import LANGUAGES
from pi_companion.rules import Variant
from pi_companion.rules.scoring import MAX_LENGTH

Corners: TypeAlias = list[tuple[float, float]]
FILE = click.Path(path_type=Path, readable=False)


def _parse_corners(_context: click.Context, _option: click.Parameter, text: str | None) -> Corners | None:
    if text is None:
        return None
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) != 8 or not all(map(math.isfinite, numbers)):
        raise InputError(f"--corners needs eight numbers, and got {text!r:.80}. Write X,Y,X,Y,X,Y,X,Y, clockwise.")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


corners = click.option(
    "--corners",
    metavar="X,Y,X,Y,X,Y,X,Y",
    callback=_parse_corners,
    help="The playing surface's corners in pixels, clockwise from the start of the top row. By default they are found.",
)
layout = click.option(
    "--layout",
    metavar="NAME",
    help="classic, joompex, another layout's name, or a .toml file. By default it is recognised.",
)
settings = click.option("--settings", "settings_file", type=FILE, metavar="FILE", help="Another settings file.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
length = click.option(
    "--length",
    type=click.IntRange(0, MAX_LENGTH),
    metavar="N",
    help="Points to win, or 0 for money. By default single games.",
)
variant = click.option(
    "--variant",
    type=click.Choice([each.value for each in Variant], case_sensitive=False),
    help="How the checkers are set up. By default backgammon.",
)
host = click.option(
    "--host", metavar="ADDRESS", help="Where the page listens. By default this computer alone; 0.0.0.0 for phones."
)
port = click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The page's port. By default 8150.")
language = click.option("--language", type=click.Choice(list(LANGUAGES), case_sensitive=False), help="By default en.")
match_number = click.argument("number", type=click.IntRange(1, 10**12), required=False)
