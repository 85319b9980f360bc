"""Puts a live table together and keeps it going until Ctrl-C: a real one for `run`, and a simulated one for `demo`."""

import secrets
import signal
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from rich.console import Console

from pi_companion.app import App
from pi_companion.appliance import parts
from pi_companion.appliance.service import Service
from pi_companion.cli.options import Corners
from pi_companion.cli.tables.scripted import seeded_dealer
from pi_companion.cli.tables.serving import address_line, invitation, serve
from pi_companion.cli.terminal.controls import Terminal, is_interactive
from pi_companion.cli.terminal.screen import PlainLog, Screen
from pi_companion.fair_dice import Dealer
from pi_companion.hardware.cameras import open_camera
from pi_companion.hardware.panel import Panel, mock_pins, real_pins
from pi_companion.layout import Layout, load_layout
from pi_companion.lookout import BoardHint
from pi_companion.notices import Notice
from pi_companion.records.journal import journal_file
from pi_companion.records.recording import Recorder
from pi_companion.records.scribe import Scribe
from pi_companion.referee.events import Statement
from pi_companion.referee.match import Match
from pi_companion.saved_boards import load_board
from pi_companion.settings import Settings, change_settings
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.simulator.visitor import Visitor
from pi_companion.vision.geometry import checked_corners
from pi_companion.web.demo import Demo
from pi_companion.web.server import Page
from pi_companion.web.transcribed import Transcribed

TICK_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    settings_file: Path
    layout: str | None
    """From the command line, so it also wins over a saved board's."""
    corners: Corners | None
    record: Path | None
    is_appliance: bool
    first: Sequence[Statement | Notice]
    """To be posted once the match is taken up."""


def referee(plan: Plan, *, resume: bool) -> None:
    settings, hint, seed = plan.settings, _hint(plan), secrets.randbelow(10_000)
    table = SimulatedTable(hint.layout or load_layout("classic"), seed) if settings.camera == "simulated" else None
    players = Players(table, seed) if table else None
    with _until_stopped() as stack:
        camera = (
            table.camera if table else open_camera(settings.camera, settings.mains_hz, required=not plan.is_appliance)
        )
        stack.callback(camera.close)
        if plan.corners:
            picture = camera.capture()
            hint = BoardHint(hint.layout, (checked_corners(plan.corners, picture) / picture.shape[1::-1]).tolist())
        pins = real_pins()
        panel = stack.enter_context(closing(Panel(settings.pins, pins or mock_pins())))
        scribe = Scribe(journal_file(), simulated=table is not None)
        recorder = Recorder(plan.record) if plan.record else None
        app = stack.enter_context(closing(App(camera, [panel], Dealer(scribe.seeds), scribe=scribe, recorder=recorder)))
        panel.on_press, app.hint = app.post, hint
        keep = partial(change_settings, plan.settings_file)
        page = serve(stack, app, panel, settings, journal_file(), keep, [Transcribed()])
        click.echo(invitation(page))
        app.start(settings.match, resume=resume)
        service = Service(app.post) if plan.is_appliance else None
        app.outlets += filter(None, [players, service, *parts.outlets(camera, app.post, stack, has_pins=bool(pins))])
        for item in plan.first:
            app.post(item)
        if is_interactive():
            terminal = _terminal(app, panel, page)
            if table and players:
                terminal.simulate(table, players, autoplay=False)
            terminal.run()
        else:
            _unattended(app, players, service)


def demonstrate(layout: Layout, seed: int, settings: Settings, *, in_terminal: bool) -> Match:
    with _until_stopped() as stack:
        journal = Path(stack.enter_context(TemporaryDirectory()), "journal.sqlite")
        panel, visitor = stack.enter_context(closing(Panel(settings.pins, mock_pins()))), Visitor(layout, seed)
        app = App(visitor, [panel], seeded_dealer(seed), scribe=Scribe(journal, simulated=True))
        stack.callback(app.close)
        panel.on_press, app.hint = app.post, BoardHint(layout)
        page = serve(stack, app, panel, settings, journal, further_parts=[] if in_terminal else [Demo(app, visitor)])
        click.echo(f"{invitation(page)}\nSimulated table, seed {seed}. Ctrl-C ends it.")
        app.start(settings.match)
        with suppress(KeyboardInterrupt):
            if in_terminal:
                app.outlets.append(players := Players(visitor.table, seed))
                terminal = _terminal(
                    app, panel, page, f"Seed {seed}. It plays by itself until you press a button's key."
                )
                terminal.simulate(visitor.table, players, autoplay=True)
                terminal.run()
            else:
                if is_interactive():
                    click.launch(page.code_link)
                _unattended(app)
        return app.status.match


def _until_stopped() -> ExitStack:
    # Stopping the service must switch the LEDs and the buzzer off, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return ExitStack()


def _hint(plan: Plan) -> BoardHint:
    saved = load_board(plan.settings.board) if plan.settings.board else None
    if saved:
        return BoardHint(load_layout(plan.layout) if plan.layout else saved.layout, saved.corners)
    return BoardHint(load_layout(name) if (name := plan.layout or plan.settings.layout) else None)


def _terminal(app: App, panel: Panel, page: Page, *notes: str) -> Terminal:
    app.outlets.append(screen := Screen(panel))
    for note in (address_line(page), *notes):
        screen.note(note)
    return Terminal(app, panel, screen, invitation(page))


def _unattended(app: App, players: Players | None = None, service: Service | None = None) -> None:
    app.outlets.append(PlainLog(Console()))
    while True:
        app.tick()
        app.step(TICK_SECONDS)
        if service:
            service.beat()
        if players and not app.busy:
            players.move_checkers(app.status)
            players.set_up(app.status)
