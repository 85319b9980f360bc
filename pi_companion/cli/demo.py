"""`pi-companion demo`"""

import json
import secrets
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pi_companion.cli import options

if TYPE_CHECKING:
    from pi_companion.layout import Layout
    from pi_companion.referee.match import Match
    from pi_companion.referee.terms import Terms


@click.command()
@click.option("--headless", is_flag=True, help="Play to the end as fast as possible, and print it line by line.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Chooses the board, light, dice and plays.")
@click.option("--layout", default="classic", metavar="NAME", help="classic, joompex, another name, or a .toml file.")
@options.length
@click.option("--export", type=options.FILE, metavar="FILE.mat", help="Write the match there when the demo ends.")
@options.as_json
def demo(headless: bool, seed: int | None, layout: str, length: int | None, export: Path | None, as_json: bool) -> None:
    """Watch or play on a simulated table. It needs no Pi and no camera, and stores nothing.

    Two scripted players sometimes break a rule. The referee sees only the camera's pixels.
    With --json, or outside a terminal, it runs headless.
    """
    from rich.console import Console

    from pi_companion.cli.screen import PlainLog
    from pi_companion.cli.simulation import play_headless
    from pi_companion.cli.stored import write_new
    from pi_companion.cli.terminal import is_interactive
    from pi_companion.errors import InputError
    from pi_companion.layout import load_layout
    from pi_companion.records.mat_writer import write_mat
    from pi_companion.referee.terms import Terms

    board, terms, seed = load_layout(layout), Terms(length), secrets.randbelow(10_000) if seed is None else seed
    if export and (export.is_dir() or not export.parent.is_dir()):
        raise InputError(f"Cannot write {export}. Name a file in a folder that exists.")
    if headless or as_json or not is_interactive():
        players, match = play_headless(board, seed, terms, [PlainLog(Console(stderr=as_json))])
        tally = players.tally
        summary = (
            f"Seed {seed}. Turns: {tally.turns}. Illegal plays caught: {tally.illegal_caught} of {tally.illegal_made}. "
            f"False alarms: {tally.false_alarms}. Wrong records: {tally.wrong_records}. Questions: {tally.questions}."
        )
        click.echo(json.dumps({"seed": seed, "score": match.scores()[-1]} | asdict(tally)) if as_json else summary)
    else:
        match = _in_terminal(board, seed, terms)
    if export:
        write_new(export, write_mat(match).encode(), overwrite=True)


def _in_terminal(layout: "Layout", seed: int, terms: "Terms") -> "Match":
    from pi_companion.app import App
    from pi_companion.cli.screen import Screen
    from pi_companion.cli.simulation import seeded_dealer
    from pi_companion.cli.terminal import Terminal
    from pi_companion.hardware.panel import Panel, mock_pins
    from pi_companion.lookout import BoardHint
    from pi_companion.settings import Pins
    from pi_companion.simulator.players import Players
    from pi_companion.simulator.table import SimulatedTable

    table = SimulatedTable(layout, seed)
    players = Players(table, seed)
    with closing(Panel(Pins(), mock_pins())) as panel:
        screen = Screen(panel)
        screen.note(f"Simulated table, seed {seed}. It plays by itself until you press a button's key.")
        with closing(App(table.camera, [panel, screen, players], seeded_dealer(seed))) as app:
            panel.on_press, app.hint = app.post, BoardHint(layout)
            app.start(terms)
            terminal = Terminal(app, panel, screen)
            terminal.simulate(table, players, autoplay=True)
            terminal.run()
            return app.status.match
