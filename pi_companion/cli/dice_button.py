"""The dice alone: a key or a button in, a roll out."""

import signal
import sys
from contextlib import closing
from pathlib import Path

import click

from pi_companion.hardware.gpio import PinsError, real_pins
from pi_companion.hardware.panel import Panel
from pi_companion.match.fair_dice import derive, new_seed
from pi_companion.messages.events import Gesture
from pi_companion.storage.settings import load_settings


def print_roll() -> None:
    first, second = derive(new_seed(), ("", ""), 1)
    click.echo(f"{first} {second}")


def serve(settings_file: Path | None) -> None:
    settings = load_settings(settings_file)
    try:
        pins = real_pins()
    except PinsError as error:
        click.echo(str(error), err=True)
        pins = None
    click.echo(f"Press Enter{' or a main button' if pins else ''} to roll, and Ctrl-C to stop.", err=True)
    if pins is None:
        _roll_for_each_line()
        return
    with closing(Panel(settings.pins, pins)) as panel:
        if panel.trouble:
            click.echo(panel.trouble.detail, err=True)
        panel.on_press = lambda press: print_roll() if press.gesture is Gesture.MAIN_TAP else None
        _roll_for_each_line()
        if not sys.stdin.isatty():
            signal.pause()


def _roll_for_each_line() -> None:
    for _ in sys.stdin.buffer:
        print_roll()
