"""The `pi-companion` command: flags and printing, with one small module for each subcommand.

Whatever loads NumPy, OpenCV or the web server is imported inside the command that needs it. So `--help` is quick,
`check` never loads OpenCV, and `main` can set up those libraries before they load.
"""

import os
import sys

import click

from pi_companion.cli import (
    calibrate,
    check,
    club,
    demo,
    dice,
    doctor,
    hint,
    matches,
    pair,
    pupils,
    read,
    replay,
    review,
    run,
    settle,
    transcribe,
)
from pi_companion.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


@click.group(
    commands=[
        demo.demo,
        run.run,
        pair.pair,
        read.read,
        calibrate.calibrate,
        doctor.doctor,
        replay.replay,
        transcribe.transcribe,
        settle.settle,
        check.check,
        matches.matches,
        dice.dice,
        hint.hint,
        review.review,
        pupils.pupils,
        club.club,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="pi-companion")
def commands() -> None:
    """A referee for backgammon played on a real board. Start with `pi-companion demo`."""


def main() -> None:
    # The matrices here are tiny, and a BLAS thread pool only makes them wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # OpenCV would print its own complaints about a camera beside ours. It reads this once, as it loads.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    try:
        sys.exit(commands.main(prog_name="pi-companion", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        _complain(f"{error.format_message()} See {context.command_path if context else 'pi-companion'} --help.")
    except InputError as error:
        _complain(str(error))
    except click.Abort:
        sys.exit(INTERRUPTED)
    sys.exit(BAD_INPUT)


def _complain(message: str) -> None:
    click.echo(" ".join(message.split()), err=True)
