"""Trains the detector in three rounds: on all scenes, on patterns and its own mistakes, and on piles."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np

from calibration.training import mistakes, samples
from calibration.training.looks import pick
from calibration.training.scenes import Scene, Stress, load_scenes
from calibration.training.shipped import average_into
from calibration.training.train import RECIPES, Sample, fit, train
from pi_companion.arrays import Rng
from pi_companion.vision.networks import Network

STEP_SHARES = {Stress.PATTERNS: 1 / 3, Stress.PILES: 1 / 15}
"""Of the first round's steps."""
SEARCHED_SCENES = 4_000
"""How many of the first round's scenes are searched for the detector's mistakes."""
USUAL_SCENES, PILED_SCENES = 3, 4
FILE = "detector.onnx"


def train_detector(work: Path, output: Path, steps: int, start: Path | None = None) -> None:
    train("detector", work, output, steps, start)
    scenes, patterned, piled = (load_scenes(stress.folder(work)) for stress in Stress)
    wrong = mistakes.find_mistakes(Network("detector", output), patterned + scenes[:SEARCHED_SCENES])
    further_round(Stress.PATTERNS, partial(mistakes.batches, scenes + patterned, wrong), work, output, steps)
    further_round(Stress.PILES, partial(on_piles, scenes + patterned, piled), work, output, steps)


def further_round(
    stress: Stress, batches: Callable[[Rng], Iterator[list[Sample]]], work: Path, output: Path, steps: int
) -> None:
    """Goes on from the detector in `output`, and then halfway back, so that it forgets less than it learns."""
    recipe, folder = RECIPES["detector"], stress.folder(work)
    folder.mkdir(exist_ok=True)
    shutil.copy(output / FILE, folder)
    fit("detector", recipe.build, batches, recipe.loss, folder, output, ceil(steps * STEP_SHARES[stress]), folder)
    average_into(output / FILE, folder / FILE)


def on_piles(usual: list[Scene], piled: list[Scene], rng: Rng) -> Iterator[list[Sample]]:
    """Each piled scene gives a crop round a pile, and one round the checker that is nearest to a bar or band."""
    while True:
        batch = [sample for _ in range(USUAL_SCENES) for sample in samples.detector_samples(pick(rng, usual), rng)]
        for scene in (pick(rng, piled) for _ in range(PILED_SCENES)):
            spots = scene.spots
            innermost = min(spots, key=lambda spot: float(np.abs(spot).min()), default=np.zeros(2))
            middles = [pick(rng, list(spots[scene.piled]) or [innermost]), innermost]
            batch += samples.detector_crops(scene, middles + rng.uniform(-1.4, 1.4, (2, 2)), rng)
        yield batch
