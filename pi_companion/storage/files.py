"""Where a user's settings, boards and matches are kept, and how a file is read and replaced."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources.abc import Traversable
from pathlib import Path

from platformdirs import user_data_path

from pi_companion.errors import InputError


def home() -> Path:
    """`PI_COMPANION_HOME`, or the platform's data folder. It need not exist yet."""
    chosen = os.environ.get("PI_COMPANION_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("pi-companion")


@contextmanager
def owning(folder: Path, command: str) -> Iterator[None]:
    """Keeps a second program out of the folder. The lock needs no free space, and ends with the process."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            cure = "Stop it first, or give this one another folder with PI_COMPANION_HOME."
            raise InputError(f"Another pi-companion {command} is already using {folder}. {cure}") from None
        except OSError:
            # A folder that cannot be made cannot be written either. The journal reports that, and play goes on.
            pass
        yield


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
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"Cannot write {file}: {error.strerror}. Check free space and permissions.") from None
