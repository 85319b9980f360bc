"""Keeps reviews in `reviews.sqlite`, game by game, so that no finished work is done twice."""

from pathlib import Path

from msgspec import json, structs

from pi_companion.coach.analysis.games import GameAnalysis, game_key
from pi_companion.coach.analysis.records import MatchHeader, MatchRecord
from pi_companion.coach.analysis.review import Review
from pi_companion.coach.database import Database
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.value import Value

FORMAT_VERSION = 1
TABLES = """
    CREATE TABLE reviews (
        number INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, header BLOB, counted INTEGER DEFAULT 0
    );
    CREATE TABLE games (
        review REFERENCES reviews ON DELETE CASCADE, number INTEGER, key TEXT, plies INTEGER, analysis BLOB,
        PRIMARY KEY (review, number)
    );
    CREATE INDEX games_by_key ON games (key)
"""


class ReviewSummary(Value):
    """A stored review as a list shows it."""

    number: int
    header: MatchHeader
    games_done: int


class ReviewStore:
    """The stored reviews. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / "reviews.sqlite", FORMAT_VERSION, {0: TABLES})

    def enter(self, record: MatchRecord) -> int:
        """Gives the number of this match's review. Games that have changed since they were analysed are dropped."""
        header = record.header
        with self._database.transaction() as sql:
            sql.execute("INSERT OR IGNORE INTO reviews (key) VALUES (?)", (header.key,))
            number, stored = sql.execute("SELECT number, header FROM reviews WHERE key = ?", (header.key,)).fetchone()
            if stored:
                header = structs.replace(header, began=json.decode(stored, type=MatchHeader).began)
            if stored != json.encode(header):
                sql.execute(
                    "UPDATE reviews SET header = ?, counted = 0 WHERE number = ?", (json.encode(header), number)
                )
            keys = {game: game_key(decisions) for game, decisions in enumerate(record.games, 1)}
            for game, key in sql.execute("SELECT number, key FROM games WHERE review = ?", (number,)).fetchall():
                if keys.get(game) != key:
                    sql.execute("DELETE FROM games WHERE review = ? AND number = ?", (number, game))
        return number

    def deepest(self, key: str) -> GameAnalysis | None:
        """The best analysis of a game with this key, in any review."""
        query = "SELECT analysis FROM games WHERE key = ? ORDER BY plies DESC LIMIT 1"
        with self._database.transaction() as sql:
            row = sql.execute(query, (key,)).fetchone()
            return json.decode(row[0], type=GameAnalysis) if row else None

    def save_game(self, review: int, game: int, analysis: GameAnalysis) -> None:
        row = (review, game, analysis.key, analysis.plies)
        query = "SELECT 1 FROM games WHERE review = ? AND number = ? AND key = ? AND plies IS ?"
        with self._database.transaction() as sql:
            if not sql.execute(query, row).fetchone():
                sql.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?)", (*row, json.encode(analysis)))
                sql.execute("UPDATE reviews SET counted = 0 WHERE number = ?", (review,))

    def review(self, number: int) -> Review:
        with self._database.transaction() as sql:
            row = sql.execute("SELECT header FROM reviews WHERE number = ?", (number,)).fetchone()
            if row is None:
                raise InputError(_("There is no review to show."))
            rows = sql.execute("SELECT number, analysis FROM games WHERE review = ? ORDER BY number", (number,))
            games = {game: json.decode(analysis, type=GameAnalysis) for game, analysis in rows}
            return Review(number, json.decode(row[0], type=MatchHeader), games)

    def summaries(self) -> list[ReviewSummary]:
        """Every stored review, newest first."""
        query = """SELECT number, header, (SELECT count(*) FROM games WHERE review = reviews.number)
            FROM reviews ORDER BY number DESC"""
        with self._database.transaction() as sql:
            rows = sql.execute(query)
            return [ReviewSummary(number, json.decode(header, type=MatchHeader), done) for number, header, done in rows]

    def is_counted(self, number: int) -> bool:
        """Whether the review, as it stands, has been added to its players' progress."""
        with self._database.transaction() as sql:
            return bool(sql.execute("SELECT 1 FROM reviews WHERE number = ? AND counted", (number,)).fetchone())

    def mark_counted(self, number: int) -> None:
        with self._database.transaction() as sql:
            sql.execute("UPDATE reviews SET counted = 1 WHERE number = ?", (number,))

    def delete(self, number: int) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM reviews WHERE number = ?", (number,))
