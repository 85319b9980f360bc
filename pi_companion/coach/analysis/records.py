"""Matches to review, from the journal or from match files."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from pi_companion.coach.decisions import Decision, decisions_in
from pi_companion.errors import InputError
from pi_companion.language.coach import no_hypergammon
from pi_companion.match.game import Game, Turn
from pi_companion.match.terms import Level, Terms
from pi_companion.rules import Fault
from pi_companion.storage.journal import StoredMatch
from pi_companion.storage.match_files.game_check import GameReport, IllegalTurn
from pi_companion.storage.match_files.mat_check import check_file
from pi_companion.value import Value

MISCOUNTS = (Fault.WRONG_DISTANCE, Fault.WRONG_DIRECTION)
"""The faults that a wrong board cannot make out of a legal play."""
FINGERPRINT_TURNS = 10


class Skipped(Value):
    """The turns of a game that come after the line on which its board was lost."""

    game: int
    line: int
    turns: int


class MatchHeader(Value):
    """What a review knows of a match, apart from its decisions."""

    key: str
    """The match's key in the journal, or a hash of a file's positions."""
    fingerprint: str
    """A hash of the first plays, which a match shares with every export of it, however early that was made."""
    began: str
    names: tuple[str, str]
    winners: tuple[int | None, ...]
    """The seat that won each game, or None for an unfinished one."""
    people: tuple[int, ...] = (0, 1)
    """The seats that the Pi did not play."""
    skipped: tuple[Skipped, ...] = ()
    is_over: bool = True
    played_here: bool = False
    had_beginner: bool = False


class MatchRecord(Value):
    """A match as the decisions of each of its games."""

    header: MatchHeader
    games: tuple[tuple[Decision, ...], ...]


def from_journal(stored: StoredMatch) -> MatchRecord:
    match, terms = stored.match, stored.match.terms
    _check_variant(terms)
    header = MatchHeader(
        stored.key,
        fingerprint(match.games),
        stored.began,
        terms.names,
        tuple(map(_winner, match.games)),
        people=(0,) if terms.pi else (0, 1),
        is_over=match.is_over,
        played_here=True,
        had_beginner=Level.BEGINNER in terms.coaching,
    )
    return MatchRecord(header, tuple(tuple(decisions_in(terms, game)) for game in match.games))


def from_file(file: Path, upload: bytes | None = None) -> MatchRecord:
    """For an upload, `file` is only its name."""
    _, reports = check_file(file, upload)
    _check_variant(reports[0].terms)
    games, skipped = [], []
    for number, report in enumerate(reports, 1):
        slip = _board_lost_at(report)
        games.append(tuple(decisions_in(report.terms, report.game, slip.turn if slip else None)))
        if slip and slip.turn < len(report.game.turns):
            skipped.append(Skipped(number, slip.line, len(report.game.turns) - slip.turn))
    header = MatchHeader(
        digest(each.state.xgid for game in games for each in game),
        fingerprint([report.game for report in reports]),
        datetime.now().astimezone().isoformat(timespec="seconds"),
        reports[0].names,
        tuple(_winner(report.game) for report in reports),
        skipped=tuple(skipped),
    )
    return MatchRecord(header, tuple(games))


def fingerprint(games: Sequence[Game]) -> str:
    turns = [turn for game in games for turn in game.turns]
    return digest(turn.play.result.id for turn in turns[:FINGERPRINT_TURNS])


def digest(words: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()


def _check_variant(terms: Terms) -> None:
    if not terms.can_be_judged:
        raise InputError(no_hypergammon())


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
