"""Referees a real table until Ctrl-C."""

import secrets
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from pi_companion.appliance.check_up import CheckUp
from pi_companion.appliance.doctor import Check, examine_running
from pi_companion.appliance.service import Service
from pi_companion.board.hint import BoardHint
from pi_companion.club.board_link import BoardLink
from pi_companion.club.outbox import OUTBOX_FILE
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import Camera, is_browser, is_phone, open_camera
from pi_companion.hardware.cameras.browser import BrowserCamera
from pi_companion.hardware.display import Display, find_screen
from pi_companion.hardware.gpio import PinsError, has_pins, real_pins
from pi_companion.hardware.panel import PINS_OUT_OF_USE, Panel, mock_pins
from pi_companion.language import one_button
from pi_companion.messages.events import Statement
from pi_companion.messages.notices import DeviceNews, Notice
from pi_companion.pictures import size_of
from pi_companion.session.device import LiveDevice, RestartError
from pi_companion.session.outputs import add_camera_health, add_page, add_panel, add_terminal
from pi_companion.session.recent_turns import RecentTurns
from pi_companion.session.reporting import make_report
from pi_companion.session.script_output import JsonLines
from pi_companion.session.session import LastMatch, Session
from pi_companion.session.stopping import stop_on_signals
from pi_companion.session.storage import Storage
from pi_companion.session.transcription_process import TranscriptionProcess
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.broker_address import BrokerAddress
from pi_companion.storage.files import home
from pi_companion.storage.journal import journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import Recorder
from pi_companion.storage.saved_boards import load_board
from pi_companion.storage.settings import Settings
from pi_companion.terminal import is_interactive
from pi_companion.terminal.invitation import invitation, logged_invitation
from pi_companion.terminal.plain_log import PlainLog
from pi_companion.value import Value
from pi_companion.vision.board.geometry import corner_shares
from pi_companion.web.club.link import ClubLink
from pi_companion.web.device.device import DevicePart
from pi_companion.web.device.fault_report import FaultReports
from pi_companion.web.device.sender import Sender
from pi_companion.web.part import Part
from pi_companion.web.server.addresses import listen, listen_anywhere, listen_securely
from pi_companion.web.server.proof import CodeWatcher
from pi_companion.web.server.server import Page, SecureListener
from pi_companion.web.transcribed import Transcribed


class LiveOptions(Value, kw_only=True):
    """All that `pi-companion run` was given."""

    settings: Settings
    settings_file: Path
    layout: str | None
    """The layout that the command line names. It also wins over a saved board's."""
    corners: list[tuple[float, float]] | None
    record: Path | None
    is_appliance: bool
    last_match: LastMatch
    resume: int | None
    """The number of a stored match to go on with."""
    first: Sequence[Statement | Notice]
    """What is to be posted once the match is resumed."""
    as_json: bool = False
    """Whether standard output is for a script's events alone."""
    is_restart: bool = False


def referee_live(options: LiveOptions) -> None:
    """When the page changes the camera, the pins or the sound card, a new session takes over on the same port."""
    settings = options.settings
    device = LiveDevice(settings, options.settings_file, is_recording=options.record is not None)
    listener, page_news = listen_anywhere(settings.page) if options.is_appliance else (listen(settings.page), None)
    options = replace(options, first=[*options.first, *filter(None, [page_news])])
    with listener, closing(Transcribed(TranscriptionProcess)) as videos:
        while True:
            with suppress(RestartError):
                _referee(options, device, listener, videos)
                return
            taking_over = {"corners": None, "resume": None, "first": (), "is_restart": True}
            options = replace(options, settings=device.settings, last_match=LastMatch.RESUME, **taking_over)


