"""Gives an app its voice, its page and its terminal, for `run` and `demo`."""

import shutil
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pi_companion.app import App
from pi_companion.cli.qr_code import qr_code
from pi_companion.coach.notebook import Notebook
from pi_companion.hardware import speaker
from pi_companion.hardware.panel import Panel
from pi_companion.language import _
from pi_companion.records.tagged import Json
from pi_companion.referee import events
from pi_companion.referee.announcements import MenuItem
from pi_companion.settings import Settings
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
    from pi_companion.cli.terminal.controls import Terminal
    from pi_companion.simulator.players import Players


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
    """The pairing token and the coach's notebook lie beside the journal. `keep` stores settings changed on the page."""
    voice = stack.enter_context(closing(speaker.Speaker(settings.speech))) if shutil.which(speaker.PROGRAM) else None
    parts = [Table(app, panel), *further_parts, CoachPart(app, app.coach), ReviewPart(app, app.coach, journal)]
    parts += [History(journal, app.take_up), SetUp(app, voice, keep), Scoreboard(app.status)]
    app.coach.notebook = Notebook(journal.parent)
    pairing = partial(Pairing, journal.with_name(PAIRING_FILE))
    page = stack.enter_context(closing(Page(parts, listener, settings.page.names, pairing, app.post)))
    app.outlets += filter(None, [page, voice])
    if page.addresses.on_network:
        app.post(events.Offer((MenuItem.PAIR,)))
    return page


def terminal_for(app: App, panel: Panel, page: Page, players: "Players | None", *notes: str) -> "Terminal":
    from pi_companion.cli.terminal.controls import Terminal
    from pi_companion.cli.terminal.screen import Screen

    app.outlets.append(screen := Screen(panel))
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
