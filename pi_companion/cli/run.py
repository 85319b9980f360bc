"""`pi-companion run` referees live games."""

from pathlib import Path
from typing import Any

import click

from pi_companion.cli import options
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.tasks import named_or_file_study
from pi_companion.language import choose
from pi_companion.storage.files import home, owning
from pi_companion.storage.settings import load_settings, usual_settings_file


@click.command()
@click.option(
    "--camera",
    metavar="SOURCE",
    help="phone, browser, pi, usb, usb:N, an MJPEG or RTSP address, none, simulated or a video file. "
    "By default pi, or else usb.",
)
@options.layout
@click.option("--board", metavar="NAME", help="A board saved by calibrate, to look for first.")
@options.corners
@options.length
@options.variant
@click.option("--names", nargs=2, metavar="A B", help="The players at seats A and B.")
@click.option("--manner", type=click.Choice(["strict", "friendly", "silent"]), help="By default friendly.")
@click.option("--cube/--no-cube", default=None, help="By default there is a cube in all but single games.")
@click.option("--jacoby/--no-jacoby", default=None, help="The Jacoby rule, in a money session.")
@click.option("--beavers/--no-beavers", default=None, help="Beavers, in a money session.")
@click.option("--own-dice/--electronic-dice", default=None, help="Whose dice. By default electronic.")
@click.option("--hands-free/--no-hands-free", default=None, help="Follow real dice and turns with no button.")
@click.option(
    "--clock/--no-clock",
    default=None,
    help="A 12 s delay, and a minute in reserve for each point that is still needed.",
)
@click.option("--start", metavar="ID", help="Start a new match from a Position ID, GNU ID or XGID.")
@click.option("--score", nargs=2, type=int, metavar="A B", help="Start a new match at this score.")
@click.option("--post-crawford", is_flag=True, default=None, help="At that score, the Crawford game has been played.")
@click.option("--event", metavar="NAME", help="For the match file and the stream overlay.")
@click.option("--site", metavar="NAME", help="For the match file.")
@click.option("--round", metavar="NAME", help="For the match file and the stream overlay.")
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="By default the day of play.")
@click.option("--coaching", nargs=2, metavar="A B", help="For each seat: off, hints, beginner, improver or advanced.")
@click.option("--pi", metavar="STRENGTH", help="The Pi plays seat B: easy, casual, strong or expert.")
@click.option("--lesson", metavar="NAME", help="Start with this lesson, or a lesson's .toml file. The first is moving.")
@click.option("--new", is_flag=True, help="Start a new match, even if the last is unfinished.")
@click.option("--resume", type=click.IntRange(1, 10**12), metavar="NUMBER", help="Go on with a match that was left.")
@click.option("--record", type=options.FILE, metavar="DIR", help="Save the session there, for replay.")
@click.option("--appliance", is_flag=True, help="Run as the Pi's service, as systemd/ does.")
@options.host
@options.port
@options.language
@options.settings
@click.option("--json", "as_json", is_flag=True, help="Print one event a line. All else goes to standard error.")
def run(
    camera: str | None,
    layout: str | None,
    board: str | None,
    corners: options.Corners | None,
    lesson: str | None,
    new: bool,
    resume: int | None,
    appliance: bool,
    record: Path | None,
    host: str | None,
    port: int | None,
    language: str | None,
    settings_file: Path | None,
    as_json: bool,
    **agreed: Any,
) -> None:
    """Referee live games. Set up the opening position under the camera, and follow the lights or the page.

    An unfinished match is taken up where it stopped, on its own terms. --new leaves it, and --resume returns to it.
    """
    from pi_companion.appliance.boot_settings import usable_settings
    from pi_companion.session.live import LiveOptions, referee_live
    from pi_companion.session.session import LastMatch

    if appliance and settings_file:
        raise click.UsageError("--appliance takes its settings from the boot partition. Leave out --settings.")
    new = new or bool(agreed["start"] or agreed["score"])
    if resume and (new or lesson):
        raise click.UsageError("--resume goes on with a stored match. Leave out --new, --start, --score and --lesson.")
    occasion = {key: agreed.pop(key) for key in ("event", "site", "round", "date")}
    occasion["date"] = occasion["date"] and occasion["date"].date()
    last_match = LastMatch.RESUME
    if new:
        last_match = LastMatch.LEAVE
    elif lesson or resume:
        last_match = LastMatch.KEEP
    with owning(home(), "run"):
        stored, mistake = usable_settings() if appliance else (load_settings(settings_file), None)
        settings = stored.overridden(
            camera=camera,
            board=board,
            language=language,
            page={"host": host, "port": port},
            match=agreed | {"occasion": occasion},
        )
        choose(settings.language)
        study = named_or_file_study(lesson, ProgressStore()) if lesson else None
        given = LiveOptions(
            settings=settings,
            settings_file=settings_file or usual_settings_file(),
            layout=layout,
            corners=corners,
            record=record,
            is_appliance=appliance,
            last_match=last_match,
            resume=resume,
            as_json=as_json,
            first=[each for each in (mistake, study) if each],
        )
        referee_live(given)
