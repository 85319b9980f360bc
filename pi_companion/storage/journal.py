"""The journal: decided facts in SQLite, durable once `write` returns."""

import json
from collections.abc import Sequence
from math import inf
from pathlib import Path
from typing import Any, TypeAlias

from pi_companion.match.facts import Fact
from pi_companion.match.match import Match
from pi_companion.messages.codec import dump_fact, load_fact
from pi_companion.messages.validation import parse_json
from pi_companion.storage import database
from pi_companion.storage.database import DamagedJournalError, JournalError, as_journal_errors
from pi_companion.storage.files import home
from pi_companion.value import Value

__all__ = ["Change", "Journal", "JournalError", "StoredMatch", "journal_file"]

MAX_PICTURE_BYTES = 50 * 1024 * 1024
MAX_MATCHES_CHECKED = 200
"""A journal with more matches is not checked at each start, because the wait would be felt."""
_HAS_A_GAME = """EXISTS (
    SELECT 1 FROM facts WHERE facts.match = key
    AND (instr(fact, '"game_began"') OR instr(fact, '"played"') OR NOT json_valid(CAST(fact AS TEXT)))
)"""
"""The SQL condition that a game began in a match. A damaged row counts, so that it cannot hide its match."""

Change: TypeAlias = tuple[str, tuple[Any, ...]]
"""A statement with its values. All but those of a picture can be made twice with no harm."""


class StoredMatch(Value):
    """A match in the journal, as far as its rows can be read."""

    number: int
    key: str
    began: str
    simulated: bool
    facts: tuple[Fact, ...]
    match: Match
    damage: str = ""
    """Why the rest of its rows cannot be read. It is empty for a match that is whole."""

    @property
    def is_unfinished(self) -> bool:
        """A money session has no end, so it is unfinished only in the middle of a game."""
        games = self.match.games
        in_a_game = bool(games) and games[-1].result is None
        return not self.match.winner and (self.match.terms.length != 0 or in_a_game)

    @property
    def can_go_on(self) -> bool:
        return bool(self.match.games) and not self.match.winner


def journal_file() -> Path:
    return home() / "journal.sqlite"


def add_match(key: str, began: str, simulated: bool) -> Change:
    return "INSERT OR IGNORE INTO matches (key, began, simulated) VALUES (?, ?, ?)", (key, began, simulated)


def add_sitting(key: str) -> Change:
    """Makes this the match that was played last."""
    return "INSERT OR REPLACE INTO sittings (match) VALUES (?)", (key,)


def add_fact(key: str, step: int, fact: Fact) -> Change:
    return "INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", (key, step, json.dumps(dump_fact(fact)))


def add_seed(digest: str, seed: str) -> Change:
    return "INSERT OR IGNORE INTO seeds VALUES (?, ?)", (digest, seed)


def add_picture(key: str, game: int, turn: int, jpeg: bytes) -> list[Change]:
    """Adds a disputed turn's picture. The oldest pictures make room for it."""
    newest_first = "SELECT number, sum(length(jpeg)) OVER (ORDER BY number DESC) AS total FROM pictures"
    return [
        ("INSERT INTO pictures (match, game, turn, jpeg) VALUES (?, ?, ?, ?)", (key, game, turn, jpeg)),
        (
            f"DELETE FROM pictures WHERE number IN (SELECT number FROM ({newest_first}) WHERE total > ?)",
            (MAX_PICTURE_BYTES,),
        ),
    ]


