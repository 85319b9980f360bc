"""The coach against GNU Backgammon's own command line, on positions from the .mat files given.

python -m tests.benchmarks.coach agreement|loss|speed|review [--plies N] FILE.mat...
"""

import json
import math
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click

from pi_companion.coach import hints
from pi_companion.coach.analysis.records import from_file
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, find_gnubg
from pi_companion.coach.heuristic import Heuristic
from pi_companion.language import wording
from pi_companion.match.match import Match
from pi_companion.messages.coaching import HintStep
from pi_companion.rules import Play
from pi_companion.rules.sides import Side
from pi_companion.storage.match_files.mat_check import check_file
from pi_companion.storage.match_files.sgf_writer import write_sgf
from tests.coach.command_line import analyse_match, command_line_hints

EQUITY_DIGITS = 0.001


def sample(files, count):
    """Turns with more than one legal play."""
    decisions = (decision for file in files for game in from_file(file).games for decision in game)
    states = [each.state for each in decisions if isinstance(each.made, Play)]
    return random.Random(0).sample(
        [state for state in states if len(state.position.legal_plays(state.dice)) > 1], count
    )


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work):
    cpu, wall = cpu_seconds(), time.perf_counter()
    work()
    return cpu_seconds() - cpu, time.perf_counter() - wall


def agreement(engine, files):
    states, same = sample(files, 200), 0
    for state, (text, equity) in zip(states, command_line_hints(states), strict=True):
        best = engine.plays(state, state.dice)[0]
        agrees = best.play.result == state.position.play(text).result and abs(best.equity - equity) <= EQUITY_DIGITS
        same += agrees
        if not agrees:
            click.echo(f"{state.xgid}: {best.play} {best.equity:+.3f}, but {text} {equity:+.3f}")
    click.echo(f"The same best play and equity in {same} of {len(states)} positions.")


def loss(engine, files):
    states = sample(files, 1000)
    lost = [engine.compare(state, state.dice, Heuristic().plays(state, state.dice)[0].play).loss for state in states]
    click.echo(f"Mean loss {statistics.mean(lost):.4f} of equity, and none in {lost.count(0) / len(lost):.0%}.")


def speed(engine, files):
    states = sample(files, 60)

    def at_the_table():
        for state in states:
            wording.sentence(hints.hint(engine, state, Side.LIGHT, HintStep.TOP, None))
        engine.child.close()

    def command():
        for state in states[:20]:
            subprocess.run([sys.executable, "-m", "pi_companion", "hint", state.xgid], check=True, capture_output=True)

    for name, ours, alone in (
        ("60 hints at the table", at_the_table, lambda: command_line_hints(states)),
        ("20 runs of the command", command, lambda: [command_line_hints([state]) for state in states[:20]]),
    ):
        (cpu, wall), (cpu_alone, wall_alone) = timed(ours), timed(alone)
        click.echo(f"{name}: {cpu:.1f} s of CPU, against {cpu_alone:.1f} s: {cpu / cpu_alone:.2f} times.")
        click.echo(f"  By the clock {wall:.1f} s, against {wall_alone:.1f} s: {wall / wall_alone:.2f} times.")


def review(plies, files):
    """The `review` command against `analyse match`: the equity that each finds lost, and the CPU time."""
    totals = {"checker": [0, 0], "cube": [0, 0], "seconds": [0, 0]}
    for file in files:
        with tempfile.TemporaryDirectory() as home:
            command = [sys.executable, "-m", "pi_companion", "review", file, "--plies", str(plies), "--json"]
            start = cpu_seconds()
            done = subprocess.run(
                command, env=os.environ | {"PI_COMPANION_HOME": home}, capture_output=True, check=True
            )
            ours, seconds = json.loads(done.stdout)["players"], cpu_seconds() - start
            try:
                found = against_gnubg(ours, seconds, file, plies)
                click.echo(f"{file.name}: {compared(found)}")
            except subprocess.CalledProcessError:
                found = None
                click.echo(f"{file.name}: GNU Backgammon crashes.")
            if not (found and agrees(found)):
                # Its importer misreads some dialects, so it is given the same games in its own format.
                found = against_gnubg(ours, seconds, converted(file, Path(home)), plies)
                click.echo(f"  as .sgf: {compared(found)}")
        for name, pair in found.items():
            totals[name] = [total + figure for total, figure in zip(totals[name], pair, strict=True)]
    click.echo(f"In all: {compared(totals)}")


def against_gnubg(ours, seconds, file, plies):
    rules = check_file(file)[0]
    start = cpu_seconds()
    theirs = analyse_match(file, plies, rules.jacoby, rules.has_cube)
    found = {"seconds": (seconds, cpu_seconds() - start)}
    for kind in ("checker", "cube"):
        found[kind] = sum(each[kind]["lost"] for each in ours), sum(each[kind] for each in theirs)
    return found


def agrees(found):
    return all(math.isclose(*found[kind], rel_tol=0.02, abs_tol=EQUITY_DIGITS) for kind in ("checker", "cube"))


def converted(file, folder):
    reports = check_file(file)[1]
    match = Match(reports[0].terms, tuple(report.game for report in reports))
    (sgf := folder / "match.sgf").write_text(write_sgf(match), encoding="utf-8")
    return sgf


def compared(pairs):
    return "; ".join(
        f"{name} {ours:.3f} against {theirs:.3f}" + (f" ({ours / theirs:.3f} times)" if theirs else "")
        for name, (ours, theirs) in pairs.items()
    )


@click.command(help=__doc__)
@click.argument("measure", type=click.Choice(["agreement", "loss", "speed", "review"]))
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--plies", default=2, help="The depth of a review.")
def main(measure, files, plies):
    if measure == "review":
        review(plies, files)
        return
    with closing(GnubgChild(find_gnubg(), answer_seconds=120)) as child:
        {"agreement": agreement, "loss": loss, "speed": speed}[measure](Gnubg(child), files)


if __name__ == "__main__":
    main()
