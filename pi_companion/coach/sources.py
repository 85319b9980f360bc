"""Matches to review, from the journal or from .mat files."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pi_companion.advice import CubeChoice
from pi_companion.coach.decisions import Decision, decisions_in
from pi_companion.coach.spot import Spot
from pi_companion.errors import InputError
from pi_companion.records.journal import StoredMatch
from pi_companion.records.mat_check import GameReport, check_match
from pi_companion.records.mat_reader import MatFile, MatGame, load_mat
from pi_companion.rules.scoring import MAX_CUBE, MAX_LENGTH, Cube

CHOICES = {"double": CubeChoice.DOUBLE, "take": CubeChoice.TAKE, "drop": CubeChoice.PASS}


@dataclass(frozen=True, slots=True)
class Record:
    """`key` tells one match from another. `winners` has a seat or column for each game that was finished."""

    key: str
    began: str
    names: tuple[str, str]
    games: tuple[tuple[Decision, ...], ...]
    winners: tuple[int | None, ...]
    people: tuple[int, ...] = (0, 1)
    """The players who are not the Pi."""


def from_journal(stored: StoredMatch) -> Record:
    match = stored.match
    games = tuple(tuple(decisions_in(match, index)) for index in range(len(match.games)))
    winners = tuple(game.seat(game.result.winner).number if game.result else None for game in match.games)
    return Record(stored.key, stored.began, match.terms.names, games, winners, (0,) if match.terms.pi else (0, 1))


def from_mat(file: Path, called: str | None = None) -> Record:
    try:
        mat = load_mat(file)
        reports = check_match(mat)
    except InputError as error:
        raise InputError(f"{called or file} {error}") from None
    first, second = ("".join(filter(str.isprintable, name)) for name in reports[0].names)
    # Some programs change the players' columns from game to game.
    swaps = [report.names != reports[0].names and report.names[::-1] == reports[0].names for report in reports]
    games = tuple(
        tuple(replace(each, player=each.player ^ swap) for each in _decisions(mat, game, report))
        for game, report, swap in zip(mat.games, reports, swaps, strict=True)
    )
    winners = tuple(
        None if each.winner is None else each.winner ^ swap for each, swap in zip(reports, swaps, strict=True)
    )
    key = hashlib.sha256(" ".join(each.spot.xgid for game in games for each in game).encode()).hexdigest()
    return Record(key, datetime.now().astimezone().isoformat(timespec="seconds"), (first, second), games, winners)


def _decisions(mat: MatFile, game: MatGame, report: GameReport) -> Iterator[Decision]:
    length = mat.length if mat.length and max(game.score) < mat.length <= MAX_LENGTH else 0
    for step in report.steps:
        if step.kind not in (*CHOICES, "roll") or step.board.points_lost or step.board.turned.points_lost:
            continue
        answering = step.kind in ("take", "drop")
        mover = step.player ^ answering
        spot = Spot(
            step.board.turned if mover else step.board,
            step.dice,
            Cube(min(step.cube.value, MAX_CUBE), None if step.cube.owner is None else step.cube.owner ^ mover),
            answering,
            (game.score[mover], game.score[1 - mover]) if length else (0, 0),
            length,
            step.crawford and bool(length),
            mat.jacoby and not length,
            has_cube=mat.has_cube,
        )
        if spot.position.shared_points:
            continue
        plays = spot.position.allowed_plays(step.dice) if step.dice else []
        made = CHOICES.get(step.kind) or next((play for play in plays if play.result == step.result), None)
        yield Decision(step.player, spot, made)
