"""`pi-companion matches` lists, shows and exports stored matches."""

import json
from pathlib import Path
from typing import Any

import click

from pi_companion.cli import options
from pi_companion.cli.stored import NO_MATCHES, open_journal, readable_part, write_new
from pi_companion.errors import InputError
from pi_companion.storage.journal import StoredMatch, journal_file


@click.group(invoke_without_command=True)
@click.pass_context
def matches(context: click.Context) -> None:
    """List, show and export stored matches."""
    if context.invoked_subcommand is None:
        context.invoke(list_matches)


@matches.command("list")
@click.option("--limit", type=click.IntRange(1, 10**6), default=20, show_default=True, metavar="N")
@options.as_json
def list_matches(limit: int, as_json: bool) -> None:
    """The latest matches, newest first."""
    stored = []
    if journal_file().exists():
        with open_journal() as journal:
            stored = [journal.readable_part(number) for number in journal.numbers(limit)]
    for damage in filter(None, (each.damage for each in stored)):
        click.echo(damage, err=True)
    if as_json:
        click.echo(json.dumps({"matches": [_summary(each) for each in stored]}))
    else:
        click.echo("\n".join(map(_headline, stored)) or NO_MATCHES)


@matches.command()
@options.match_number
@click.option("--pictures", type=options.FILE, metavar="DIR", help="Save the pictures of disputed turns there.")
@click.option("--force", is_flag=True, help="Replace other pictures that have the same names.")
@options.as_json
def show(number: int | None, pictures: Path | None, force: bool, as_json: bool) -> None:
    """Every turn of match NUMBER, or of the latest."""
    from pi_companion.cli.game_report import game_fields, game_lines
    from pi_companion.language.club import correction_notes

    with open_journal() as journal:
        stored = readable_part(journal, number)
        kept = [(game, turn, journal.picture(picture)) for picture, game, turn in journal.pictured_turns(stored.key)]
    indexes = range(len(stored.match.games))
    if pictures:
        try:
            pictures.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {pictures}: {error.strerror}. Choose another place.") from None
        for look, (game, turn, jpeg) in enumerate(kept, 1):
            file = pictures / f"match-{stored.number}-game-{game}-turn-{turn}-look-{look}.jpg"
            write_new(file, jpeg, overwrite=force or _holds(file, jpeg))
    if as_json:
        games = [game_fields(stored.match, index) for index in indexes]
        click.echo(
            json.dumps(
                _summary(stored)
                | {"games": games, "pictures": len(kept), "corrections": correction_notes(stored.match)}
            )
        )
        return
    lines = [line for index in indexes for line in game_lines(stored.match, index)]
    click.echo("\n".join([_headline(stored), *correction_notes(stored.match), *lines]))
    if kept:
        click.echo(
            f"\nPictures of disputed turns: {len(kept)}. "
            + (f"Saved in {pictures}." if pictures else "Save them with --pictures DIR.")
        )


@matches.command()
@options.match_number
@click.option("--output", "-o", type=options.FILE, metavar="FILE", help="By default, standard output.")
@click.option("--format", "kind", type=click.Choice(["mat", "sgf"]), help="By default mat, unless FILE ends in .sgf.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export(number: int | None, output: Path | None, kind: str | None, force: bool) -> None:
    """Write match NUMBER, or the latest, as a .mat file or as GNU Backgammon's .sgf."""
    from pi_companion.storage.match_files.mat_writer import write_mat
    from pi_companion.storage.match_files.sgf_writer import write_sgf

    with open_journal() as journal:
        stored = readable_part(journal, number)
    is_named_sgf = output is not None and output.suffix.lower() == ".sgf"
    write = write_sgf if kind == "sgf" or (kind is None and is_named_sgf) else write_mat
    content = write(stored.match, stored.began).encode()
    if output:
        write_new(output, content, overwrite=force)
    else:
        click.echo(content, nl=False)


def _holds(file: Path, content: bytes) -> bool:
    try:
        return file.read_bytes() == content
    except OSError:
        return False


def _summary(stored: StoredMatch) -> dict[str, Any]:
    match = stored.match
    return {
        "number": stored.number,
        "began": stored.began,
        "names": match.terms.names,
        "length": match.terms.length,
        "variant": match.terms.variant,
        "score": match.scores()[-1],
        "winner": match.winner and match.winner.number,
        "simulated": stored.simulated,
        "damaged": bool(stored.damage),
    }


def _headline(stored: StoredMatch) -> str:
    match = stored.match
    first, second = match.terms.names
    won, lost = match.scores()[-1]
    kind = {None: "single game", 0: "money session"}.get(match.terms.length, f"match to {match.terms.length}")
    marks = {"damaged": stored.damage, "unfinished": stored.is_unfinished, "simulated": stored.simulated}
    remarks = ", ".join([kind, *(mark for mark, holds in marks.items() if holds)])
    return f"{stored.number:4}  {stored.began[:16].replace('T', ' ')}  {first} {won}, {second} {lost}  ({remarks})"
