"""The training commands."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from math import ceil
from multiprocessing import get_context
from pathlib import Path

import click

from calibration.training.cube import pictures as cube_pictures
from calibration.training.dice import throws
from calibration.training.evaluate import evaluate
from calibration.training.hard_set import draw_hard_set
from calibration.training.labelled import SPOILERS, draw_examples, spoil_copies
from calibration.training.scenes import SHARD_SCENES, Stress, draw_shard
from pi_companion.errors import InputError
from pi_companion.storage.reports import in_folder, load_report

PARTS = ["checkers", "detector", "finder", "sides", "dice", "cube"]
FURTHER_SCENE_SHARES = {Stress.PATTERNS: 0.125, Stress.PILES: 0.1}
FOLDER = click.Path(file_okay=False, path_type=Path)
WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Left alone, glibc hands each step's tensors back to the kernel, which makes training over half as slow again.
    "MALLOC_MMAP_THRESHOLD_": str(2**30),
    "MALLOC_TRIM_THRESHOLD_": str(2**31 - 1),
}


@click.group()
def commands() -> None:
    """Rebuild and measure the reader's networks."""


@commands.command()
@click.option("--work", type=FOLDER, default="build/training", show_default=True, help="For pictures and checkpoints.")
@click.option("--output", type=FOLDER, default="pi_companion/vision/models", show_default=True)
@click.option("--scenes", type=click.IntRange(1), default=10_000, show_default=True, help="Boards to draw, and throws.")
@click.option("--effort", type=click.FloatRange(0, min_open=True), default=1.0, help="Multiplies the number of steps.")
@click.option("--only", type=click.Choice(PARTS), help="Build just this network, or those for these things.")
@click.option(
    "--fine-tune",
    "start",
    type=click.Path(True, False, path_type=Path),
    help="Go on from the ONNX files in this folder, and not from random weights.",
)
@click.option("--cores", type=click.IntRange(1), default=2, show_default=True)
def build(
    work: Path, output: Path, scenes: int, effort: float, only: str | None, start: Path | None, cores: int
) -> None:
    """Draw pictures and train the networks. Run it again to resume."""
    from calibration.training.cube.train import train_cube
    from calibration.training.dice.train import train_dice
    from calibration.training.rounds import train_detector
    from calibration.training.train import RECIPES, train

    if start and only == "cube":
        raise click.UsageError("The cube's networks are always trained from random weights. Leave out --fine-tune.")
    for folder in (*(each.folder(work) for each in Stress), work / "dice", work / "cube", output):
        folder.mkdir(parents=True, exist_ok=True)
    os.environ.update(WORKER_ENVIRONMENT)
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        runs = []
        if names := [name for name in RECIPES if only in (None, "checkers", name)]:
            list(pool.map(partial(draw_shard, work / "scenes"), range(-(-scenes // SHARD_SCENES))))
            for stress, share in FURTHER_SCENE_SHARES.items() if "detector" in names else ():
                shards = range(ceil(scenes * share / SHARD_SCENES))
                list(pool.map(partial(draw_shard, stress.folder(work), stress=stress), shards))
            for name in names:
                job = train_detector if name == "detector" else partial(train, name)
                runs.append(pool.submit(job, work, output, ceil(RECIPES[name].steps * effort), start))
        if only in (None, "dice"):
            shards = range(-(-scenes // throws.SHARD_THROWS))
            for draw in (throws.draw_boards, throws.draw_throws, throws.draw_blanks):
                list(pool.map(partial(draw, work / "dice"), shards))
            runs.append(pool.submit(train_dice, work / "dice", output, effort, start))
        if only in (None, "cube") and not start:
            shards = range(-(-scenes // cube_pictures.SHARD_SPRITES // 2))
            list(pool.map(partial(cube_pictures.draw_shard, work / "cube"), shards))
            runs.append(pool.submit(train_cube, work / "cube", output, effort))
        for run in runs:
            run.result()


@commands.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--models",
    type=click.Path(True, False, path_type=Path),
    help="A folder of ONNX files. By default the shipped ones.",
)
@click.option("--find", is_flag=True, help="Do not use the labelled corners.")
@click.option("--sheet", type=click.Path(path_type=Path), default="failures.jpg", show_default=True)
def score(folder: Path, models: Path | None, find: bool, sheet: Path) -> None:
    """Score on a folder of labelled pictures, or on a report's .zip, and write a contact sheet of any failures."""
    with in_folder(load_report(folder).files) if folder.is_file() else nullcontext(folder) as pictures:
        click.echo(json.dumps(evaluate(pictures, models, sheet, find=find)))


@commands.command()
@click.argument("source", type=FOLDER)
@click.argument("target", type=FOLDER)
@click.argument("kinds", type=click.Choice(list(SPOILERS)), nargs=-1, required=True)
@click.option("--seed", type=click.IntRange(0), default=0)
def spoil(source: Path, target: Path, kinds: tuple[str, ...], seed: int) -> None:
    """Copy labelled pictures to a new folder, with glare, shade or a kind of blur added."""
    spoil_copies(source, target, list(kinds), seed)


@commands.command()
@click.argument("target", type=FOLDER)
@click.option("--count", type=click.IntRange(1), default=100, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--hard", is_flag=True, help="Draw the hard test set, and not boards as wild as training's.")
def examples(target: Path, count: int, seed: int, hard: bool) -> None:
    """Draw labelled pictures into a new folder."""
    (draw_hard_set if hard else draw_examples)(target, count, seed)


if __name__ == "__main__":
    try:
        commands()
    except (InputError, OSError) as error:
        click.echo(error, err=True)
        raise SystemExit(2) from None
