"""`pi-companion replay` referees a recorded session."""

import json
from contextlib import closing
from pathlib import Path

import click

from pi_companion.cli import options
from pi_companion.errors import InputError

MAX_LINE_BYTES = 1024 * 1024


@click.command()
@click.argument("file", type=options.FILE)
def replay(file: Path) -> None:
    """Referee a recorded session: one JSON event a line in FILE, or in standard input for -.

    FILE may also be a report that the page saved, whose name ends in .zip.
    """
    if file.suffix.lower() != ".zip":
        _replay(file)
        return
    from pi_companion.storage.recording import EVENTS_FILE
    from pi_companion.storage.reports import in_folder, load_report

    with in_folder(load_report(file).files) as folder:
        _replay(folder / EVENTS_FILE)


def _replay(file: Path) -> None:
    from pi_companion.session.replay import Replay

    try:
        stream = click.open_file(str(file), "rb")
    except OSError as error:
        raise InputError(f"Cannot open {file}: {error.strerror}. Check the path.") from None
    with stream, closing(Replay(file.parent)) as recording:
        while line := stream.readline(MAX_LINE_BYTES + 1):
            if len(line) > MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(MAX_LINE_BYTES)
                click.echo(
                    json.dumps({"error": f"The line is over {MAX_LINE_BYTES // 2**20} MB. Put one event on each line."})
                )
            elif b"\0" in line and file != Path("-"):
                raise InputError(f"{file} is not UTF-8 text. Give a file with one JSON event a line.")
            elif line.strip(b"\xef\xbb\xbf \t\r\n"):
                click.echo(json.dumps(recording.answer(line)))
