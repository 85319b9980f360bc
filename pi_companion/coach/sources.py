"""Matches to review, from the journal or from .mat files."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from pi_companion.advice import CubeChoice
from pi_companion.coach.decisions import Decision, decisions_in
from pi_companion.coach.spot import Spot
from pi_companion.records.journal import StoredMatch
from pi_companion.records.mat_check import GameReport, IllegalTurn, Step, check_file
from pi_companion.records.mat_reader import MatFile, MatGame
from pi_companion.rules import Fault
from pi_companion.rules.scoring import MAX_CUBE, MAX_LENGTH, Cube

CHOICES = {"double": CubeChoice.DOUBLE, "take": CubeChoice.TAKE, "drop": CubeChoice.PASS}
MISCOUNTS = (Fault.WRONG_DISTANCE, Fault.WRONG_DIRECTION)
"""The faults that a wrong board cannot make out of a legal play."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """The turns of a game that come after the line on which its board was lost."""

    game: int
    line: int
    turns: int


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
    skipped: tuple[Skipped, ...] = ()
    is_over: bool = True


def from_journal(stored: StoredMatch) -> Record:
    match = stored.match
    games = tuple(tuple(decisions_in(match, index)) for index in range(len(match.games)))
    winners = tuple(game.seat(game.result.winner).number if game.result else None for game in match.games)
    people = (0,) if match.terms.pi else (0, 1)
    return Record(stored.key, stored.began, match.terms.names, games, winners, people, is_over=match.is_over)


def from_mat(file: Path, upload: bytes | None = None) -> Record:
    mat, reports = check_file(file, upload)
    first, second = ("".join(filter(str.isprintable, name)) for name in reports[0].names)
    # Some programs change the players' columns from game to game.
    swaps = [report.names != reports[0].names and report.names[::-1] == reports[0].names for report in reports]
    games, skipped = [], []
    for number, (game, report, swap) in enumerate(zip(mat.games, reports, swaps, strict=True), 1):
        steps, rolls = report.steps, [index for index, step in enumerate(report.steps) if step.kind == "roll"]
        if slip := _board_lost_at(report):
            steps = steps[: rolls[slip.turn - 1] + 1]
            skipped.append(Skipped(number, slip.line, len(rolls) - slip.turn))
        games.append(tuple(replace(each, player=each.player ^ swap) for each in _decisions(mat, game, steps)))
    winners = tuple(
        None if each.winner is None else each.winner ^ swap for each, swap in zip(reports, swaps, strict=True)
    )
    key = hashlib.sha256(" ".join(each.spot.xgid for game in games for each in game).encode()).hexdigest()
    began = datetime.now().astimezone().isoformat(timespec="seconds")
    return Record(key, began, (first, second), tuple(games), winners, skipped=tuple(s for s in skipped if s.turns))


def _board_lost_at(report: GameReport) -> IllegalTurn | None:
    """A mistyped play and an illegal one that stood look alike. Only after the first does the game stop making sense.

    That may show many turns later, so no board is trusted from the game's first illegal play on.
    """
    rolls, illegal = [step for step in report.steps if step.kind == "roll"], report.illegal_plays
    is_lost = any(not _can_be_made(each, rolls[each.turn - 1]) for each in illegal) or any(
        each.violation.fault not in MISCOUNTS for each in illegal[1:]
    )
    return illegal[0] if is_lost else None


def _can_be_made(turn: IllegalTurn, step: Step) -> bool:
    """Whether it moves checkers that are there, to points that they need not share."""
    assert step.result
    if turn.violation.fault is Fault.WRONG_DISTANCE:
        try:
            (step.board.turned if step.player else step.board).play(turn.play)
        except ValueError:
            return False
    return not step.result.shared_points


def _decisions(mat: MatFile, game: MatGame, steps: list[Step]) -> Iterator[Decision]:
    length = mat.length if mat.length and max(game.score) < mat.length <= MAX_LENGTH else 0
    for step in steps:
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
