"""The simulated table for a visitor, on the page or in the terminal, until Ctrl-C."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pi_companion.board.hint import BoardHint
from pi_companion.board.layout import Layout
from pi_companion.hardware.panel import mock_pins
from pi_companion.match.match import Match
from pi_companion.session.assembly import assemble
from pi_companion.session.scripted import seeded_dealer
from pi_companion.session.serving import invitation, serve, terminal_for
from pi_companion.session.signals import stop_gently, until_stopped
from pi_companion.simulator.players import Players
from pi_companion.simulator.visitor import Visitor
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.settings import Settings
from pi_companion.terminal import is_interactive
from pi_companion.terminal.plain_log import PlainLog
from pi_companion.web.addresses import listen
from pi_companion.web.demo import Demo


def demonstrate(layout: Layout, seed: int, settings: Settings, *, in_terminal: bool) -> Match:
    with until_stopped() as stack:
        journal, visitor = Path(stack.enter_context(TemporaryDirectory()), "journal.sqlite"), Visitor(layout, seed)
        journal_writer = JournalWriter(journal, simulated=True)
        app, panel = assemble(stack, visitor, settings.pins, mock_pins(), seeded_dealer(seed), journal_writer)
        stop_gently(app.interrupt)
        app.board_hint, hands = BoardHint(layout), [] if in_terminal else [Demo(app, visitor)]
        page = serve(stack, app, panel, listen(settings.page), settings, journal, further_parts=hands)
        click.echo(f"{invitation(page)}\nSimulated table, seed {seed}. Ctrl-C ends it.")
        app.start(settings.match)
        with suppress(KeyboardInterrupt):
            if in_terminal:
                app.outputs.append(players := Players(visitor.table, seed))
                note = f"Seed {seed}. It plays by itself until you press a button's key."
                terminal_for(app, panel, page, players, note).run(autoplay=True)
            else:
                if is_interactive():
                    click.launch(page.code_link)
                app.outputs.append(PlainLog(click.echo))
                app.run()
        return app.status.match
