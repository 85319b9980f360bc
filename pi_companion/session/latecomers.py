"""The parts of a live table that are slow to load: the page, the voice, the display and the terminal."""

import socket
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pi_companion.hardware.display import Display, find_screen
from pi_companion.hardware.panel import Panel
from pi_companion.session.serving import invitation, serve, terminal_for
from pi_companion.session.session import App
from pi_companion.storage.journal import journal_file
from pi_companion.storage.settings import Settings, change_settings
from pi_companion.terminal import is_interactive
from pi_companion.web.transcribed import Transcribed

if TYPE_CHECKING:
    from pi_companion.simulator.players import Players


def join(
    stack: ExitStack,
    app: App,
    panel: Panel,
    listener: socket.socket,
    settings: Settings,
    settings_file: Path,
    players: "Players | None",
    *,
    has_pins: bool,
) -> Callable[[], None]:
    """Adds them to the app's outputs. What comes back runs the table."""
    keep = partial(change_settings, settings_file)
    page = serve(stack, app, panel, listener, settings, journal_file(), keep, [Transcribed()])
    click.echo(invitation(page))
    # On a computer with no pins, the I2C bus belongs to its own chips.
    if has_pins and (screen := find_screen()):
        app.outputs.append(stack.enter_context(closing(Display(screen))))
    if is_interactive():
        return terminal_for(app, panel, page, players).run
    if players:
        app.chores.append(partial(_move, players, app))
    return app.run


def _move(players: "Players", app: App) -> None:
    if not app.busy:
        players.move_checkers(app.status)
        players.set_up(app.status)