def _referee(options: LiveOptions, device: LiveDevice, listener: socket.socket, videos: Transcribed) -> None:
    settings, hint, players = options.settings, _board_hint(options), None
    one_button.choose(settings.buttons == 1)
    with ExitStack() as stack:
        if settings.camera == "simulated":
            seed = secrets.randbelow(10_000)
            players = Players(SimulatedTable(hint.layout or load_layout("classic"), seed), seed)
            camera: Camera = players.table.camera
        else:
            camera = stack.enter_context(closing(_open_camera(options)))
        device.camera = camera
        if options.corners:
            hint = BoardHint(hint.layout, corner_shares(options.corners, size_of(camera.capture())))

        storage = _storage(options, recent := RecentTurns(), simulated=players is not None)
        session = stack.enter_context(Session(camera, storage=storage, board_hint=hint, outputs=[recent]))
        stop_on_signals(session.interrupt)
        session.every_tick(device.restart_if_changed)
        session.start(settings.match, options.last_match)
        if options.resume:
            session.resume(options.resume)
        for item in options.first:
            session.post(item)

        has_screen = _add_display(session)
        panel = add_panel(session, settings.pins, _pin_factory(session), one_button=settings.buttons == 1)
        add_camera_health(session, camera)
        if options.is_appliance:
            session.add_output(service := Service(session.post, session.vision.seconds_waited))
            session.every_tick(service.beat)
        if players:
            session.add_output(players)
        if options.as_json:
            session.add_output(session.enter_context(closing(JsonLines(sys.stdout.fileno(), session.interrupt))))
        echo = partial(click.echo, err=options.as_json)
        page = _add_page(session, device, camera, panel, recent, listener, videos, has_screen=has_screen)
        awaits_browser = isinstance(camera, BrowserCamera)
        if not options.is_restart:
            urls, on_network = page.addresses.urls, page.addresses.on_network
            is_for_camera = awaits_browser and not on_network
            echo(logged_invitation(urls) if is_for_camera else invitation(urls, on_network=on_network))

        if is_interactive() and not options.as_json:
            if awaits_browser and not options.is_restart and not page.addresses.on_network:
                click.launch(f"{page.addresses.urls[0]}#/camera")
            add_terminal(session, panel, page, players).run(inviting=is_phone(settings.camera))
            return
        session.add_output(PlainLog(echo))
        if players:
            session.every_tick(partial(_move_checkers, players, session))
        session.run()


def _open_camera(options: LiveOptions) -> Camera:
    """A device with no keyboard starts without its camera, and so does one whose camera was chosen on the page."""
    settings = options.settings
    if options.corners and is_browser(settings.camera):
        raise InputError("A browser's camera has no picture yet for --corners. Drag the corners on the page.")
    return open_camera(settings.camera, settings.mains_hz, required=not (options.is_appliance or options.is_restart))


def _add_page(
    session: Session,
    device: LiveDevice,
    camera: Camera,
    panel: Panel,
    recent: RecentTurns,
    listener: socket.socket,
    videos: Transcribed,
    *,
    has_screen: bool,
) -> Page:
    """Adds the page, with the parts that only a live table has."""
    settings, capture = device.settings, partial(session.vision.call, camera.capture)

    def doctor() -> Iterator[Check]:
        return examine_running(settings, session.board_hint.layout, capture, panel, has_screen=has_screen)

    parts: list[Part] = [
        videos,
        DevicePart(device, session.enter_context(closing(CheckUp(settings, panel, doctor)))),
        FaultReports(lambda: make_report(recent.steps, session.board_hint, capture)),
        ClubLink(_add_board_link(session, settings), device.save),
    ]
    if isinstance(camera, BrowserCamera):
        parts.append(Sender(session, camera, is_phone=is_phone(settings.camera)))
    secure = None
    if is_phone(settings.camera):
        # Cryptography takes memory that is not needed with any other camera.
        from pi_companion.web.server.certificate import CERTIFICATE_FILE, own_certificate

        certificate = own_certificate(home() / CERTIFICATE_FILE)
        secure = SecureListener(listen_securely(settings.page, listener.getsockname()[1]), certificate)
    # The server closes the socket that it is given, and this one has to outlast it.
    own_listener, watcher = listener.dup(), CodeWatcher(capture)
    return add_page(session, panel, own_listener, settings, journal_file(), device.save, parts, secure, watcher)


def _add_board_link(session: Session, settings: Settings) -> BoardLink:
    link = session.enter_context(closing(BoardLink(home() / OUTBOX_FILE, session.post, session.status)))
    session.add_output(link)
    if settings.broker:
        link.connect(BrokerAddress.parse(settings.broker))
    return link


def _board_hint(options: LiveOptions) -> BoardHint:
    if options.settings.board:
        saved = load_board(options.settings.board)
        return BoardHint(load_layout(options.layout) if options.layout else saved.layout, saved.corners)
    name = options.layout or options.settings.layout
    return BoardHint(load_layout(name) if name else None)


def _storage(options: LiveOptions, recent: RecentTurns, *, simulated: bool) -> Storage:
    journal = JournalWriter(journal_file(), simulated=simulated)
    if options.resume:
        # A number that cannot be resumed is bad input, and is refused before anything starts.
        journal.find(options.resume)
    return Storage(journal, Recorder(options.record) if options.record else None, recent)


def _pin_factory(session: Session) -> Any:
    """Mock pins stand in where there are no real ones. On a Pi, the players are told why."""
    try:
        return real_pins() or mock_pins()
    except PinsError as error:
        session.post(DeviceNews(PINS_OUT_OF_USE, working=False, detail=str(error)))
        return mock_pins()


def _add_display(session: Session) -> bool:
    """Adds the display if there is one, and says whether there is. With no pins, the I2C bus is the computer's own."""
    if screen := has_pins() and find_screen():
        session.add_output(session.enter_context(closing(Display(screen))))
    return bool(screen)


def _move_checkers(players: Players, session: Session) -> None:
    if not session.busy:
        players.move_checkers(session.status)
        players.set_up(session.status)
