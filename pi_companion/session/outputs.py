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
from pi_companion.hardware.cameras.browser import BrowserCamera
from pi_companion.hardware.cameras.health import CameraHealth
from pi_companion.hardware.panel import Panel
from pi_companion.hardware.sound_cards import on_card
from pi_companion.messages import events
from pi_companion.messages.announcements import MenuItem
from pi_companion.session.session import Session
from pi_companion.simulator.players import Players
from pi_companion.storage.settings import Pins, Settings
from pi_companion.terminal.controls import Terminal
from pi_companion.terminal.invitation import address_line, camera_invitation, invitation, pairing_invitation
from pi_companion.terminal.screen import Screen
from pi_companion.value import Json
from pi_companion.web.club.corrections import Corrections
from pi_companion.web.club.overlay import Overlay
from pi_companion.web.coach.coach import CoachPart
from pi_companion.web.coach.position import PositionPart
from pi_companion.web.coach.pupils import PupilsPart
from pi_companion.web.coach.review import ReviewPart
from pi_companion.web.part import Part
from pi_companion.web.server.pairing import PAIRING_FILE, Pairing
from pi_companion.web.server.proof import CodeWatcher
from pi_companion.web.server.server import Page, SecureListener
from pi_companion.web.table.history import History
from pi_companion.web.table.scoreboard import Scoreboard
from pi_companion.web.table.set_up import SetUp
from pi_companion.web.table.table import Table
from pi_companion.web.table.voice import Voice


def add_panel(session: Session, pins: Pins, pin_factory: Any, *, one_button: bool = False) -> Panel:
    panel = session.enter_context(closing(Panel(pins, pin_factory, session.clock, one_button=one_button)))
    panel.on_press = session.post
    session.add_output(panel)
    session.every_tick(partial(panel.report_stuck, session.post))
    if panel.trouble:
        session.post(panel.trouble)
    return panel


def add_camera_health(session: Session, camera: Camera) -> None:
    if isinstance(camera, GuardedCamera | BrowserCamera):
        session.add_output(CameraHealth(camera, session.post))
    if isinstance(camera, BrowserCamera):
        session.every_tick(camera.check)


def add_page(
    session: Session,
    panel: Panel,
    listener: socket.socket,
    settings: Settings,
    journal: Path,
    save_settings: Callable[[Json], None] | None = None,
    further_parts: Sequence[Part] = (),
    secure: SecureListener | None = None,
    watcher: CodeWatcher | None = None,
) -> Page:
    """Serves the page, and adds the voice, which the page controls. The pairing token lies beside the journal."""
    voice = None
    if shutil.which(speaker.PROGRAM):
        command = on_card(settings.sound_card, speaker.PROGRAM)
        voice = session.enter_context(closing(speaker.Speaker(settings.speech, command)))
        session.add_output(voice)
    parts = [
        Table(session, panel, is_simulated=settings.camera == "simulated"),
        *further_parts,
        CoachPart(session, session.coach),
        PupilsPart(session.coach.progress_store),
        PositionPart(session, session.coach),
        ReviewPart(session, session.coach, journal),
        History(journal, session.resume),
        SetUp(session, save_settings),
        Voice(settings.speech, voice, save_settings),
        Scoreboard(session.status, session.board_hint.layout),
        Overlay(session.status, session.coach.engines, settings.page.overlay_key),
        Corrections(session),
    ]
    pairing = partial(Pairing, journal.with_name(PAIRING_FILE))
    page = Page(parts, listener, settings.page.names, pairing, session.post, secure=secure, watcher=watcher)
    session.add_output(session.enter_context(closing(page)))
    if page.pairing.admits_phones:
        session.post(events.Offer((MenuItem.PAIR,)))
    return page


def add_terminal(session: Session, panel: Panel, page: Page, players: Players | None, *notes: str) -> Terminal:
    """The terminal's `run` takes the place of the session's."""
    screen, addresses = Screen(panel), page.addresses
    session.add_output(screen)
    for note in (address_line(addresses.urls), *notes):
        screen.note(note)
    if link := page.pairing.camera_link:
        on_request = camera_invitation(link)
    elif addresses.on_network:
        on_request = pairing_invitation(page.pairing.links)
    else:
        on_request = invitation(addresses.urls, on_network=False)
    return Terminal(session, panel, screen, on_request, players)
