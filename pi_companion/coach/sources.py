"""Matches to review, from the journal or from .mat files."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pi_companion.coach.decisions import Decision, decisions_in
from pi_companion.match.game import Game, Turn
from pi_companion.rules import Fault
from pi_companion.storage.journal import StoredMatch
from pi_companion.storage.match_files.mat_check import GameReport, IllegalTurn, check_file

MISCOUNTS = (Fault.WRONG_DISTANCE, Fault.WRONG_DIRECTION)
"""The faults that a wrong board cannot make out of a legal play."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """The turns of a game that come after the line on which its board was lost."""

    game: int
    line: int
    turns: int


@dataclass(frozen=True, slots=True)
class MatchRecord:
    """The decisions of a match, game by game. `winners` has a seat for each game that was finished."""

    key: str
    began: str
    names: tuple[str, str]
    games: tuple[tuple[Decision, ...], ...]
    winners: tuple[int | None, ...]
    people: tuple[int, ...] = (0, 1)
    """The players who are not the Pi."""
    skipped: tuple[Skipped, ...] = ()
    is_over: bool = True


def from_journal(stored: StoredMatch) -> MatchRecord:
    match = stored.match
    games = tuple(tuple(decisions_in(match.terms, game)) for game in match.games)
    people = (0,) if match.terms.pi else (0, 1)
    winners = tuple(map(_winner, match.games))
    return MatchRecord(stored.key, stored.began, match.terms.names, games, winners, people, is_over=match.is_over)


def from_mat(file: Path, upload: bytes | None = None) -> MatchRecord:
    _, reports = check_file(file, upload)
    games, skipped = [], []
    for number, report in enumerate(reports, 1):
        slip = _board_lost_at(report)
        games.append(tuple(decisions_in(report.terms, report.game, slip.turn if slip else None)))
        if slip and slip.turn < len(report.game.turns):
            skipped.append(Skipped(number, slip.line, len(report.game.turns) - slip.turn))
    key = hashlib.sha256(" ".join(each.state.xgid for game in games for each in game).encode()).hexdigest()
    began = datetime.now().astimezone().isoformat(timespec="seconds")
    winners = tuple(_winner(report.game) for report in reports)
    return MatchRecord(key, began, reports[0].names, tuple(games), winners, skipped=tuple(skipped))


def _winner(game: Game) -> int | None:
    return game.seat(game.result.winner).number if game.result else None


def _board_lost_at(report: GameReport) -> IllegalTurn | None:
    """A mistyped play and an illegal one that stood look alike. Only after the first does the game stop making sense.

    That may show many turns later, so no board is trusted from the game's first illegal play on.
    """
    turns, illegal = report.game.turns, report.illegal_plays
    is_lost = any(not _can_be_made(each, turns[each.turn - 1]) for each in illegal) or any(
        each.violation.fault not in MISCOUNTS for each in illegal[1:]
    )
    return illegal[0] if is_lost else None


def _can_be_made(written: IllegalTurn, turn: Turn) -> bool:
    """Whether a play moves checkers that are there, to points that they need not share."""
    if written.violation.fault is Fault.WRONG_DISTANCE:
        try:
            turn.position.play(written.play)
        except ValueError:
            return False
    return not turn.play.result.shared_points
