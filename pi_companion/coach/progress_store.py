"""What the coach remembers of each player: results of reviews, mistakes to practise, and lessons done.

It is apart from the journal, because all but the ticks can be worked out again.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from pi_companion.errors import InputError
from pi_companion.storage.files import home

FORMAT_VERSION = 2
TABLES = f"""
    CREATE TABLE IF NOT EXISTS results (
        match TEXT, name TEXT, began TEXT, decisions INTEGER, lost REAL, PRIMARY KEY (match, name)
    );
    CREATE TABLE IF NOT EXISTS exercises (
        name TEXT, position TEXT, answer TEXT, loss REAL, solved INTEGER DEFAULT 0, PRIMARY KEY (name, position)
    );
    CREATE TABLE IF NOT EXISTS lessons (name TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS unfinished (match TEXT PRIMARY KEY);
    PRAGMA user_version = {FORMAT_VERSION};
"""


@dataclass(frozen=True, slots=True)
class Result:
    """One player's part in one match."""

    match: str
    name: str
    began: str
    decisions: int
    lost: float


@dataclass(frozen=True, slots=True)
class Exercise:
    """A position in which a player made a mistake, with the best choice and what the mistake lost."""

    name: str
    position: str
    answer: str
    loss: float


class ProgressStore:
    """The results, exercises and finished lessons in `coach.sqlite`. Any thread may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._file = (folder or home()) / "coach.sqlite"

    def add(self, results: Sequence[Result], exercises: Iterable[Exercise], *, is_over: bool) -> None:
        """`is_over` says whether the results are those of a match that had ended."""
        mark = "DELETE FROM unfinished WHERE match = ?" if is_over else "INSERT OR IGNORE INTO unfinished VALUES (?)"
        with self._open() as database:
            database.executemany(mark, [(each.match,) for each in results])
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)", map(astuple, results))
            database.executemany("INSERT OR IGNORE INTO exercises VALUES (?, ?, ?, ?, 0)", map(astuple, exercises))

    def results(self) -> list[Result]:
        """Oldest first."""
        with self._open() as database:
            return [Result(*row) for row in database.execute("SELECT * FROM results ORDER BY began, rowid")]

    def reviewed(self) -> set[str]:
        """The matches that were reviewed to their end."""
        query = "SELECT match FROM results EXCEPT SELECT match FROM unfinished"
        with self._open() as database:
            return {match for (match,) in database.execute(query)}

    def exercises(self) -> list[Exercise]:
        """Those not yet solved, costliest first."""
        query = "SELECT name, position, answer, loss FROM exercises WHERE NOT solved ORDER BY loss DESC"
        with self._open() as database:
            return [Exercise(*row) for row in database.execute(query)]

    def exercise(self, position: str) -> Exercise | None:
        query = "SELECT name, position, answer, loss FROM exercises WHERE position = ?"
        with self._open() as database:
            return next((Exercise(*row) for row in database.execute(query, (position,)).fetchall()), None)

    def lessons_done(self) -> set[str]:
        with self._open() as database:
            return {name for (name,) in database.execute("SELECT name FROM lessons")}

    def tick_lesson(self, name: str) -> None:
        with self._open() as database:
            database.execute("INSERT OR IGNORE INTO lessons VALUES (?)", (name,))

    def tick_exercise(self, position: str) -> None:
        with self._open() as database:
            database.execute("UPDATE exercises SET solved = 1 WHERE position = ?", (position,))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise InputError(f"{self._file} is from a later release. Upgrade pi-companion.")
                if version == 0:
                    database.executescript(TABLES)
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"{self._file} cannot be used: {error}. Check free space, or move it away.") from None
