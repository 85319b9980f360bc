"""Referees a real table until Ctrl-C.

The buttons, the lights and the camera come first. The page, the voice and the display take as long again to load, so
they do that while the game is already being refereed, and are then told what they missed.
"""

import gc
import secrets
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pi_companion.appliance.service import Service
from pi_companion.board.hint import BoardHint
from pi_companion.hardware.cameras import Camera, GuardedCamera
from pi_companion.hardware.gpio import PinsError, has_pins, real_pins
from pi_companion.hardware.panel import PINS_OUT_OF_USE, mock_pins
from pi_companion.messages.events import Statement
from pi_companion.messages.notices import DeviceNews, Notice
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.pictures import size_of
from pi_companion.session.assembly import assemble
from pi_companion.session.dice_source import Dealer
from pi_companion.session.session import App, LastMatch
from pi_companion.session.signals import stop_gently
from pi_companion.storage.journal import journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import Recorder
from pi_companion.storage.saved_boards import load_board
from pi_companion.storage.settings import Settings
from pi_companion.terminal import is_interactive
from pi_companion.terminal.plain_log import PlainLog
from pi_companion.value import Value
from pi_companion.vision.board.geometry import corner_shares
from pi_companion.web.addresses import listen, listen_anywhere

if TYPE_CHECKING:
    from pi_companion.simulator.players import Players

HEAD_START_SECONDS = 2.0
"""For the first look at the board. Without one in view, the page is needed to aim the camera."""
LOADING_TICK_SECONDS = 0.01


class Plan(Value):
    settings: Settings
    settings_file: Path
    layout: str | None
    """From the command line, so it also wins over a saved board's."""
    corners: list[tuple[float, float]] | None
    record: Path | None
    is_appliance: bool
    last_match: LastMatch
    resume: int | None
    """The number of a stored match to go on with."""
    first: Sequence[Statement | Notice]
    """To be posted once the match is taken up."""


class _Minutes(list[tuple[list[Message], Status]]):
    """An output that keeps what it hears for those that come late."""

    def show(self, messages: list[Message], status: Status) -> None:
        self.append((messages, status))


def run_table(stack: ExitStack, plan: Plan, camera: Camera | None) -> None:
    """Given None for a camera, scripted hands play on a simulated table."""
    settings, hint, players = plan.settings, _hint(plan), None
    pins, pins_news = _pins()
    if camera is None:
        players = _players(hint)
        camera = players.table.camera
    elif isinstance(camera, GuardedCamera) and not plan.is_appliance:
        camera.require()
    if plan.corners:
        hint = BoardHint(hint.layout, corner_shares(plan.corners, size_of(camera.capture())))
    listener, page_news = listen_anywhere(settings.page) if plan.is_appliance else (listen(settings.page), None)
    stack.enter_context(listener)
    journal_writer = JournalWriter(journal_file(), simulated=players is not None)
    if plan.resume:
        journal_writer.find(plan.resume)
    recorder = Recorder(plan.record) if plan.record else None
    app, panel = assemble(stack, camera, settings.pins, pins, Dealer(journal_writer.seeds), journal_writer, recorder)
    stop_gently(app.interrupt)
    app.board_hint, minutes = hint, _Minutes()
    app.outputs.append(minutes)
    if not is_interactive():
        app.outputs.append(PlainLog(click.echo))
    if players:
        app.outputs.append(players)
    app.start(settings.match, plan.last_match)
    if plan.resume:
        app.take_up(plan.resume)
    if plan.is_appliance:
        app.outputs.append(service := Service(app.post, app.vision_waited))
        app.chores.append(service.beat)
    for item in [*plan.first, *filter(None, [pins_news, panel.trouble, page_news])]:
        app.post(item)
    _play_while_loading(app, "pi_companion.session.latecomers")

    from pi_companion.session.latecomers import join

    app.outputs.remove(minutes)
    early = len(app.outputs)
    run = join(stack, app, panel, listener, settings, plan.settings_file, players, has_pins=has_pins())
    for messages, status in minutes:
        app.tell(app.outputs[early:], messages, status)
    # What is loaded by now lasts as long as the program, and searching it for garbage would hold up a press.
    # The `run` command switched the search off for the loading.
    gc.freeze()
    gc.enable()
    run()


def _play_while_loading(app: App, module: str) -> None:
    deadline = time.monotonic() + HEAD_START_SECONDS
    while app.busy and time.monotonic() < deadline:
        app.step(LOADING_TICK_SECONDS)
        app.tick()
    with ThreadPoolExecutor(1, "loading") as loader:
        loading = loader.submit(import_module, module)
        while not loading.done():
            app.tick()
            app.step(LOADING_TICK_SECONDS)


def _pins() -> tuple[Any, DeviceNews | None]:
    """Mock pins stand in where there are no real ones. On a Pi, the players are told why."""
    try:
        return real_pins() or mock_pins(), None
    except PinsError as error:
        return mock_pins(), DeviceNews(PINS_OUT_OF_USE, working=False, detail=str(error))


def _hint(plan: Plan) -> BoardHint:
    saved = load_board(plan.settings.board) if plan.settings.board else None
    if saved:
        return BoardHint(load_layout(plan.layout) if plan.layout else saved.layout, saved.corners)
    return BoardHint(load_layout(name) if (name := plan.layout or plan.settings.layout) else None)


def _players(hint: BoardHint) -> "Players":
    from pi_companion.simulator.players import Players
    from pi_companion.simulator.table import SimulatedTable

    seed = secrets.randbelow(10_000)
    return Players(SimulatedTable(hint.layout or load_layout("classic"), seed), seed)
