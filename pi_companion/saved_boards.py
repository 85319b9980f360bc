"""Boards that `calibrate` saved: each is a layout, and where it lay in the camera's picture."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from pi_companion.errors import InputError
from pi_companion.home import home
from pi_companion.layout import Layout
from pi_companion.schema import Schema, check, parse_json

Share = Annotated[float, Field(ge=-1, le=2)]
Corner = tuple[Share, Share]


class SavedBoard(Schema):
    version: Literal[1]
    layout: Layout
    corners: tuple[Corner, Corner, Corner, Corner]
    """As shares of the picture's width and height, so that they hold at any resolution."""


def board_file(name: str) -> Path:
    if not re.fullmatch(r"\w[\w '-]{0,59}", name):
        raise InputError(f"{name!r:.70} cannot name a board. Use up to 60 letters, digits, spaces and hyphens.")
    return home() / "boards" / f"{name}.json"


def save_board(name: str, board: SavedBoard) -> Path:
    file = board_file(name)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".part").write_text(board.model_dump_json(indent=2), encoding="utf-8")
        file.with_suffix(".part").replace(file)
    except OSError as error:
        raise InputError(f"Cannot save {file}: {error.strerror}. Set PI_COMPANION_HOME to a writable folder.") from None
    return file


def load_board(name: str) -> SavedBoard:
    file = board_file(name)
    try:
        return check(parse_json(file.read_bytes()), SavedBoard)
    except OSError:
        saved = ", ".join(sorted(each.stem for each in file.parent.glob("*.json"))) or "none"
        raise InputError(f"No board is saved as {name!r} (saved: {saved}). Run pi-companion calibrate first.") from None
    except InputError as error:
        raise InputError(f"{file}: {error} Or calibrate the board again.") from None
