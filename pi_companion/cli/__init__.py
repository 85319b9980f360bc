"""The `pi-companion` command: flags and printing, with one small module for each subcommand.

Whatever loads OpenCV or the web server is imported inside the command that needs it, so `--help` and `check` are quick.
"""

import os
import sys

import click

from pi_companion.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


def main() -> None:
    # The matrices here are tiny, and a BLAS thread pool only makes them wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # OpenCV would print its own complaints about a camera beside ours. It reads this once, as it loads.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    # Both settings must be made before any command's module loads those libraries.
    from pi_companion.cli.commands import commands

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
