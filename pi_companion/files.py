"""Where a user's settings, boards and matches are kept, and how a file is read and replaced."""

import os
from importlib.resources.abc import Traversable
from pathlib import Path

from platformdirs import user_data_path

from pi_companion.errors import InputError


def home() -> Path:
    """`PI_COMPANION_HOME`, or the platform's data folder. It need not exist yet."""
    chosen = os.environ.get("PI_COMPANION_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("pi-companion")


def read_start(file: Traversable, count: int) -> bytes:
    """The first so many bytes and one more, which shows that there are too many."""
    with file.open("rb") as stream:
        return stream.read(count + 1)


def write_whole(file: Path, content: bytes, mode: int = 0o666) -> None:
    """The file is whole, or as it was, even after a full disk or a pulled plug."""
    draft = file.with_name(f".{file.name}.new")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(mode)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream)
        draft.replace(file)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Check free space and permissions.") from None
