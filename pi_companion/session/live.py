"""Referees a real table until Ctrl-C."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click

from pi_companion.appliance.service import Service
from pi_companion.board.hint import BoardHint
from pi_companion.hardware.cameras import Camera, open_camera
from pi_companion.hardware.display import Display, find_screen
from pi_companion.hardware.gpio import PinsError, has_pins, real_pins
from pi_companion.hardware.panel import PINS_OUT_OF_USE, Panel, mock_pins
from pi_companion.messages.events import Statement
from pi_companion.messages.notices import DeviceNews, Notice
from pi_companion.pictures import size_of
from pi_companion.session.outputs import add_camera_health, add_page, add_panel, add_terminal
from pi_companion.session.session import LastMatch, Session
from pi_companion.session.signals import stop_on_signals
from pi_companion.session.storage import Storage
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.journal import journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import Recorder
from pi_companion.storage.saved_boards import load_board
from pi_companion.storage.settings import Pins, Settings, change_settings
from pi_companion.terminal import is_interactive
from pi_companion.terminal.invitation import invitation
from pi_companion.terminal.plain_log import PlainLog
from pi_companion.value import Value
from pi_companion.vision.board.geometry import corner_shares
from pi_companion.web.addresses import listen, listen_anywhere
from pi_companion.web.transcribed import Transcribed


class LiveOptions(Value, kw_only=True):
    """All that `pi-companion run` was given."""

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
    """To be posted once the match is resumed."""


def referee_live(options: LiveOptions) -> None:
    settings, hint, players = options.settings, _board_hint(options), None
    with ExitStack() as stack:
        if settings.camera == "simulated":
            seed = secrets.randbelow(10_000)
            players = Players(SimulatedTable(hint.layout or load_layout("classic"), seed), seed)
            camera: Camera = players.table.camera
        else:
            # A device with no keyboard starts all the same, because its camera may be plugged in later.
            camera = open_camera(settings.camera, settings.mains_hz, required=not options.is_appliance)
            stack.callback(camera.close)
        if options.corners:
            hint = BoardHint(hint.layout, corner_shares(options.corners, size_of(camera.capture())))
        listener, page_news = listen_anywhere(settings.page) if options.is_appliance else (listen(settings.page), None)
        stack.enter_context(listener)

        storage = _storage(options, simulated=players is not None)
        session = stack.enter_context(Session(camera, storage=storage, board_hint=hint))
        stop_on_signals(session.interrupt)
        session.start(settings.match, options.last_match)
        if options.resume:
            session.resume(options.resume)
        for item in [*options.first, *filter(None, [page_news])]:
            session.post(item)

        panel = _add_hardware(session, settings.pins)
        add_camera_health(session, camera)
        if options.is_appliance:
            session.add_output(service := Service(session.post, session.vision.seconds_waited))
            session.every_tick(service.beat)
        if players:
            session.add_output(players)
        save_settings = partial(change_settings, options.settings_file)
        page = add_page(session, panel, listener, settings, journal_file(), save_settings, [Transcribed()])
        click.echo(invitation(page.addresses.urls, on_network=page.addresses.on_network))

        if is_interactive():
            add_terminal(session, panel, page, players).run()
            return
        session.add_output(PlainLog(click.echo))
        if players:
            session.every_tick(partial(_move_checkers, players, session))
        session.run()


def _board_hint(options: LiveOptions) -> BoardHint:
    if options.settings.board:
        saved = load_board(options.settings.board)
        return BoardHint(load_layout(options.layout) if options.layout else saved.layout, saved.corners)
    name = options.layout or options.settings.layout
    return BoardHint(load_layout(name) if name else None)


def _storage(options: LiveOptions, *, simulated: bool) -> Storage:
    journal = JournalWriter(journal_file(), simulated=simulated)
    if options.resume:
        # A number that cannot be resumed is bad input, and is refused before anything starts.
        journal.find(options.resume)
    return Storage(journal, Recorder(options.record) if options.record else None)


def _add_hardware(session: Session, pins: Pins) -> Panel:
    """Mock pins stand in where there are no real ones. On a Pi, the players are told why."""
    try:
        factory = real_pins() or mock_pins()
    except PinsError as error:
        factory = mock_pins()
        session.post(DeviceNews(PINS_OUT_OF_USE, working=False, detail=str(error)))
    # On a computer with no pins, the I2C bus belongs to its own chips.
    if has_pins() and (screen := find_screen()):
        session.add_output(session.enter_context(closing(Display(screen))))
    return add_panel(session, pins, factory)


def _move_checkers(players: Players, session: Session) -> None:
    if not session.busy:
        players.move_checkers(session.status)
        players.set_up(session.status)
