"""Gives an app its voice, its page and its terminal, for `run` and `demo`."""

import shutil
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pi_companion.coach.progress_store import ProgressStore
from pi_companion.hardware import speaker
from pi_companion.hardware.panel import Panel
from pi_companion.language import _
from pi_companion.messages import events
from pi_companion.messages.announcements import MenuItem
from pi_companion.messages.codec import Json
from pi_companion.session.session import App
from pi_companion.storage.settings import Settings
from pi_companion.terminal.qr_code import qr_code
from pi_companion.web.coach import CoachPart
from pi_companion.web.history import History
from pi_companion.web.pairing import PAIRING_FILE, Pairing
from pi_companion.web.part import Part
from pi_companion.web.review import ReviewPart
from pi_companion.web.scoreboard import Scoreboard
from pi_companion.web.server import Page
from pi_companion.web.set_up import SetUp
from pi_companion.web.table import Table

if TYPE_CHECKING:
    from pi_companion.simulator.players import Players
    from pi_companion.terminal.controls import Terminal


def serve(
    stack: ExitStack,
    app: App,
    panel: Panel,
    listener: socket.socket,
    settings: Settings,
    journal: Path,
    keep: Callable[[Json], None] | None = None,
    further_parts: Sequence[Part] = (),
) -> Page:
    """The pairing token and the pupils' progress lie beside the journal. `keep` stores changed settings."""
    voice = stack.enter_context(closing(speaker.Speaker(settings.speech))) if shutil.which(speaker.PROGRAM) else None
    parts = [Table(app, panel), *further_parts, CoachPart(app, app.coach), ReviewPart(app, app.coach, journal)]
    parts += [History(journal, app.take_up), SetUp(app, voice, keep), Scoreboard(app.status)]
    app.coach.progress_store = ProgressStore(journal.parent)
    pairing = partial(Pairing, journal.with_name(PAIRING_FILE))
    page = stack.enter_context(closing(Page(parts, listener, settings.page.names, pairing, app.post)))
    app.outputs += filter(None, [page, voice])
    if page.addresses.on_network:
        app.post(events.Offer((MenuItem.PAIR,)))
    return page


def terminal_for(app: App, panel: Panel, page: Page, players: "Players | None", *notes: str) -> "Terminal":
    from pi_companion.terminal.controls import Terminal
    from pi_companion.terminal.screen import Screen

    app.outputs.append(screen := Screen(panel))
    for note in (address_line(page), *notes):
        screen.note(note)
    return Terminal(app, panel, screen, _pairing_invitation(page), players)


def address_line(page: Page) -> str:
    return _("The page is at {address}", address=page.addresses.urls[0])


def invitation(page: Page) -> str:
    """The page's address, in words and as a QR code. It may end up in a log, so it holds no token."""
    urls = page.addresses.urls
    if page.addresses.on_network:
        advice = _("To pair a phone, choose that in the table's menu, or run pi-companion pair.")
    else:
        advice = _("For phones, add --host 0.0.0.0")
    return "\n".join([qr_code(urls[-1]) + address_line(page), *urls[1:], advice])


def _pairing_invitation(page: Page) -> str:
    """The same with the token, for a person who asks for it."""
    if not page.addresses.on_network:
        return invitation(page)
    return qr_code(page.code_link) + "\n".join([*page.links, _("Spectators leave out the part from #.")])
