"""What the commands that read the journal share."""

import os
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from pi_companion.errors import InputError
from pi_companion.storage.files import write_whole
from pi_companion.storage.journal import Journal, StoredMatch, journal_file

NO_MATCHES = "No match is stored yet. Play one with pi-companion run."


@contextmanager
def open_journal() -> Iterator[Journal]:
    if not journal_file().exists():
        raise InputError(NO_MATCHES)
    with closing(Journal(journal_file())) as journal:
        if journal.damage:
            click.echo(journal.damage, err=True)
        yield journal


def chosen(journal: Journal, number: int | None) -> StoredMatch:
    """That match, or the one that was played last. A damaged one is an error."""
    return journal.match(_number(journal, number))


def readable_part(journal: Journal, number: int | None) -> StoredMatch:
    """What can be read of that match, or of the one that was played last. Any damage is reported."""
    stored = journal.readable_part(_number(journal, number))
    if stored.damage and not stored.match.games:
        raise InputError(stored.damage)
    if stored.damage:
        click.echo(f"{stored.damage} Only what comes before that is given.", err=True)
    return stored


def _number(journal: Journal, number: int | None) -> int:
    if found := number or journal.last_played():
        return found
    raise InputError(journal.damage or NO_MATCHES)


def refuse_to_replace(file: Path | None, force: bool) -> None:
    """For the start of a command that would write this file at its end."""
    if file and os.path.isfile(file) and not force:  # noqa: PTH113 - pathlib raises in a folder that is closed to us.
        raise _exists_already(file)


def write_new(file: Path, content: bytes, *, overwrite: bool = False) -> None:
    """A full disk leaves no half-written file, and does not harm one that was to be replaced."""
    try:
        is_device = file.is_char_device() or file.is_fifo()
        if is_device or (overwrite and file.is_symlink()):
            file.write_bytes(content)
        elif overwrite and file.is_file():
            write_whole(file, content, stat.S_IMODE(file.stat().st_mode))
        else:
            _create(file, content)
    except FileExistsError:
        if file.is_dir():
            raise InputError(f"Cannot write {file}: it is a folder. Name a file.") from None
        raise _exists_already(file) from None
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Choose another place.") from None


def _create(file: Path, content: bytes) -> None:
    file.touch(exist_ok=False)
    try:
        file.write_bytes(content)
    except OSError:
        file.unlink()
        raise


def _exists_already(file: Path) -> InputError:
    return InputError(f"{file} exists already. Choose another name, or add --force.")
