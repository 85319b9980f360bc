"""The club's SQLite file: its tournaments, where each fixture is being played, and the results."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pi_companion.club.tournament import Tournament
from pi_companion.errors import InputError
from pi_companion.value import Value

FORMAT_VERSION = 1
TABLES = """
    CREATE TABLE tournaments (number INTEGER PRIMARY KEY, tournament TEXT NOT NULL);
    CREATE TABLE fixtures (
        tournament INTEGER, key TEXT, entry TEXT NOT NULL, mat TEXT, PRIMARY KEY (tournament, key)
    ) WITHOUT ROWID;
"""


class Entry(Value):
    """Where a fixture is played and, once it is decided, how it ended. A fixture that waits has no entry."""

    board: str | None = None
    """None is a board with no device."""
    club_match: str = ""
    """The ID that the board was given. It is empty if the director has the last word on the result."""
    winner: int | None = None
    score: tuple[int, int] | None = None
    result_number: int = 0


class Store:
    """The club's records. Each change is on the disk before its call returns. The caller keeps threads apart."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with self._as_input_errors():
            file.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(file, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version == 0:
                self._database.executescript(f"BEGIN; {TABLES} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
        if version > FORMAT_VERSION:
            self.close()
            raise InputError(f"{file} is from a later release. Upgrade pi-companion.")

    def tournaments(self) -> dict[int, Tournament]:
        """All that were drawn, by number. The last is the one in play."""
        with self._as_input_errors():
            rows = self._database.execute("SELECT number, tournament FROM tournaments ORDER BY number")
            return {number: msgspec.json.decode(text, type=Tournament) for number, text in rows}

    def entries(self, tournament: int) -> dict[str, Entry]:
        with self._as_input_errors():
            rows = self._database.execute("SELECT key, entry FROM fixtures WHERE tournament = ?", [tournament])
            return {key: msgspec.json.decode(text, type=Entry) for key, text in rows}

    def match_files(self, tournament: int) -> dict[str, str]:
        with self._as_input_errors():
            query = "SELECT key, mat FROM fixtures WHERE tournament = ? AND mat IS NOT NULL"
            return dict(self._database.execute(query, [tournament]).fetchall())

    def add(self, tournament: Tournament) -> int:
        with self._as_input_errors(), self._database:
            text = msgspec.json.encode(tournament).decode()
            return self._database.execute("INSERT INTO tournaments (tournament) VALUES (?)", [text]).lastrowid or 0

    def put(self, tournament: int, key: str, entry: Entry, mat: str | None = None) -> None:
        """With no `mat`, the fixture keeps any match file that it has."""
        with self._as_input_errors(), self._database:
            self._database.execute(
                "INSERT INTO fixtures VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
                " SET entry = excluded.entry, mat = coalesce(excluded.mat, mat)",
                [tournament, key, msgspec.json.encode(entry).decode(), mat],
            )

    def remove(self, tournament: int, key: str) -> None:
        with self._as_input_errors(), self._database:
            self._database.execute("DELETE FROM fixtures WHERE tournament = ? AND key = ?", [tournament, key])

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _as_input_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            cure = "Check free space and permissions, or move a damaged file away."
            raise InputError(f"{self._file} cannot be used: {error}. {cure}") from None
