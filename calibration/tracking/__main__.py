"""The commands that grade and fit the tracker."""

import inspect
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import cv2

from calibration.tracking import fitting, grading
from calibration.tracking.matches import watched
from pi_companion.tracking.weights import Weights

work_option = click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/tracking",
    show_default=True,
    help="Keeps what was observed of each match. Empty it when the vision or the simulator has changed.",
)


@click.group()
def commands() -> None:
    """Grade and fit the tracker on simulated matches."""
    cv2.setNumThreads(1)


@commands.command()
@click.option("--seeds", type=(int, int), default=(101, 130), show_default=True, metavar="FIRST LAST")
@work_option
def grade(seeds: tuple[int, int], work: Path) -> None:
    """Say how many turns, cube actions and results are right, and how often a turn that was called sure is wrong."""
    _report(range(seeds[0], seeds[1] + 1), work, Weights())


@commands.command()
@click.argument("names", nargs=-1, type=click.Choice(Weights.__struct_fields__), metavar="[WEIGHT]...")
@click.option("--seeds", type=(int, int), default=(1, 20), show_default=True, metavar="FIRST LAST")
@click.option("--check", type=(int, int), default=(101, 130), show_default=True, metavar="FIRST LAST")
@click.option("--write", is_flag=True, help="Put the fitted values into tracking/weights.py.")
@work_option
def fit(names: tuple[str, ...], seeds: tuple[int, int], check: tuple[int, int], write: bool, work: Path) -> None:
    """Fit these weights, or all, on the matches of --seeds. Then grade them on those of --check."""
    matches, best = [watched(seed, work) for seed in range(seeds[0], seeds[1] + 1)], Weights()
    for best, loss in fitting.fitted(matches, Weights(), names or Weights.__struct_fields__):
        changed = {name: getattr(best, name) for name in best.__struct_fields__}
        changed = {name: value for name, value in changed.items() if value != getattr(Weights(), name)}
        click.echo(f"loss {loss} with {changed or 'the present weights'}", err=True)
    if write:
        fitting.write_weights(best, Path(inspect.getfile(Weights)))
    _report(range(check[0], check[1] + 1), work, best)


def _report(seeds: Sequence[int], work: Path, weights: Weights) -> None:
    total: Counter[str] = Counter()
    for seed in seeds:
        match = watched(seed, work)
        tally, notes = grading.grade(match.truth, grading.transcribed(match, weights))
        total.update(tally)
        for note in notes:
            click.echo(f"seed {seed} at {note}", err=True)
    click.echo(json.dumps({"matches": len(seeds)} | dict(sorted(total.items()))))


if __name__ == "__main__":
    commands()
