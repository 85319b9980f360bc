"""Layout files: the built-in ones, and the user's own."""

from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from pi_companion.board.layout import Layout
from pi_companion.errors import InputError
from pi_companion.storage.files import home
from pi_companion.storage.typed_files import load_toml


def layout_files() -> dict[str, Traversable]:
    """Built-in layouts by name, and the user's own, which win."""
    files = [*resources.files("pi_companion.boards").iterdir(), *(home() / "layouts").glob("*.toml")]
    return {file.name.removesuffix(".toml"): file for file in files if file.name.endswith(".toml")}


def load_layout(name: str) -> Layout:
    """A layout by its name, or by the path of its file."""
    if name.lower().endswith(".toml"):
        return load_toml(Path(name), Layout)
    files = {known.lower(): file for known, file in layout_files().items()}
    if name.lower() not in files:
        raise InputError(f"No layout is called {name!r:.60}. Give a .toml file or one of: {', '.join(sorted(files))}.")
    return load_toml(files[name.lower()], Layout)
