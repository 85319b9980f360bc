"""What every table with buttons is made of. It is all that the referee needs in order to be ready."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from pi_companion.hardware.cameras import Camera, GuardedCamera
from pi_companion.hardware.cameras.health import CameraHealth
from pi_companion.hardware.panel import Panel
from pi_companion.messages.announcements import GameWon
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.session.dice_source import Dealer
from pi_companion.session.heap import give_back_free_pages
from pi_companion.session.session import App
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.recording import Recorder
from pi_companion.storage.settings import Pins


class _Sweeper:
    """An output that tidies the heap after each game, when nobody waits for a verdict."""

    def show(self, messages: list[Message], status: Status) -> None:
        if any(isinstance(each, GameWon) for each in messages):
            give_back_free_pages()


def assemble(
    stack: ExitStack,
    camera: Camera,
    pins: Pins,
    pin_factory: Any,
    dealer: Dealer,
    journal_writer: JournalWriter | None = None,
    recorder: Recorder | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> tuple[App, Panel]:
    panel = stack.enter_context(closing(Panel(pins, pin_factory, clock)))
    app = stack.enter_context(closing(App(camera, [panel, _Sweeper()], dealer, clock, journal_writer, recorder)))
    panel.on_press = app.post
    app.chores.append(partial(panel.report_stuck, app.post))
    if isinstance(camera, GuardedCamera):
        app.outputs.append(CameraHealth(camera, app.post))
    return app, panel
