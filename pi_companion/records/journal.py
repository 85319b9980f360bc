"""The journal's file: decided facts in SQLite, durable once `write` returns."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any, TypeAlias

from pi_companion.errors import InputError
from pi_companion.files import home
from pi_companion.records.tagged import dump_fact, load_fact
from pi_companion.referee.facts import Fact
from pi_companion.referee.match import Match
from pi_companion.schema import parse_json
from pi_companion.value import Value

FORMAT_VERSION = 1
MAX_PICTURE_BYTES = 50 * 1024 * 1024
BUSY_SECONDS = 0.5
TABLES = f"""
    BEGIN;
    CREATE TABLE matches (number INTEGER PRIMARY KEY, key TEXT UNIQUE NOT NULL, began TEXT, simulated INTEGER);
    CREATE TABLE facts (match TEXT, step INTEGER, fact TEXT NOT NULL, PRIMARY KEY (match, step)) WITHOUT ROWID;
    CREATE TABLE seeds (hash TEXT PRIMARY KEY, seed TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE pictures (number INTEGER PRIMARY KEY, match TEXT NOT NULL, game INTEGER, turn INTEGER, jpeg BLOB);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""

Change: TypeAlias = tuple[str, tuple[Any, ...]]


class JournalError(InputError):
    pass


class DamagedJournalError(JournalError):
    pass


class StoredMatch(Value):
    number: int
    key: str
    began: str
    simulated: bool
    facts: tuple[Fact, ...]
    match: Match


def journal_file() -> Path:
    return home() / "journal.sqlite"


def add_match(key: str, began: str, simulated: bool) -> Change:
    return "INSERT INTO matches (key, began, simulated) VALUES (?, ?, ?)", (key, began, simulated)


def add_fact(key: str, step: int, fact: Fact) -> Change:
    return "INSERT INTO facts VALUES (?, ?, ?)", (key, step, json.dumps(dump_fact(fact)))


def add_seed(digest: str, seed: str) -> Change:
    return "INSERT OR IGNORE INTO seeds VALUES (?, ?)", (digest, seed)


def add_picture(key: str, game: int, turn: int, jpeg: bytes) -> list[Change]:
    """The oldest pictures make room for it."""
    newest_first = "SELECT number, sum(length(jpeg)) OVER (ORDER BY number DESC) AS total FROM pictures"
    return [
        ("INSERT INTO pictures (match, game, turn, jpeg) VALUES (?, ?, ?, ?)", (key, game, turn, jpeg)),
        (
            f"DELETE FROM pictures WHERE number IN (SELECT number FROM ({newest_first}) WHERE total > ?)",
            (MAX_PICTURE_BYTES,),
        ),
    ]


class Journal:
    def __init__(self, file: Path) -> None:
        """Makes the file if there is none. A file that is not a journal of this format is left as it is."""
        self._file = file
        with self._reporting():
            file.parent.mkdir(parents=True, exist_ok=True)
            # It holds the seed of the game in play.
            file.touch(0o600)
            self._database = sqlite3.connect(file, timeout=BUSY_SECONDS)
        try:
            self._prepare()
        except JournalError:
            self.close()
            raise

    def _prepare(self) -> None:
        (version,), (tables,) = (
            self._rows(query)[0] for query in ("PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        if version > FORMAT_VERSION:
            raise JournalError(f"{self._file} is from a later release. Upgrade pi-companion.")
        if not version and tables:
            raise JournalError(f"{self._file} belongs to another program. Move it away.")
        with self._reporting():
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;" + TABLES * (not version)
            )

    def write(self, changes: Sequence[Change]) -> None:
        """All of them or none."""
        with self._reporting(), self._database:
            for change in changes:
                self._database.execute(*change)

    def numbers(self, limit: int = -1, before: float = inf) -> list[int]:
        """Of the matches in which a game began, newest first."""
        began = "SELECT 1 FROM facts WHERE match = key AND json_extract(fact, '$.fact') = 'game_began'"
        query = f"SELECT number FROM matches WHERE number < ? AND EXISTS ({began}) ORDER BY number DESC LIMIT ?"
        return [number for (number,) in self._rows(query, before, limit)]

    def latest(self, *, simulated: bool) -> StoredMatch | None:
        rows = self._rows("SELECT number FROM matches WHERE simulated = ? ORDER BY number DESC LIMIT 1", simulated)
        return self.match(rows[0][0]) if rows else None

    def match(self, number: int) -> StoredMatch:
        rows = self._rows("SELECT key, began, simulated FROM matches WHERE number = ?", number)
        if not rows:
            raise JournalError(f"There is no match {number}. See pi-companion matches list.")
        key, began, simulated = rows[0]
        texts = self._rows("SELECT fact FROM facts WHERE match = ? ORDER BY step", key)
        try:
            facts = tuple(load_fact(parse_json(text)) for (text,) in texts)
            return StoredMatch(number, key, began, bool(simulated), facts, Match.of(facts))
        except ValueError as error:
            raise JournalError(f"Match {number} in {self._file} is damaged: {error}") from None

    def seed(self, digest: str) -> str | None:
        rows = self._rows("SELECT seed FROM seeds WHERE hash = ?", digest)
        return rows[0][0] if rows else None

    def pictured_turns(self, key: str) -> list[tuple[int, int, int]]:
        """The picture's number, the game and the turn of each disputed look."""
        return self._rows("SELECT number, game, turn FROM pictures WHERE match = ? ORDER BY number", key)

    def picture(self, number: int) -> bytes:
        """A JPEG, or nothing if it has made room for newer ones."""
        rows = self._rows("SELECT jpeg FROM pictures WHERE number = ?", number)
        return rows[0][0] if rows else b""

    def close(self) -> None:
        self._database.close()

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._reporting():
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                cure = "Put a backup in its place, or let pi-companion run set it aside and start a new one."
                raise DamagedJournalError(f"{self._file} is damaged ({error}). {cure}") from None
            cause = getattr(error, "strerror", error)
            raise JournalError(f"{self._file} cannot be used: {cause}. Check free space and permissions.") from None
