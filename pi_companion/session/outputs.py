"""Joins the panel, the camera's health, the page, the voice and the terminal to a session, which later closes them."""

import shutil
import socket
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from pi_companion.hardware import speaker
from pi_companion.hardware.cameras import Camera, GuardedCamera
from pi_companion.hardware.cameras.health import CameraHealth
from pi_companion.hardware.panel import Panel
from pi_companion.messages import events
from pi_companion.messages.announcements import MenuItem
from pi_companion.messages.codec import Json
from pi_companion.session.session import Session
from pi_companion.simulator.players import Players
from pi_companion.storage.settings import Pins, Settings
from pi_companion.terminal.controls import Terminal
from pi_companion.terminal.invitation import address_line, invitation, pairing_invitation
from pi_companion.terminal.screen import Screen
from pi_companion.web.coach import CoachPart
from pi_companion.web.coach_position import PositionPart
from pi_companion.web.coach_pupils import PupilsPart
from pi_companion.web.history import History
from pi_companion.web.pairing import PAIRING_FILE, Pairing
from pi_companion.web.part import Part
from pi_companion.web.review import ReviewPart
from pi_companion.web.scoreboard import Scoreboard
from pi_companion.web.server import Page
from pi_companion.web.set_up import SetUp
from pi_companion.web.table import Table


def add_panel(session: Session, pins: Pins, pin_factory: Any) -> Panel:
    panel = session.enter_context(closing(Panel(pins, pin_factory, session.clock)))
    panel.on_press = session.post
    session.add_output(panel)
    session.every_tick(partial(panel.report_stuck, session.post))
    if panel.trouble:
        session.post(panel.trouble)
    return panel


def add_camera_health(session: Session, camera: Camera) -> None:
    if isinstance(camera, GuardedCamera):
        session.add_output(CameraHealth(camera, session.post))


def add_page(
    session: Session,
    panel: Panel,
    listener: socket.socket,
    settings: Settings,
    journal: Path,
    save_settings: Callable[[Json], None] | None = None,
    further_parts: Sequence[Part] = (),
) -> Page:
    """Serves the page, and adds the voice, which the page controls. The pairing token lies beside the journal."""
    voice = None
    if shutil.which(speaker.PROGRAM):
        voice = session.enter_context(closing(speaker.Speaker(settings.speech)))
        session.add_output(voice)
    parts = [
        Table(session, panel),
        *further_parts,
        CoachPart(session, session.coach),
        PupilsPart(session.coach.progress_store),
        PositionPart(session, session.coach),
        ReviewPart(session, session.coach, journal),
        History(journal, session.resume),
        SetUp(session, voice, save_settings),
        Scoreboard(session.status),
    ]
    pairing = partial(Pairing, journal.with_name(PAIRING_FILE))
    page = session.enter_context(closing(Page(parts, listener, settings.page.names, pairing, session.post)))
    session.add_output(page)
    if page.addresses.on_network:
        session.post(events.Offer((MenuItem.PAIR,)))
    return page


def add_terminal(session: Session, panel: Panel, page: Page, players: Players | None, *notes: str) -> Terminal:
    """The terminal's `run` takes the place of the session's."""
    screen, addresses = Screen(panel), page.addresses
    session.add_output(screen)
    for note in (address_line(addresses.urls), *notes):
        screen.note(note)
    on_request = pairing_invitation(page.links) if addresses.on_network else invitation(page.links, on_network=False)
    return Terminal(session, panel, screen, on_request, players)
