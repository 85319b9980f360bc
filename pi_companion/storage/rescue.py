"""Keeps a damaged journal aside, and puts what can be read of it in its place."""

import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from pi_companion.storage import database
from pi_companion.storage.database import DamagedJournalError, as_journal_errors
from pi_companion.storage.journal import Journal

SIDE_SUFFIXES = ("-wal", "-shm", "-journal")
HEADER_BYTES = 100
PAGE_COUNT_BYTES = slice(28, 32)
"""Where they are zero, SQLite goes by the file's length. See https://www.sqlite.org/fileformat2.html"""


def rescue_if_damaged(file: Path, *, thorough: bool) -> Path | None:
    """Returns where the damaged file is kept, if it was damaged. If this fails, the journal is as it was."""
    with suppress(DamagedJournalError), closing(Journal(file)) as journal:
        journal.check(thorough=thorough)
        if not journal.damage:
            return None
    aside = file.with_name(f"{file.stem}-damaged-{uuid.uuid4().hex[:8]}{file.suffix}")
    draft = file.with_name(f".{file.name}.new")
    with as_journal_errors(file):
        try:
            _remove(draft)
            _copy_what_can_be_read(file, draft)
            for suffix in ("", *SIDE_SUFFIXES):
                if Path(f"{file}{suffix}").exists():
                    _copy_durably(Path(f"{file}{suffix}"), Path(f"{aside}{suffix}"))
        except (OSError, sqlite3.Error):
            _remove(draft)
            _remove(aside)
            raise
        for suffix in SIDE_SUFFIXES:
            Path(f"{file}{suffix}").unlink(missing_ok=True)
        draft.replace(file)
    return aside


def _copy_what_can_be_read(file: Path, draft: Path) -> None:
    with closing(database.open_to_write(draft)) as new, new:
        try:
            with as_journal_errors(file):
                old, _ = database.open_to_read(file)
        except DamagedJournalError:
            old = _with_header_of(new, file)
        with closing(old):
            old.text_factory = lambda text: text.decode(errors="replace")
            for table in ("matches", "sittings", "seeds", "pictures", "facts"):
                _insert(new, table, _readable_rows(old, file, f"SELECT * FROM {table}"))
            # A damaged page stops a reading of the whole table, so each match is also looked up by itself.
            for (key,) in new.execute("SELECT key FROM matches").fetchall():
                _insert(new, "facts", _readable_rows(old, file, "SELECT * FROM facts WHERE match = ?", key))


def _with_header_of(sound: sqlite3.Connection, file: Path) -> sqlite3.Connection:
    """A copy in memory. SQLite reads nothing of a file whose header is damaged, or promises more pages than it has."""
    header = bytearray(sound.serialize()[:HEADER_BYTES])
    header[PAGE_COUNT_BYTES] = bytes(4)
    copy = sqlite3.connect(":memory:")
    copy.deserialize(bytes(header) + file.read_bytes()[HEADER_BYTES:])
    return copy


def _readable_rows(old: sqlite3.Connection, file: Path, query: str, *values: object) -> Iterator[tuple[Any, ...]]:
    with suppress(DamagedJournalError), as_journal_errors(file):
        yield from old.execute(query, values)


def _insert(new: sqlite3.Connection, table: str, rows: Iterator[tuple[Any, ...]]) -> None:
    columns = len(new.execute(f"PRAGMA table_info({table})").fetchall())
    statement = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * columns)})"
    new.executemany(statement, (row for row in rows if len(row) == columns))


def _copy_durably(source: Path, target: Path) -> None:
    shutil.copy(source, target)
    with target.open("rb") as stream:
        os.fsync(stream)


def _remove(file: Path) -> None:
    for suffix in ("", *SIDE_SUFFIXES):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