class Journal:
    """The stored matches. Any number of readers may have it open beside its one writer."""

    def __init__(self, file: Path, *, writable: bool = False) -> None:
        self._file = file
        with as_journal_errors(file):
            self._database, is_whole = (database.open_to_write(file), True) if writable else database.open_to_read(file)
        self.damage = "" if is_whole else f"{file}-wal is damaged, so the latest turns and matches may be missing."
        """What is known to be missing from the journal as a whole."""

    def write(self, changes: Sequence[Change]) -> None:
        """Makes all of the changes, or none."""
        with as_journal_errors(self._file), self._database:
            for change in changes:
                self._database.execute(*change)

    def check(self, *, thorough: bool) -> None:
        """Raises `DamagedJournalError` for a damaged structure. Only a thorough check reads pictures or a long file."""
        parts = ["1"]
        if not thorough:
            is_short = len(self._rows("SELECT 1 FROM matches LIMIT ?", MAX_MATCHES_CHECKED + 1)) <= MAX_MATCHES_CHECKED
            parts = ["matches", "sittings", "facts", "seeds"] if is_short else []
        if any(self._rows(f"PRAGMA integrity_check({part})") != [("ok",)] for part in parts):
            raise database.damaged(self._file, "it fails SQLite's integrity check")

    def numbers(self, limit: int = -1, before: float = inf) -> list[int]:
        """The numbers of the matches in which a game began, newest first."""
        query = f"SELECT number FROM matches WHERE number < ? AND {_HAS_A_GAME} ORDER BY number DESC LIMIT ?"
        return [number for (number,) in self._rows(query, before, limit)]

    def last_played(self) -> int | None:
        """The number of the match that was begun or taken up last, among those in which a game began."""
        return self._last_played(_HAS_A_GAME)

    def latest(self, *, simulated: bool) -> StoredMatch | None:
        """The match that was last on a real table, or on a simulated one."""
        number = self._last_played("simulated = ?", simulated)
        return self.match(number) if number else None

    def match(self, number: int) -> StoredMatch:
        """The whole match. A damaged one is an error."""
        stored = self.readable_part(number)
        if stored.damage:
            raise JournalError(f"{stored.damage} pi-companion matches export {number} gives what can be read.")
        return stored

    def readable_part(self, number: int) -> StoredMatch:
        """The match up to its first damaged row."""
        rows = self._rows("SELECT key, began, simulated FROM matches WHERE number = ?", number)
        if not rows:
            raise JournalError(f"There is no match {number}. See pi-companion matches list.")
        key, began, simulated = rows[0]
        fact_rows, later_cause = self._fact_rows(key)
        facts, match, cause = _fold(fact_rows)
        cause = cause or later_cause
        damage = cause and f"Match {number} in {self._file} is damaged from step {len(facts)} on: {cause}"
        return StoredMatch(number, key, began, bool(simulated), tuple(facts), match, damage)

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

    def _last_played(self, condition: str, *values: object) -> int | None:
        """Matches from format 1 have no sitting until they are taken up, and are older than all that have one."""
        sittings = "sittings CROSS JOIN matches ON sittings.match = key"
        for tables, order in ((sittings, "sittings.number"), ("matches", "number")):
            query = f"SELECT matches.number FROM {tables} WHERE {condition} ORDER BY {order} DESC LIMIT 1"
            if rows := self._rows(query, *values):
                return int(rows[0][0])
        return None

    def _fact_rows(self, key: str) -> tuple[list[tuple[int, bytes]], str]:
        """The rows up to any damaged page, and what is wrong after them."""
        rows: list[tuple[int, bytes]] = []
        query = "SELECT step, CAST(ifnull(fact, '') AS BLOB) FROM facts WHERE match = ? ORDER BY step"
        try:
            with as_journal_errors(self._file):
                rows.extend(self._database.execute(query, (key,)))
        except DamagedJournalError:
            return rows, "A page of the file cannot be read."
        return rows, "" if rows else "Its rows are missing."

    def _rows(self, query: str, *values: object) -> list[Any]:
        with as_journal_errors(self._file):
            return self._database.execute(query, values).fetchall()


def _fold(rows: Sequence[tuple[int, bytes]]) -> tuple[list[Fact], Match, str]:
    """The facts before the first bad row, the match that they make, and what is wrong with that row."""
    facts: list[Fact] = []
    match = Match(closed=True)
    for step, text in rows:
        if step != len(facts):
            return facts, match, "A row is missing."
        try:
            match = match.after(fact := load_fact(parse_json(text)))
        except (IndexError, AssertionError):
            return facts, match, "Its facts are in an impossible order."
        except ValueError as error:
            return facts, match, str(error)
        facts.append(fact)
    return facts, match, ""
