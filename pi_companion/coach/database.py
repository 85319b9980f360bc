"""The coach's SQLite files: opening one, and bringing it to the present format."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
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
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.file)) as connection:
                connection.execute("PRAGMA foreign_keys = ON")
                if _version(connection) != self.version:
                    self._upgrade(connection)
                with connection:
                    yield connection
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise InputError(f"{self.file} cannot be used: {error}. Check free space, or move it away.") from None

    def _upgrade(self, connection: sqlite3.Connection) -> None:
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
