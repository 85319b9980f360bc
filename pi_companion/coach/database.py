"""The coach's SQLite files: opening one, and bringing it to the present format."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from pi_companion.errors import InputError


@dataclass(frozen=True, slots=True)
class Database:
    """A versioned SQLite file. `upgrades` has the SQL that leads to `version` from each earlier one, and 0 is new."""

    file: Path
    version: int
    upgrades: Mapping[int, str]

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Each transaction has a connection of its own, so any thread may begin one."""
        try:
            try:
                connection = self._open()
            except (OSError, sqlite3.OperationalError):
                connection = self._upgraded_copy()
            with closing(connection), connection:
                yield connection
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            cure = "Check free space and permissions, or move it away."
            raise InputError(f"{self.file} cannot be used: {error}. {cure}") from None

    def _open(self) -> sqlite3.Connection:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as on_error:
            connection = on_error.enter_context(closing(sqlite3.connect(self.file)))
            self._upgrade(connection)
            on_error.pop_all()
        return connection

    def _upgraded_copy(self) -> sqlite3.Connection:
        """A copy in memory that refuses writes, so that reading needs no free space and no write access."""
        with ExitStack() as on_error:
            copy = on_error.enter_context(closing(sqlite3.connect(":memory:")))
            if self.file.exists():
                with closing(sqlite3.connect(self.file)) as stored:
                    # This fails on a file that stays locked, for which `backup` would wait for ever.
                    _version(stored)
                    stored.backup(copy)
            self._upgrade(copy)
            copy.execute("PRAGMA query_only = ON")
            on_error.pop_all()
        return copy

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        if _version(connection) == self.version:
            return
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Another process may have upgraded the file while this one waited for the lock.
            found = _version(connection)
            if found == self.version:
                return
            if found not in self.upgrades:
                raise InputError(f"{self.file} has format {found}, which this release cannot open. Upgrade it.")
            for statement in self.upgrades[found].split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {self.version}")


def _version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]
