"""`pi-companion doctor` checks each part of the device."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pi_companion.cli import options
from pi_companion.errors import InputError
from pi_companion.storage.settings import load_settings

if TYPE_CHECKING:
    from pi_companion.appliance.doctor import Check


@click.command()
@click.option("--camera", metavar="SOURCE", help="pi, usb, usb:N, an MJPEG or RTSP address, simulated or a video file.")
@click.option("--wiring", is_flag=True, help="Then light each LED, and ask for each button.")
@options.settings
@options.as_json
def doctor(camera: str | None, wiring: bool, settings_file: Path | None, as_json: bool) -> None:
    """Check the camera, light, pins, display, sound, gnubg, disk and power, and name a cure for each fault.

    It exits 1 if the camera, the disk or the settings cannot be used, or if the wiring test cannot run.
    """
    from pi_companion.appliance.doctor import examine

    checks = []
    for check in chain(examine(settings_file, camera), _wiring_test(settings_file) if wiring else ()):
        checks.append(check)
        if not as_json:
            failure = ("FAIL", "red") if check.needed else ("warn", "yellow")
            verdict, colour = ("ok", "green") if check.ok else failure
            click.echo(f"{click.style(f'{verdict:4}', fg=colour)}  {check.name:8}  {check.advice}")
    if as_json:
        click.echo(json.dumps({"checks": [asdict(check) | {"needed": check.needed} for check in checks]}))
    elif not wiring:
        click.echo("To try the lights, buttons and sounds, add --wiring.")
    if any(check.needed and not check.ok for check in checks):
        sys.exit(1)


def _wiring_test(settings_file: Path | None) -> Iterator["Check"]:
    from pi_companion.appliance.doctor import Check
    from pi_companion.appliance.wiring import try_display, try_panel, try_speech
    from pi_companion.hardware.display import find_screen
    from pi_companion.hardware.gpio import real_pins
    from pi_companion.hardware.panel import Panel

    try:
        settings, factory = load_settings(settings_file), real_pins()
        if factory is None:
            raise InputError("It needs GPIO pins. Run it on the Pi.")
    except InputError as error:
        yield Check("wiring", False, f"The test cannot run. {error}")
        return
    ask = partial(click.confirm, default=None, err=True)
    with closing(Panel(settings.pins, factory, one_button=settings.buttons == 1)) as panel:
        yield from try_panel(panel, settings.pins, partial(click.echo, err=True), ask)
    if screen := find_screen():
        yield try_display(screen, ask)
    yield try_speech(settings.sound_card, ask)
