"""Boards that `calibrate` saved: each is a layout, and where it lay in the camera's picture."""

import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from pi_companion.board.layout import Layout
from pi_companion.errors import InputError
from pi_companion.storage.files import home, write_whole
from pi_companion.storage.typed_files import load_json
from pi_companion.value import Value

Share = Annotated[float, Meta(ge=-1, le=2)]
Corner = tuple[Share, Share]


class SavedBoard(Value):
    """A calibrated board: its layout, and its corners in the camera's picture."""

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
    write_whole(file, msgspec.json.format(msgspec.json.encode(board)))
    return file


def load_board(name: str) -> SavedBoard:
    file = board_file(name)
    try:
        return load_json(file, SavedBoard)
    except OSError:
        saved = ", ".join(sorted(each.stem for each in file.parent.glob("*.json"))) or "none"
        raise InputError(f"No board is saved as {name!r} (saved: {saved}). Run pi-companion calibrate first.") from None
    except InputError as error:
        raise InputError(f"{file}: {error} Or calibrate the board again.") from None
