"""The simulated table for a visitor, on the page or in the terminal, until Ctrl-C."""

from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pi_companion.board.hint import BoardHint
from pi_companion.board.layout import Layout
from pi_companion.hardware.panel import mock_pins
from pi_companion.match.match import Match
from pi_companion.session.dice_source import FairDice
from pi_companion.session.outputs import add_page, add_panel, add_terminal
from pi_companion.session.session import Session
from pi_companion.session.stopping import stop_on_signals
from pi_companion.session.storage import Storage
from pi_companion.simulator.players import Players
from pi_companion.simulator.visitor import Visitor
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.settings import Settings
from pi_companion.terminal import is_interactive
from pi_companion.terminal.invitation import invitation
from pi_companion.terminal.plain_log import PlainLog
from pi_companion.web.server.addresses import listen
from pi_companion.web.table.demo import Demo


def demonstrate(layout: Layout, seed: int, settings: Settings, *, in_terminal: bool) -> Match:
    visitor = Visitor(layout, seed)
    with ExitStack() as stack:
        journal = Path(stack.enter_context(TemporaryDirectory()), "journal.sqlite")
        storage = Storage(JournalWriter(journal, simulated=True))
        session = Session(visitor, dice=FairDice.seeded(seed), storage=storage, board_hint=BoardHint(layout))
        stack.enter_context(session)
        stop_on_signals(session.interrupt)
        panel = add_panel(session, settings.pins, mock_pins())
        hands = [] if in_terminal else [Demo(session, visitor)]
        page = add_page(session, panel, listen(settings.page), settings, journal, further_parts=hands)
        click.echo(invitation(page.addresses.urls, on_network=page.addresses.on_network))
        click.echo(f"Simulated table, seed {seed}. Ctrl-C ends it.")
        session.start(settings.match)
        with suppress(KeyboardInterrupt):
            if in_terminal:
                session.add_output(players := Players(visitor.table, seed))
                note = f"Seed {seed}. It plays by itself until you press a button's key."
                add_terminal(session, panel, page, players, note).run(autoplay=True)
            else:
                if is_interactive():
                    click.launch(page.pairing.code_link)
                session.add_output(PlainLog(click.echo))
                session.run()
        return session.status.match
