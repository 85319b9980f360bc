"""`pi-companion review`"""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pi_companion.cli import options
from pi_companion.errors import InputError

if TYPE_CHECKING:
    from pi_companion.coach.sources import MatchRecord

GRAPH_ROWS = 5
GRAPH_COLUMNS = 70


@click.command()
@click.argument("match", required=False)
@click.option("--game", type=click.IntRange(1), metavar="N", help="Only that game of the match.")
@click.option("--progress", is_flag=True, help="Instead, show each player's error rate in the matches reviewed so far.")
@options.as_json
def review(match: str | None, game: int | None, progress: bool, as_json: bool) -> None:
    """Winning chances, error rate, luck and the costliest decisions.

    MATCH is a .mat file or a stored match's number, and by default the latest. Ctrl-C cancels.
    """
    from pi_companion.coach.progress_store import ProgressStore
    from pi_companion.coach.reports import progress_fields

    if progress and (match or game):
        raise InputError("--progress covers all reviewed matches. Leave out the match and the game.")
    found = progress_fields(ProgressStore()) if progress else _review(_record(match), game)
    click.echo(json.dumps(found) if as_json else "\n".join(_progress_lines(found) if progress else _lines(found)))


def _record(match: str | None) -> "MatchRecord":
    from pi_companion.cli.stored import chosen, open_journal
    from pi_companion.coach.sources import from_journal, from_mat

    if match is not None and not (match.isascii() and match.isdigit() and 0 < int(match[:13]) < 10**12):
        return from_mat(Path(match))
    with open_journal() as journal:
        return from_journal(chosen(journal, int(match) if match else None))


def _review(record: "MatchRecord", game: int | None) -> dict[str, Any]:
    from rich.console import Console
    from rich.progress import Progress

    from pi_companion.coach import review
    from pi_companion.coach.engines import Engines
    from pi_companion.coach.progress_store import ProgressStore
    from pi_companion.coach.reports import review_fields

    if game and game > len(record.games):
        raise InputError(f"There is no game {game}. That match ends with game {len(record.games)}.")
    with closing(Engines()) as engines, Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reviewing")

        def report(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)

        found = review.review(engines, record, game, report)
    try:
        review.remember(found, ProgressStore())
    except InputError as error:
        click.echo(f"This review does not count towards progress. {error}", err=True)
    return review_fields(found)


def _lines(found: dict[str, Any]) -> Iterator[str]:
    from pi_companion.language.coach import engine_name
    from pi_companion.messages.advice import Engine

    for game in (game for game in found["games"] if len(game["chances"]) > 1):
        yield f"Game {game['game']}: {found['players'][0]['name']}'s chance of winning, turn by turn"
        yield from (*_graph(game["chances"], 1, "{:.0%}"), "")
    yield from (f"{each['why']}\n" for each in found["skipped"])
    for player in found["players"]:
        rate = f"error rate {player['error_rate']} over {player['decisions']} decisions, "
        yield f"{player['name']}: {rate if player['decisions'] else ''}luck {player['luck']:+.2f}"
    for mistake in found["costliest"]:
        yield from ("", *_mistake_lines(mistake))
    yield f"\nJudged by {engine_name(found['engine'])}."
    if found["engine"] is Engine.BUILT_IN:
        yield "Only GNU Backgammon can point out mistakes. Install it with: sudo apt install gnubg"
    else:
        yield "The error rate is in thousandths of a point lost for each decision. Luck is in points."
        yield "Lower is better: an expert's is under 8 and a beginner's over 25. One short game can give far more."


def _mistake_lines(mistake: dict[str, Any]) -> Iterator[str]:
    from pi_companion.board.layout import BAR_PLACE
    from pi_companion.board.orientation import Orientation
    from pi_companion.coach.match_state import MatchState
    from pi_companion.language.phrases import roll
    from pi_companion.terminal.diagram import diagram

    state, lie = MatchState.from_id(mistake["xgid"]), Orientation()
    decision = f"to play {roll(state.dice)}" if state.dice else "to take or pass" if state.doubled else "on roll"
    yield f"Game {mistake['game']}, turn {mistake['turn']}: {mistake['name']} (O) {decision}"
    counts = lie.counts(state.position.turned if state.doubled else state.position).tolist()
    yield diagram(counts, [lie.places()[0].index(place) + 1 for place in range(BAR_PLACE)]).plain
    yield f"Chosen: {mistake['made']}. Better by {mistake['loss']:.3f}: {mistake['best']}. {mistake['why']}"
    yield mistake["xgid"]


def _progress_lines(found: dict[str, Any]) -> Iterator[str]:
    for player in found["players"]:
        if rates := [match["error_rate"] for match in player["matches"]]:
            yield f"{player['name']}'s error rate since {player['matches'][0]['began'][:10]}, and now {rates[-1]}"
            yield from _graph(rates, max(*rates, 1), "{:.0f}")
        yield f"Exercises waiting on the page for {player['name']}: {len(player['exercises'])}\n"
    if not found["players"]:
        yield "No match has been reviewed with GNU Backgammon yet. Run pi-companion review."


def _graph(values: Sequence[float], top: float, label: str) -> Iterator[str]:
    steps = GRAPH_ROWS - 1
    columns = min(len(values), GRAPH_COLUMNS)
    shown = [values[column * (len(values) - 1) // max(1, columns - 1)] for column in range(columns)]
    for row in range(steps, -1, -1):
        marks = "".join("*" if round(value / top * steps) == row else " " for value in shown)
        yield f"{label.format(top * row / steps):>5} |{marks}".rstrip()
