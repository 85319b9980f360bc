"""`pi-companion demo` plays on a simulated table."""

import json
import secrets
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from pi_companion.board.layout import Layout
from pi_companion.cli import options
from pi_companion.cli.stored import refuse_to_replace, write_new
from pi_companion.errors import InputError
from pi_companion.language import choose
from pi_companion.match.match import Match
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Settings
from pi_companion.terminal import is_interactive

USUAL_LENGTH = 3
"""A visitor plays a match of this length, so that there is a cube to try."""


@click.command()
@click.option("--headless", is_flag=True, help="Play to the end as fast as possible, and print it line by line.")
@click.option("--terminal", is_flag=True, help="Show the table in this terminal, and open no browser.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Chooses the board, light, dice and plays.")
@click.option("--layout", default="classic", metavar="NAME", help="classic, joompex, another name, or a .toml file.")
@options.length
@options.variant
@click.option("--export", type=options.FILE, metavar="FILE.mat", help="Write the match there when the demo ends.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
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
    variant: str | None,
    export: Path | None,
    force: bool,
    host: str | None,
    port: int | None,
    language: str | None,
    as_json: bool,
) -> None:
    """Play on a simulated table, in the browser. It needs no Pi and no camera, and stores nothing.

    The referee sees only the simulated camera's pixels. With --headless, --json or --terminal, two scripted players
    play, and sometimes break a rule.
    """
    from pi_companion.storage.match_files.mat_writer import write_mat

    headless = headless or as_json
    length = USUAL_LENGTH if length is None and not (headless or terminal) else length
    terms = {"length": length, "variant": variant}
    settings = Settings().overridden(language=language, page={"host": host, "port": port}, match=terms)
    board = load_layout(layout)
    seed = secrets.randbelow(10_000) if seed is None else seed
    if export and (export.is_dir() or not export.parent.is_dir()):
        raise InputError(f"Cannot write {export}. Name a file in a folder that exists.")
    refuse_to_replace(export, force)
    if terminal and not is_interactive():
        raise InputError("--terminal needs a terminal. Use --headless, or leave it out for the page.")
    choose(settings.language)
    if headless:
        match = _headless(board, seed, settings, as_json)
    else:
        from pi_companion.session.demo import demonstrate

        match = demonstrate(board, seed, settings, in_terminal=terminal)
    if export:
        write_new(export, write_mat(match).encode(), overwrite=force)


def _headless(layout: Layout, seed: int, settings: Settings, as_json: bool) -> Match:
    from pi_companion.session.simulated_match import play_headless
    from pi_companion.terminal.plain_log import PlainLog

    players, match = play_headless(layout, seed, settings.match, [PlainLog(partial(click.echo, err=as_json))])
    tally = players.tally
    summary = (
        f"Seed {seed}. Turns: {tally.turns}. Illegal plays caught: {tally.illegal_caught} of {tally.illegal_made}. "
        f"False alarms: {tally.false_alarms}. Wrong records: {tally.wrong_records}. Questions: {tally.questions}."
    )
    click.echo(json.dumps({"seed": seed, "score": match.scores()[-1]} | asdict(tally)) if as_json else summary)
    return match
