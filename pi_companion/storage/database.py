"""Opens the journal's SQLite file, for reading or for writing, and brings it up to today's format."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pi_companion.errors import InputError
from pi_companion.storage import write_ahead_log

MIGRATIONS = (
    """
    CREATE TABLE matches (number INTEGER PRIMARY KEY, key TEXT UNIQUE NOT NULL, began TEXT, simulated INTEGER);
    CREATE TABLE facts (match TEXT, step INTEGER, fact TEXT NOT NULL, PRIMARY KEY (match, step)) WITHOUT ROWID;
    CREATE TABLE seeds (hash TEXT PRIMARY KEY, seed TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE pictures (number INTEGER PRIMARY KEY, match TEXT NOT NULL, game INTEGER, turn INTEGER, jpeg BLOB);
    """,
    "CREATE TABLE sittings (number INTEGER PRIMARY KEY, match TEXT UNIQUE NOT NULL);",
)
"""Each leads from one format to the next, starting with an empty file."""
FORMAT_VERSION = len(MIGRATIONS)
WRITER_TIMEOUT_SECONDS = 0.5
"""The writer waits this long for a reader. After that the write is tried again later."""
READER_TIMEOUT_SECONDS = 10.0


class JournalError(InputError):
    """The journal, or a match in it, cannot be read or written."""


class DamagedJournalError(JournalError):
    """SQLite's own structure is damaged."""


class ForeignJournalError(JournalError):
    """The file is from a later release or another program, and is left as it is."""


@contextmanager
def as_journal_errors(file: Path) -> Iterator[None]:
    """Turns the errors of SQLite and of the system into a `JournalError`."""
    try:
        yield
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        # SQLITE_ERROR is a table or column that has gone, and a damaged name cannot even be decoded.
        is_damage = _name(error).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"))
        if is_damage or isinstance(error, UnicodeDecodeError):
            raise damaged(file, error) from None
        cause = getattr(error, "strerror", error)
        raise JournalError(f"{file} cannot be used: {cause}. Check free space and permissions.") from None


def damaged(file: Path, cause: object) -> DamagedJournalError:
    cure = "Put a backup in its place, or let pi-companion run keep it aside and rescue what can be read."
    return DamagedJournalError(f"{file} is damaged ({cause}). {cure}")


def open_to_write(file: Path) -> sqlite3.Connection:
    """Makes the file if there is none. After each commit, the file alone holds everything."""
    file.parent.mkdir(parents=True, exist_ok=True)
    # It holds the seed of the game in play.
    file.touch(0o600)
    database = sqlite3.connect(file, timeout=WRITER_TIMEOUT_SECONDS)
    with _closed_on_error(database):
        version = _version(database, file)
        database.executescript("PRAGMA synchronous = EXTRA; PRAGMA journal_mode = DELETE;")
        _migrate(database, version)
    return database


def open_to_read(file: Path) -> tuple[sqlite3.Connection, bool]:
    """The connection, and whether all that was committed is there. It needs no free space and no write access."""
    database, is_whole = _connect_to_read(file)
    with _closed_on_error(database):
        version = _version(database, file)
        if version < FORMAT_VERSION:
            # Tables that this format lacks are stood in for by empty ones in memory.
            missing = "".join(MIGRATIONS[version:]).replace("CREATE TABLE", "CREATE TEMP TABLE")
            database.executescript(f"PRAGMA temp_store = MEMORY; {missing}")
        database.executescript("PRAGMA query_only = ON")
    return database, is_whole


def _connect_to_read(file: Path) -> tuple[sqlite3.Connection, bool]:
    if not file.exists():
        return _in_memory(b""), True
    if write_ahead_log.log_file(file).exists():
        merged = write_ahead_log.merged(file)
        return _in_memory(merged.content), merged.is_whole
    address = file.absolute().as_uri()
    if _is_format_1(address) and not Path(f"{file}-journal").exists():
        # SQLite would make a log merely to read it. With no log beside it, nobody has it open.
        return sqlite3.connect(f"{address}?immutable=1", uri=True), True
    # With write access, SQLite takes back a write that was cut short. Without it, the file is opened read-only.
    database = sqlite3.connect(f"{address}?mode=rw", timeout=READER_TIMEOUT_SECONDS, uri=True)
    try:
        with _closed_on_error(database):
            database.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        if _name(error).startswith("SQLITE_BUSY") or not Path(f"{file}-journal").exists():
            raise
        return _rolled_back_copy(file), True
    return database, True


def _is_format_1(address: str) -> bool:
    """SQLite is asked, because a plain read of the header would release the locks that this process has on the file."""
    with closing(sqlite3.connect(f"{address}?immutable=1", uri=True)) as database, suppress(sqlite3.Error):
        return bool(database.execute("PRAGMA user_version").fetchall() == [(1,)])
    return False


def _rolled_back_copy(file: Path) -> sqlite3.Connection:
    """The file as it was before a write that was cut short, where that write cannot be taken back in place."""
    with TemporaryDirectory() as folder:
        for suffix in ("", "-journal"):
            shutil.copyfile(f"{file}{suffix}", f"{folder}/copy{suffix}")
        with closing(sqlite3.connect(f"{folder}/copy")) as copy:
            copy.backup(database := _in_memory(b""))
    return database


def _in_memory(content: bytes) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    if content:
        database.deserialize(content)
    return database


def _version(database: sqlite3.Connection, file: Path) -> int:
    version: int
    version, tables = database.execute(
        "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
    ).fetchall()[0]
    if version > FORMAT_VERSION:
        raise ForeignJournalError(f"{file} is from a later release. Upgrade pi-companion.")
    if version < 1 and tables:
        raise ForeignJournalError(f"{file} belongs to another program. Move it away.")
    return version


def _migrate(database: sqlite3.Connection, version: int) -> None:
    if steps := "".join(MIGRATIONS[version:]):
        database.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")


@contextmanager
def _closed_on_error(database: sqlite3.Connection) -> Iterator[None]:
    try:
        yield
    except Exception:
        database.close()
        raise


def _name(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")
