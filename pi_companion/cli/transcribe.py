"""`pi-companion transcribe`"""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pi_companion.cli import options
from pi_companion.errors import InputError

if TYPE_CHECKING:
    from pi_companion.storage.transcripts import Transcript


@click.command()
@click.argument("video", type=options.FILE)
@click.option("--output", "-o", type=options.FILE, metavar="FILE.mat", help="By default, beside the video.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.option("--names", nargs=2, default=("Light", "Dark"), metavar="LIGHT DARK", help="The players.")
@options.layout
@options.as_json
def transcribe(
    video: Path, output: Path | None, force: bool, names: tuple[str, str], layout: str | None, as_json: bool
) -> None:
    """Write the games in VIDEO as a .mat file, and list the turns that are in doubt.

    The camera must stay still, and see the whole board from the opening position on.
    """
    from rich.console import Console
    from rich.progress import Progress

    from pi_companion.board.hint import BoardHint
    from pi_companion.cli.stored import write_new
    from pi_companion.match.terms import Terms
    from pi_companion.messages.validation import check
    from pi_companion.session.transcribe import Transcription
    from pi_companion.session.video_playback import VideoPlayback
    from pi_companion.storage import transcripts
    from pi_companion.storage.layouts import load_layout

    check({"names": names}, Terms)
    hint = BoardHint(load_layout(layout) if layout else None)
    with closing(VideoPlayback(video)) as playback:
        output = output or video.with_suffix(".mat")
        _check_output(output, video, force=force)
        number, console = transcripts.reserve(), Console(stderr=True)
        try:
            with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
                task = progress.add_task("Transcribing", total=playback.length or None)
                transcription = Transcription(playback, hint, transcripts.folder(number))
                games = transcription.run(lambda: progress.update(task, completed=playback.seconds))
        except BaseException:
            shutil.rmtree(transcripts.folder(number))
            raise
    shown_name, shown_output = click.format_filename(video.name), click.format_filename(output.resolve())
    transcript = transcripts.Transcript(video=shown_name, output=shown_output, names=names, games=games)
    transcripts.save(number, transcript)
    write_new(output, transcript.mat, overwrite=force)
    if playback.is_damaged:
        click.echo(f"{shown_name} is cut off or damaged. The turns that it holds were read.", err=True)
    report = _report(number, transcript) | {"damaged": playback.is_damaged}
    click.echo(json.dumps(report) if as_json else "\n".join(_lines(report, transcript)))


def _check_output(output: Path, video: Path, *, force: bool) -> None:
    """Before the long work, and not after it."""
    if output.is_dir() or not output.parent.is_dir() or output.resolve() == video.resolve():
        raise InputError(f"Cannot write {output}. Name a new file in a folder that exists.")
    if output.exists() and not force:
        raise InputError(f"{output} exists already. Choose another name, or add --force.")


def _report(number: int, transcript: "Transcript") -> dict[str, Any]:
    from pi_companion.cli.game_report import game_fields
    from pi_companion.storage.transcripts import folder

    match = transcript.match
    doubts = [
        {"game": doubt.game, "turn": doubt.turn, "seconds": round(doubt.scene.seconds, 1)}
        | {"pictures": [str(folder(number) / name) for name in doubt.scene.pictures]}
        | {"cut_short": doubt.scene.cut_short}
        for doubt in transcript.doubts
    ]
    games = [game_fields(match, index) for index in range(len(match.games))]
    return {"transcript": number, "output": transcript.output, "games": games, "doubts": doubts}


def _lines(report: dict[str, Any], transcript: "Transcript") -> Iterator[str]:
    from pi_companion.language.phrases import counted, roll
    from pi_companion.language.turns import marks
    from pi_companion.language.watching import clock_time

    games = transcript.match.games
    turns = sum(len(game.turns) for game in games)
    yield f"Wrote {counted(len(games), 'game')} of {counted(turns, 'turn')} to {report['output']}."
    for doubt in report["doubts"]:
        what = "stops before its end"
        if doubt["turn"]:
            turn = games[doubt["game"] - 1].turns[doubt["turn"] - 1]
            played = f"{transcript.name(turn.player)} {roll(turn.rolls[0])} {str(turn.play) or 'no move'}"
            notes = marks(turn) + ["the video ends in this turn"] * doubt["cut_short"]
            what = f"turn {doubt['turn']}: {played} [{', '.join(notes)}]"
        yield f"{clock_time(doubt['seconds'])}  game {doubt['game']} {what}"
        yield from (f"         {picture}" for picture in doubt["pictures"])
    yield "Settle these on the page: pi-companion settle" if report["doubts"] else "Nothing is in doubt."
