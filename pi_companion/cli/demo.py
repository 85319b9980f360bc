"""`pi-companion demo`"""

import json
import secrets
import signal
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from pi_companion.cli import options

if TYPE_CHECKING:
    from pi_companion.layout import Layout
    from pi_companion.referee.match import Match
    from pi_companion.settings import Settings

USUAL_LENGTH = 3
"""For a visitor, so that there is a cube to try."""


@click.command()
@click.option("--headless", is_flag=True, help="Play to the end as fast as possible, and print it line by line.")
@click.option("--terminal", is_flag=True, help="Show the table in this terminal, and open no browser.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Chooses the board, light, dice and plays.")
@click.option("--layout", default="classic", metavar="NAME", help="classic, joompex, another name, or a .toml file.")
@options.length
@click.option("--export", type=options.FILE, metavar="FILE.mat", help="Write the match there when the demo ends.")
@options.host
@options.port
@options.language
@options.as_json
def demo(
    headless: bool,
    terminal: bool,
    seed: int | None,
    layout: str,
    length: int | None,
    export: Path | None,
    host: str | None,
    port: int | None,
    language: str | None,
    as_json: bool,
) -> None:
    """Play on a simulated table, in the browser. It needs no Pi and no camera, and stores nothing.

    The referee sees only the simulated camera's pixels. With --headless, --json or --terminal, two scripted players
    play, and sometimes break a rule.
    """
    from pi_companion.cli.stored import write_new
    from pi_companion.cli.terminal import is_interactive
    from pi_companion.errors import InputError
    from pi_companion.language import choose
    from pi_companion.layout import load_layout
    from pi_companion.records.mat_writer import write_mat
    from pi_companion.settings import Settings

    headless = headless or as_json
    length = USUAL_LENGTH if length is None and not (headless or terminal) else length
    settings = Settings().overridden(language=language, page={"host": host, "port": port}, match={"length": length})
    board, seed = load_layout(layout), secrets.randbelow(10_000) if seed is None else seed
    if export and (export.is_dir() or not export.parent.is_dir()):
        raise InputError(f"Cannot write {export}. Name a file in a folder that exists.")
    if terminal and not is_interactive():
        raise InputError("--terminal needs a terminal. Use --headless, or leave it out for the page.")
    choose(settings.language)
    match = _headless(board, seed, settings, as_json) if headless else _attended(board, seed, settings, terminal)
    if export:
        write_new(export, write_mat(match).encode(), overwrite=True)


def _headless(layout: "Layout", seed: int, settings: "Settings", as_json: bool) -> "Match":
    from rich.console import Console

    from pi_companion.cli.screen import PlainLog
    from pi_companion.cli.simulation import play_headless

    players, match = play_headless(layout, seed, settings.match, [PlainLog(Console(stderr=as_json))])
    tally = players.tally
    summary = (
        f"Seed {seed}. Turns: {tally.turns}. Illegal plays caught: {tally.illegal_caught} of {tally.illegal_made}. "
        f"False alarms: {tally.false_alarms}. Wrong records: {tally.wrong_records}. Questions: {tally.questions}."
    )
    click.echo(json.dumps({"seed": seed, "score": match.scores()[-1]} | asdict(tally)) if as_json else summary)
    return match


def _attended(layout: "Layout", seed: int, settings: "Settings", in_terminal: bool) -> "Match":
    from rich.console import Console

    from pi_companion.app import TICK_SECONDS, App
    from pi_companion.cli.screen import PlainLog, Screen
    from pi_companion.cli.serving import invitation, serve
    from pi_companion.cli.simulation import seeded_dealer
    from pi_companion.cli.terminal import Terminal, is_interactive
    from pi_companion.hardware.panel import Panel, mock_pins
    from pi_companion.lookout import BoardHint
    from pi_companion.records.scribe import Scribe
    from pi_companion.simulator.players import Players
    from pi_companion.simulator.visitor import Visitor
    from pi_companion.web.demo import Demo

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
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
                screen, players = Screen(panel), Players(visitor.table, seed)
                screen.note(f"Simulated table, seed {seed}. It plays by itself until you press a button's key.")
                app.outlets += [screen, players]
                terminal = Terminal(app, panel, screen, invitation(page))
                terminal.simulate(visitor.table, players, autoplay=True)
                terminal.run()
                return app.status.match
            app.outlets.append(PlainLog(Console()))
            if is_interactive():
                click.launch(page.links[-1])
            while True:
                app.tick()
                app.step(TICK_SECONDS)
        return app.status.match
