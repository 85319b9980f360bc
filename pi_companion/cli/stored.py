"""What the commands that read the journal share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pi_companion.errors import InputError
from pi_companion.records.journal import Journal, StoredMatch, journal_file

NO_MATCHES = "No match is stored yet. Play one with pi-companion run."


@contextmanager
def open_journal() -> Iterator[Journal]:
    if not journal_file().exists():
        raise InputError(NO_MATCHES)
    with closing(Journal(journal_file())) as journal:
        yield journal


def chosen(journal: Journal, number: int | None) -> StoredMatch:
    """That match, or the latest."""
    numbers = [number] if number else journal.numbers(limit=1)
    if not numbers:
        raise InputError(NO_MATCHES)
    return journal.match(numbers[0])


def write_new(file: Path, content: bytes, *, overwrite: bool = False) -> None:
    try:
        with file.open("wb" if overwrite else "xb") as stream:
            stream.write(content)
    except FileExistsError:
        raise InputError(f"{file} exists already. Choose another name, or add --force.") from None
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Choose another place.") from None
