"""`pi-companion transcribe`"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pi_companion.cli import options
from pi_companion.errors import InputError
from pi_companion.rules import Variant
from pi_companion.rules.scoring import MAX_LENGTH

if TYPE_CHECKING:
    from pi_companion.match.game import Game
    from pi_companion.storage.transcripts import Doubt, Transcript


@click.command()
@click.argument("videos", type=options.FILE, nargs=-1, required=True, metavar="VIDEO...")
@click.option("--output", "-o", type=options.FILE, metavar="FILE.mat", help="By default, beside the first video.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.option("--names", nargs=2, default=("Light", "Dark"), metavar="LIGHT DARK", help="The players, in game 1.")
@click.option("--length", type=click.IntRange(0, MAX_LENGTH), metavar="N", help="Points to win. By default money.")
@click.option("--start", metavar="ID", help="The Position ID, GNU ID or XGID that the first video starts from.")
@options.variant
@options.layout
@options.as_json
def transcribe(
    videos: tuple[Path, ...],
    output: Path | None,
    force: bool,
    names: tuple[str, str],
    length: int | None,
    start: str | None,
    variant: str | None,
    layout: str | None,
    as_json: bool,
) -> None:
    """Write the match in VIDEO as a .mat file, and list what is in doubt.

    The camera must see the whole board. Give a match that is in several files in their order.
    """
    from rich.console import Console
    from rich.progress import Progress

    from pi_companion.board.hint import BoardHint
    from pi_companion.cli.stored import write_new
    from pi_companion.match.terms import Terms
    from pi_companion.messages.validation import check
    from pi_companion.session.transcribe import Transcription
    from pi_companion.storage.layouts import load_layout

    given = {"names": names, "length": length or 0, "start": start, "variant": variant or Variant.BACKGAMMON}
    terms = check(given | {"own_dice": True}, Terms).as_started()
    if length is not None and length != terms.length:
        raise InputError(f"--length is {length}, and the ID says {terms.length}. Leave out --length.")
    transcription = Transcription(videos, terms, BoardHint(load_layout(layout) if layout else None))
    output, console = output or videos[0].with_suffix(".mat"), Console(stderr=True)
    _check_output(output, videos, force=force)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Transcribing", total=transcription.length or None)
        number, transcript = transcription.run(output, lambda seconds: progress.update(task, completed=seconds))
    write_new(output, transcript.mat, overwrite=force)
    for file in transcription.damaged:
        name = click.format_filename(file.name)
        click.echo(f"{name} is cut off or damaged. The turns that it holds were read.", err=True)
    report = _report(number, transcript) | {"damaged": bool(transcription.damaged)}
    click.echo(json.dumps(report) if as_json else "\n".join(_lines(number, transcript)))


def _check_output(output: Path, videos: tuple[Path, ...], *, force: bool) -> None:
    """Before the long work, and not after it."""
    if output.is_dir() or not output.parent.is_dir() or output.resolve() in [video.resolve() for video in videos]:
        raise InputError(f"Cannot write {output}. Name a new file in a folder that exists.")
    if output.exists() and not force:
        raise InputError(f"{output} exists already. Choose another name, or add --force.")


def _report(number: int, transcript: "Transcript") -> dict[str, Any]:
    from pi_companion.cli.game_report import game_fields
    from pi_companion.storage.transcripts import folder

    match = transcript.match
    doubts = [
        {"kind": doubt.kind, "game": doubt.game, "turn": doubt.turn, "seconds": round(doubt.scene.seconds, 1)}
        | {"pictures": [str(folder(number) / name) for name in doubt.scene.pictures]}
        | {"cut_short": doubt.scene.cut_short}
        for doubt in transcript.doubts
    ]
    games = [game_fields(match, index) for index in range(len(match.games))]
    return {
        "transcript": number,
        "output": transcript.output,
        "length": match.terms.length,
        "score": match.scores()[-1],
        "games": games,
        "doubts": doubts,
    }


def _lines(number: int, transcript: "Transcript") -> Iterator[str]:
    from pi_companion.language.phrases import counted
    from pi_companion.language.watching import clock_time
    from pi_companion.storage.transcripts import folder

    match, doubts = transcript.match, transcript.doubts
    turns = sum(len(game.turns) for game in match.games)
    yield f"Wrote {counted(len(match.games), 'game')} of {counted(turns, 'turn')} to {transcript.output}."
    yield (
        "Score: "
        + ", ".join(f"{name} {points}" for name, points in zip(match.terms.names, match.scores()[-1], strict=True))
        + "."
    )
    if match.terms.length and match.winner is None and match.games[-1].result:
        yield f"Nobody has reached {match.terms.length}. If the match was played out, a double or a game went unseen."
    for doubt in doubts:
        what = _what(doubt, transcript, match.games[doubt.game - 1])
        yield f"{clock_time(doubt.scene.seconds)}  game {doubt.game} {what}"
        yield from (f"         {folder(number) / picture}" for picture in doubt.scene.pictures)
    yield "Settle these on the page: pi-companion settle" if doubts else "Nothing is in doubt."


def _what(doubt: "Doubt", transcript: "Transcript", game: "Game") -> str:
    from pi_companion.language.phrases import roll
    from pi_companion.language.turns import marks
    from pi_companion.storage import transcripts

    transcribed, names = transcript.games[doubt.game - 1], transcript.terms.names
    match None if doubt.entry is None else transcribed.entries[doubt.entry]:
        case transcripts.TranscribedTurn() if doubt.turn:
            turn = game.turns[doubt.turn - 1]
            played = f"{names[game.seat(turn.player).number]} {roll(turn.rolls[0])} {str(turn.play) or 'no move'}"
            notes = marks(turn) + (["the video ends in this turn"] if doubt.scene.cut_short else [])
            return f"turn {doubt.turn}: {played} [{', '.join(notes)}]"
        case transcripts.TranscribedCube(word):
            return f"before turn {doubt.turn}: a {word} [doubtful]"
        case transcripts.TranscribedPosition(_, position):
            return f"before turn {doubt.turn}: turns were not seen, and play goes on from {position}"
        case transcripts.TranscribedImproperDouble(player, fault):
            return f"before turn {doubt.turn}: {names[game.seat(player).number]} may not double [{fault}]"
    if doubt.scene.odd_score:
        return "ends at a score that does not fit the match's length: was a double missed?"
    if doubt.kind is transcripts.DoubtKind.UNREAD:
        return "could not be followed here"
    if game.result is None:
        return "stops before its end"
    level = ("a single game", "a gammon", "a backgammon")[game.result.level - 1]
    return f"was given up, perhaps as {level} for {names[game.seat(game.result.winner).number]}"
