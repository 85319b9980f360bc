"""The list of subcommands."""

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
