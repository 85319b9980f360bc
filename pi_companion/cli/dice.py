"""`pi-companion dice` rolls electronic dice, and checks those of stored matches."""

import json
from collections import Counter
from pathlib import Path

import click

from pi_companion.cli import options
from pi_companion.cli.stored import chosen, open_journal
from pi_companion.errors import InputError
from pi_companion.match.dice_audit import audit, chance_of_spread

MISMATCH = 1


@click.group(invoke_without_command=True)
@click.option("--count", type=click.IntRange(1, 10**6), metavar="N", help="Print N rolls and stop.")
@options.settings
@click.pass_context
def dice(context: click.Context, count: int | None, settings_file: Path | None) -> None:
    """Electronic dice, with no camera: Enter or a main button rolls. The subcommands check a match's dice."""
    if context.invoked_subcommand is None:
        from pi_companion.cli.dice_button import print_roll, serve

        for _ in range(count or 0):
            print_roll()
        if count is None:
            serve(settings_file)


@dice.command()
@options.match_number
@click.option("--game", type=click.IntRange(1), metavar="N", help="Only this game.")
@options.as_json
def verify(number: int | None, game: int | None, as_json: bool) -> int:
    """Check the rolls of match NUMBER, or of the latest, against their seeds. The exit status is 1 if one is off."""
    with open_journal() as journal:
        stored = chosen(journal, number)
    audits = [each for each in audit(stored.match) if game in (None, each.game)]
    if not audits:
        raise InputError(
            f"Match {stored.number} has no {f'game {game}' if game else 'game'} with electronic dice to check."
        )
    if as_json:
        games = [
            {
                "game": each.game,
                "finding": each.finding.name.lower(),
                "seeds": [
                    {"hash": seal.hash, "seed": seal.seed, "phrases": seal.phrases, "throws": seal.throws}
                    for seal in each.seals
                ],
            }
            for each in audits
        ]
        click.echo(json.dumps({"match": stored.number, "games": games}))
    else:
        for each in audits:
            click.echo(f"Game {each.game}: {each.finding.value}")
            for seal in each.seals:
                click.echo(f"  hash     {seal.hash}\n  seed     {seal.seed or 'not shown'}")
                click.echo(f"  phrases  {seal.phrases[0]!r}, {seal.phrases[1]!r}\n  throws   {len(seal.throws)}")
    return MISMATCH if any(each.finding.is_mismatch for each in audits) else 0


@dice.command()
@options.match_number
@options.as_json
def stats(number: int | None, as_json: bool) -> None:
    """Count the electronic dice of match NUMBER, or of all matches, against what fair dice would give."""
    with open_journal() as journal:
        stored = (journal.match(each) for each in ([number] if number else journal.numbers()))
        throws = [throw for each in stored for seal in each.match.seals for throw in seal.throws]
    if not throws:
        raise InputError("No electronic dice were thrown yet. Play a game with pi-companion run.")
    faces = Counter(die for throw in throws for die in throw)
    counts = [faces[face] for face in range(1, 7)]
    doubles = sum(first == second for first, second in throws)
    chance = chance_of_spread(counts)
    if as_json:
        expected = {"expected_each_face": len(throws) / 3, "expected_doubles": len(throws) / 6}
        click.echo(
            json.dumps({"throws": len(throws), "faces": counts, "doubles": doubles, "chance": chance} | expected)
        )
        return
    click.echo(f"{len(throws)} throws\n{'':8}{'seen':>8}{'expected':>10}")
    for face, count in enumerate(counts, 1):
        click.echo(f"{face:<8}{count:8}{len(throws) / 3:10.1f}")
    click.echo(f"{'doubles':8}{doubles:8}{len(throws) / 6:10.1f}")
    click.echo(f"Fair dice give faces at least this uneven {chance:.0%} of the time.")
