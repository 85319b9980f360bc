"""What the coach remembers of each pupil: lessons done, ratings from reviews, and positions to practise."""

import sqlite3
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from msgspec import json

from pi_companion.coach.database import Database
from pi_companion.coach.pupils.exercises import Exercise
from pi_companion.coach.pupils.lessons import Lesson
from pi_companion.coach.pupils.schema import FORMAT_VERSION, GUEST, PUPILS_TABLES, UPGRADES
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.match.terms import MAX_NAME_CHARACTERS, is_name
from pi_companion.storage.files import home

RESULT_COLUMNS = "match, began, decisions, lost, fingerprint, opponent, is_over, choices"
EXERCISE_COLUMNS = "position, answer, played, loss, skill, streak, misses, due"


@dataclass(frozen=True, slots=True)
class MatchRating:
    """One pupil's part in one match. The rating is over `decisions`, and the error rate over `choices`."""

    match: str
    began: str
    decisions: int
    lost: float
    fingerprint: str | None = None
    opponent: str | None = None
    is_over: bool = True
    choices: int = 0


class ProgressStore:
    """The pupils in `coach.sqlite`, each known by their name. Any thread may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._database = Database((folder or home()) / "coach.sqlite", FORMAT_VERSION, UPGRADES)

    # Pupils

    def pupils(self) -> list[str]:
        return sorted(self._column("SELECT name FROM pupils"), key=_folded)

    def chosen(self) -> str:
        """The pupil who is learning at this table now."""
        return next(iter(self._column("SELECT name FROM pupils WHERE chosen")), GUEST)

    def find(self, name: str) -> str | None:
        """The pupil who has or had this name, in capitals or not."""
        with self._database.transaction() as sql:
            present = [(each, each) for (each,) in sql.execute("SELECT name FROM pupils ORDER BY name != ?", (name,))]
            former = sql.execute("SELECT name, pupil FROM former_names").fetchall()
        known = [*present, *former, (_("Guest"), GUEST), (GUEST, GUEST)]
        return next((pupil for each, pupil in known if _folded(each) == _folded(name)), None)

    def add_player(self, name: str) -> str:
        """The pupil who plays under this name. One is added if there is none."""
        pupil = self.find(name) or _checked(name)
        with self._database.transaction() as sql:
            _add(sql, pupil)
        return pupil

    def choose(self, name: str) -> None:
        """A name that no pupil has now makes a new pupil, even if another once had it."""
        pupil = self._with_name(name) or _checked(name)
        with self._database.transaction() as sql:
            _add(sql, pupil)
            sql.execute("UPDATE pupils SET chosen = (name = ?)", (pupil,))

    def rename(self, pupil: str, name: str) -> None:
        pupil, name = self.existing(pupil), _checked(name)
        if self._with_name(name) not in (None, pupil):
            raise InputError(_("There is already a pupil called {name}. Merge the two instead.", name=name))
        with self._database.transaction() as sql:
            was_chosen = pupil == self.chosen()
            _add(sql, pupil)
            sql.execute("UPDATE pupils SET name = ?, chosen = ? WHERE name = ?", (name, was_chosen, pupil))
            _remember_name(sql, pupil, name)

    def merge(self, pupil: str, into: str) -> None:
        """Gives one pupil all that another has. A match that both have counts once."""
        pupil, into = self.existing(pupil), self.existing(into)
        if pupil == into:
            raise InputError(_("Choose two different pupils."))
        was_chosen = pupil == self.chosen()
        with self._database.transaction() as sql:
            _add(sql, into)
            theirs = "SELECT fingerprint FROM results WHERE pupil = ?"
            sql.execute(f"DELETE FROM results WHERE pupil = ? AND fingerprint IN ({theirs})", (pupil, into))
            for table in PUPILS_TABLES:
                sql.execute(f"UPDATE OR IGNORE {table} SET pupil = ? WHERE pupil = ?", (into, pupil))
            sql.execute("DELETE FROM pupils WHERE name = ?", (pupil,))
            sql.execute("UPDATE pupils SET chosen = chosen OR ? WHERE name = ?", (was_chosen, into))
            _remember_name(sql, pupil, into)

    def delete(self, pupil: str) -> None:
        self._write("DELETE FROM pupils WHERE name = ?", self.existing(pupil))

    def existing(self, name: str) -> str:
        """The pupil who has this name now. It is an error if there is none."""
        if pupil := self._with_name(name):
            return pupil
        raise InputError(_("There is no pupil called {name}.", name=name[:MAX_NAME_CHARACTERS]))

    def _with_name(self, name: str) -> str | None:
        pupil = self.find(name)
        return pupil if pupil and (pupil == GUEST or _folded(pupil) == _folded(name)) else None

    # Matches

    def results(self, pupil: str) -> list[MatchRating]:
        """The matches that count for a pupil, oldest first."""
        query = f"SELECT {RESULT_COLUMNS} FROM results WHERE pupil = ? AND NOT removed ORDER BY began, rowid"
        with self._database.transaction() as sql:
            return [MatchRating(*row) for row in sql.execute(query, (pupil,))]

    def add_match(self, pupil: str, result: MatchRating, mistakes: Iterable[Exercise], *, is_rated: bool) -> None:
        """Each match counts once, by its fullest review, and never again once it has been removed."""
        same = "pupil = ? AND (match = ? OR fingerprint = ?)"
        match = (pupil, result.match, result.fingerprint)
        with self._database.transaction() as sql:
            known = sql.execute(f"SELECT match, began, decisions, removed FROM results WHERE {same}", match).fetchall()
            for key, began, decisions, removed in known:
                if removed or (key != result.match and decisions > result.decisions):
                    return
                result = replace(result, match=key, began=began)
            if is_rated or known:
                sql.execute(f"DELETE FROM results WHERE {same}", match)
                insert = f"INSERT INTO results (pupil, {RESULT_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
                sql.execute(insert, (pupil, *astuple(result)))
            if any(decisions == result.decisions for _key, _began, decisions, _removed in known):
                # The pupil has this match's exercises already.
                return
            insert = f"INSERT OR IGNORE INTO exercises (pupil, match, {EXERCISE_COLUMNS}) VALUES ({'?, ' * 9}?)"
            sql.executemany(insert, [(pupil, result.match, *astuple(each)) for each in mistakes])

    def remove_result(self, pupil: str, match: str) -> None:
        """Takes a match out of a pupil's progress, with its exercises."""
        with self._database.transaction() as sql:
            sql.execute("UPDATE results SET removed = 1 WHERE pupil = ? AND match = ?", (pupil, match))
            sql.execute("DELETE FROM exercises WHERE pupil = ? AND match = ?", (pupil, match))

    def restore_result(self, pupil: str, match: str, fingerprint: str) -> None:
        """Lets a removed match be added again."""
        query = "DELETE FROM results WHERE removed AND pupil = ? AND (match = ? OR fingerprint = ?)"
        self._write(query, pupil, match, fingerprint)

    def pupils_with_match(self, match: str, fingerprint: str) -> list[str]:
        query = "SELECT pupil FROM results WHERE NOT removed AND (match = ? OR fingerprint = ?) ORDER BY rowid"
        return self._column(query, match, fingerprint)

    def finished_matches(self) -> set[str]:
        return set(self._column("SELECT match FROM results WHERE is_over"))

    def matches_without_fingerprint(self) -> set[str]:
        return set(self._column("SELECT match FROM results WHERE fingerprint IS NULL"))

    def set_fingerprints(self, by_match: Mapping[str, str]) -> None:
        with self._database.transaction() as sql:
            sql.executemany("UPDATE results SET fingerprint = ?2 WHERE match = ?1", by_match.items())

    # Exercises

    def exercises(self, pupil: str) -> list[Exercise]:
        """A pupil's exercises, costliest first."""
        query = f"SELECT {EXERCISE_COLUMNS} FROM exercises WHERE pupil = ? ORDER BY loss DESC, rowid"
        with self._database.transaction() as sql:
            return [Exercise(*row) for row in sql.execute(query, (pupil,))]

    def save_exercise(self, pupil: str, exercise: Exercise) -> None:
        query = f"""INSERT INTO exercises (pupil, {EXERCISE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET streak = excluded.streak, misses = excluded.misses, due = excluded.due"""
        with self._database.transaction() as sql:
            _add(sql, pupil)
            sql.execute(query, (pupil, *astuple(exercise)))

    # Lessons

    def lessons_done(self, pupil: str) -> set[str]:
        return set(self._column("SELECT lesson FROM lessons_done WHERE pupil = ?", pupil))

    def tick_lesson(self, pupil: str, lesson: str) -> None:
        with self._database.transaction() as sql:
            _add(sql, pupil)
            sql.execute("INSERT OR IGNORE INTO lessons_done VALUES (?, ?)", (pupil, lesson))

    def own_lessons(self, given_to: str | None = None) -> dict[int, Lesson]:
        """The lessons that teachers made, by number: all of them, or those given to one pupil."""
        query = """SELECT number, lesson FROM own_lessons
            WHERE ?1 IS NULL OR number IN (SELECT lesson FROM assignments WHERE pupil = ?1) ORDER BY number"""
        with self._database.transaction() as sql:
            return {number: json.decode(lesson, type=Lesson) for number, lesson in sql.execute(query, (given_to,))}

    def add_own_lesson(self, lesson: Lesson) -> int:
        """Stores a teacher's lesson, and gives its number. The same lesson is kept only once."""
        content = json.encode(lesson)
        with self._database.transaction() as sql:
            sql.execute("INSERT OR IGNORE INTO own_lessons (lesson) VALUES (?)", (content,))
            return sql.execute("SELECT number FROM own_lessons WHERE lesson = ?", (content,)).fetchone()[0]

    def give_lesson(self, number: int, pupil: str) -> None:
        query = "INSERT OR IGNORE INTO assignments SELECT ?, number FROM own_lessons WHERE number = ?"
        with self._database.transaction() as sql:
            _add(sql, pupil)
            sql.execute(query, (pupil, number))

    def delete_own_lesson(self, number: int) -> None:
        self._write("DELETE FROM own_lessons WHERE number = ?", number)

    def _column(self, query: str, *values: object) -> list[str]:
        with self._database.transaction() as sql:
            return [value for (value,) in sql.execute(query, values)]

    def _write(self, query: str, *values: object) -> None:
        with self._database.transaction() as sql:
            sql.execute(query, values)


def _add(sql: sqlite3.Connection, pupil: str) -> None:
    sql.execute("INSERT OR IGNORE INTO pupils (name) VALUES (?)", (pupil,))


def _remember_name(sql: sqlite3.Connection, former: str, pupil: str) -> None:
    """Matches that were played under the former name still count for the pupil. The next guest is somebody else."""
    if former != GUEST:
        sql.execute("INSERT OR REPLACE INTO former_names VALUES (?, ?)", (pupil, former))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def _checked(name: str) -> str:
    if not is_name(name.strip()):
        raise InputError(_("A name is one line of 1 to {count} characters.", count=MAX_NAME_CHARACTERS))
    return name.strip()
