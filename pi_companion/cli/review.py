"""`pi-companion review` rates the play of a match."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click

from pi_companion.cli import options
from pi_companion.cli.stored import chosen, open_journal
from pi_companion.coach.analysis.records import MatchRecord, from_file, from_journal
from pi_companion.coach.analysis.reports import review_fields
from pi_companion.coach.analysis.review import Review
from pi_companion.coach.analysis.review_store import ReviewStore
from pi_companion.coach.analysis.reviewer import Reviewer, analysed_games, can_count
from pi_companion.coach.engines import Engines
from pi_companion.coach.gnubg import FULL_PLIES, MAX_PLIES
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.reports import progress_fields
from pi_companion.errors import InputError
from pi_companion.language.coach import cube_figures
from pi_companion.language.phrases import roll
from pi_companion.language.phrasing import IN_WORDS, WRITTEN
from pi_companion.messages.advice import CubeEquities
from pi_companion.storage.files import home
from pi_companion.storage.journal import journal_file

GRAPH_ROWS = 5
GRAPH_COLUMNS = 70


@click.command()
@click.argument("match", required=False)
@click.option("--game", type=click.IntRange(1), metavar="N", help="Only that game of the match.")
@click.option("--mistakes", is_flag=True, help="Show every mistake, not only the three costliest.")
@click.option("--turns", is_flag=True, help="List every turn.")
@click.option(
    "--plies", type=click.IntRange(0, MAX_PLIES), default=FULL_PLIES, show_default=True, help="GNU Backgammon's depth."
)
@click.option("--pupil", metavar="NAME", help="Add this player's part in the match to their progress.")
@click.option("--progress", is_flag=True, help="Instead, show each pupil's rating in the matches reviewed so far.")
@options.as_json
def review(
    match: str | None,
    game: int | None,
    mistakes: bool,
    turns: bool,
    plies: int,
    pupil: str | None,
    progress: bool,
    as_json: bool,
) -> None:
    """Performance ratings, winning chances, luck and mistakes.

    MATCH is a .mat or .sgf file or a stored match's number, and by default the latest. Ctrl-C stops it, and the games
    that were finished are kept.
    """
    if progress:
        if match or game:
            raise InputError("--progress covers all reviewed matches. Leave out the match and the game.")
        found = progress_fields(ProgressStore())
        click.echo(json.dumps(found) if as_json else "\n".join(_progress_lines(found)))
        return
    record = _record(match)
    if game and game > len(record.games):
        raise InputError(f"There is no game {game}. That match ends with game {len(record.games)}.")
    reviewed = _review(record, game, plies, _player(record, pupil) if pupil else None)
    if as_json:
        click.echo(json.dumps(review_fields(reviewed)))
        return
    in_words = record.header.had_beginner
    found = review_fields(reviewed, IN_WORDS if in_words else WRITTEN)
    click.echo("\n".join(_lines(found, every_mistake=mistakes, every_turn=turns, in_words=in_words)))


def _record(match: str | None) -> MatchRecord:
    if match is not None and not (match.isascii() and match.isdigit() and 0 < int(match[:13]) < 10**12):
        return from_file(Path(match))
    with open_journal() as journal:
        return from_journal(chosen(journal, int(match) if match else None))


def _player(record: MatchRecord, pupil: str) -> str:
    """The name as the match has it, in whichever capitals it was typed."""
    names = record.header.names
    if pupil in names:
        return pupil
    if found := next((name for name in names if name.casefold() == pupil.casefold()), None):
        return found
    raise InputError(f"{pupil!r:.40} did not play. The players are {' and '.join(names)}.")


def _review(record: MatchRecord, game: int | None, plies: int, pupil: str | None) -> Review:
    """A store that cannot be used is reported, and the review is still given."""
    with closing(Engines()) as engines, _progress_bar(record) as report:
        reviewer = Reviewer(engines, ReviewStore(home()), ProgressStore(), journal_file())
        try:
            found = reviewer.review(record, report, game, plies)
        except InputError as error:
            click.echo(f"This review is not stored. {error}", err=True)
            return Review(0, record.header, dict(analysed_games(engines, record, report, game, plies)))
    try:
        reviewer.count_for_players(found)
        if pupil and not can_count(found):
            raise InputError("Only a whole review by GNU Backgammon does.")
        if pupil:
            seat = record.header.names.index(pupil)
            reviewer.count_for(found, seat, reviewer.progress.add_player(pupil), restore=True)
    except InputError as error:
        click.echo(f"This review does not count towards progress. {error}", err=True)
    return found


@contextmanager
def _progress_bar(record: MatchRecord) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape("Reviewing {} against {}".format(*record.header.names)))
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _lines(found: dict[str, Any], *, every_mistake: bool, every_turn: bool, in_words: bool) -> Iterator[str]:
    for game in found["games"]:
        if len(game["chances"]) > 1:
            yield f"Game {game['game']}: {found['players'][0]['name']}'s chance of winning, turn by turn"
            yield from _graph(game["chances"], 1, "{:.0%}")
            yield from map(_turn_line, game["turns"] if every_turn else [])
            yield ""
    yield from (f"{each['why']}\n" for each in found["skipped"])
    yield from map(_player_line, found["players"])
    mistakes = [turn for game in found["games"] for turn in game["turns"] if turn["severity"]]
    for mistake in mistakes if every_mistake else found["costliest"]:
        yield ""
        yield from _mistake_lines(mistake, with_alternatives=not in_words)
    yield ""
    if not every_mistake and len(mistakes) > len(found["costliest"]):
        yield f"Add --mistakes for all {len(mistakes)} mistakes, or --turns for every turn."
    if found["plies"] is None:
        yield "Judged by the built-in engine."
        yield "Only GNU Backgammon can point out mistakes. Install it with: sudo apt install gnubg"
    else:
        yield f"Judged by GNU Backgammon at {found['plies']}-ply. eXtreme Gammon would give somewhat different ratings."
        yield "PR is 500 times the equity lost for each decision that was neither forced nor obvious."
        yield "Lower is better: an expert's PR is under 5 and a beginner's over 20. One short game can give far more."


def _player_line(player: dict[str, Any]) -> str:
    luck = f"luck {player['luck']:+.2f}"
    if not player["pr_decisions"]:
        return f"{player['name']}: {luck}"
    parts = (("checker play", player["checker"]), ("cube", player["cube"]))
    split = ", ".join(f"{name} {part['pr']:.1f}" for name, part in parts if part["pr_decisions"])
    return f"{player['name']}: PR {player['pr']:.1f} over {player['pr_decisions']} decisions ({split}), {luck}"


def _turn_line(turn: dict[str, Any]) -> str:
    dice = "{}-{}".format(*sorted(turn["dice"], reverse=True)) if turn["dice"] else ""
    made = "(not judged)" if turn["made"] is None else turn["made"] or "(no move)"
    better = f"  Better by {turn['loss']:.3f}: {turn['best']}" if turn["loss"] else ""
    return f"{turn['turn']:5}. {dice:3} {turn['name']}: {made}{better}"


def _mistake_lines(mistake: dict[str, Any], *, with_alternatives: bool) -> Iterator[str]:
    from pi_companion.board.layout import BAR_PLACE
    from pi_companion.board.orientation import Orientation
    from pi_companion.terminal.diagram import diagram

    state, orientation = MatchState.from_id(mistake["xgid"]), Orientation()
    if state.dice:
        decision = f"to play {roll(state.dice)}"
    elif state.doubled:
        decision = "to take or pass"
    else:
        decision = "on roll"
    yield f"Game {mistake['game']}, turn {mistake['turn']}: {mistake['name']} (O) {decision}. {mistake['situation']}"
    counts = orientation.counts(state.position.turned if state.doubled else state.position).tolist()
    yield diagram(counts, [orientation.places()[0].index(place) + 1 for place in range(BAR_PLACE)]).plain
    yield f"Chosen: {mistake['made']}. Better by {mistake['loss']:.3f}: {mistake['best']}. {mistake['why']}"
    if with_alternatives:
        for each in mistake["alternatives"]:
            yield f"  {each['equity']:+.3f}  wins {each['wins']:4.0%}  {each['play']}"
        if mistake["equities"]:
            yield cube_figures(CubeEquities(**mistake["equities"]))
    yield mistake["xgid"]


def _progress_lines(found: dict[str, Any]) -> Iterator[str]:
    for player in found["players"]:
        if ratings := [match["pr"] for match in player["matches"]]:
            yield f"{player['name']}'s PR since {player['matches'][0]['began'][:10]}, and now {ratings[-1]:.1f}"
            yield from _graph(ratings, max(*ratings, 1), "{:.0f}")
        yield f"Exercises waiting on the page for {player['name']}: {len(player['exercises'])}\n"
    if not found["players"]:
        yield "No match counts for a pupil yet. Run pi-companion review, and for a file add --pupil NAME."


def _graph(values: Sequence[float], top: float, label: str) -> Iterator[str]:
    steps = GRAPH_ROWS - 1
    columns = min(len(values), GRAPH_COLUMNS)
    shown = [values[column * (len(values) - 1) // max(1, columns - 1)] for column in range(columns)]
    for row in range(steps, -1, -1):
        marks = "".join("*" if round(value / top * steps) == row else " " for value in shown)
        yield f"{label.format(top * row / steps):>5} |{marks}".rstrip()
