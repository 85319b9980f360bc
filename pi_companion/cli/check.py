"""`pi-companion check` referees a match file."""

import json
from pathlib import Path

import click

from pi_companion.cli import options
from pi_companion.language.phrases import counted, roll
from pi_companion.rules.sides import Side
from pi_companion.storage.match_files.mat_check import check_file

ILLEGAL_PLAY_FOUND = 1


@click.command()
@click.argument("file", type=options.FILE)
@options.as_json
def check(file: Path, as_json: bool) -> int:
    """Referee a .mat or .sgf file. The exit status is 1 if it holds an illegal play."""
    from pi_companion.language.faults import broken_rule
    from pi_companion.language.phrasing import Phrasing

    mat, reports = check_file(file)
    illegal = sum(len(report.illegal_plays) for report in reports)
    if as_json:
        games = [
            {
                "winner": report.winner,
                "points": report.points,
                "illegal_plays": [
                    {
                        "turn": each.turn,
                        "player": each.player,
                        "play": each.play,
                        "fault": each.violation.fault,
                        "line": each.line,
                    }
                    for each in report.illegal_plays
                ],
                "warnings": report.warnings,
            }
            for report in reports
        ]
        click.echo(json.dumps({"length": mat.length, "games": games}))
        return ILLEGAL_PLAY_FOUND if illegal else 0

    for number, report in enumerate(reports, 1):
        names = report.names
        outcome = (
            "unfinished" if report.winner is None else f"{names[report.winner]} wins {counted(report.points, 'point')}"
        )
        click.echo(f"Game {number}: {outcome}.")
        for each in report.illegal_plays:
            player, other = names[each.player], names[1 - each.player]
            rule = broken_rule(each.violation, Side.LIGHT, Phrasing(names=(player, other)))
            click.echo(f"  line {each.line}: {player} plays {each.play or 'nothing'} with {roll(each.dice)}. {rule}")
        for warning in report.warnings:
            click.echo(f"  {warning}.")
    kind = f"Match to {mat.length}" if mat.length else "Money session"
    click.echo(f"{kind}: {counted(len(reports), 'game')}, {counted(illegal, 'illegal play')}.")
    return ILLEGAL_PLAY_FOUND if illegal else 0
