"""`pi-companion demo`"""

import json
import secrets
from contextlib import closing
from dataclasses import asdict

import click

from pi_companion.cli import options


@click.command()
@click.option("--headless", is_flag=True, help="Play one game as fast as possible, and print it line by line.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Chooses the board, light, dice and plays.")
@click.option("--layout", default="classic", metavar="NAME", help="classic, joompex, another name, or a .toml file.")
@options.as_json
def demo(headless: bool, seed: int | None, layout: str, as_json: bool) -> None:
    """Watch or play a game on a simulated table. It needs no Pi and no camera.

    Two scripted players sometimes break a rule. The referee sees only the camera's pixels.
    With --json, or outside a terminal, it runs headless.
    """
    from rich.console import Console

    from pi_companion.app import App
    from pi_companion.cli.screen import PlainLog, Screen
    from pi_companion.cli.simulation import play_headless, seeded_dice
    from pi_companion.cli.terminal import Terminal, is_interactive
    from pi_companion.hardware.panel import Panel, mock_pins
    from pi_companion.layout import load_layout
    from pi_companion.lookout import BoardHint
    from pi_companion.settings import Pins
    from pi_companion.simulator.players import Players
    from pi_companion.simulator.table import SimulatedTable

    board, seed = load_layout(layout), secrets.randbelow(10_000) if seed is None else seed
    if headless or as_json or not is_interactive():
        tally = play_headless(board, seed, [PlainLog(Console(stderr=as_json))]).tally
        summary = (
            f"Seed {seed}. Turns: {tally.turns}. Illegal plays caught: {tally.illegal_caught} of {tally.illegal_made}. "
            f"False alarms: {tally.false_alarms}. Wrong records: {tally.wrong_records}. Questions: {tally.questions}."
        )
        click.echo(json.dumps({"seed": seed} | asdict(tally)) if as_json else summary)
        return

    table = SimulatedTable(board, seed)
    players = Players(table, seed)
    with closing(Panel(Pins(), mock_pins())) as panel:
        screen = Screen(panel)
        screen.note(f"Simulated table, seed {seed}. It plays by itself until you press a button's key.")
        with closing(App(table.camera, [panel, screen, players], seeded_dice(seed))) as app:
            panel.on_press = app.post
            app.set_up(BoardHint(board))
            terminal = Terminal(app, panel, screen)
            terminal.simulate(table, players, autoplay=True)
            terminal.run()
