"""Finds where the detector is wrong on drawn scenes, so that its second round of training can dwell on those spots."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from calibration.training import samples
from calibration.training.looks import pick
from calibration.training.scenes import Scene
from pi_companion.arrays import Array, Rng
from pi_companion.vision.board.geometry import transform
from pi_companion.vision.checkers.detections import MARGIN_CELLS
from pi_companion.vision.checkers.detector import detect
from pi_companion.vision.networks import Network

FALSE_LOGIT, FOUND_LOGIT = -1.5, 1.0
SAME_CHECKER_DIAMETERS = 0.5
FALSE_CROPS, MISSED_CROPS, USUAL_SCENES = 4, 2, 4
"""In a batch. Many a missed checker cannot be seen at all, so those get the smaller share."""

Spot = tuple[Scene, Array]
"""A scene, and a place on its board, in cells."""


@dataclass(frozen=True, slots=True)
class Mistakes:
    """Where the detector half sees a checker that is not there, and where it is unsure of one that is."""

    false: list[Spot]
    missed: list[Spot]


def find_mistakes(detector: Network, scenes: list[Scene]) -> Mistakes:
    mistakes = Mistakes([], [])
    for scene in scenes:
        flat, to_board = scene.flattened(MARGIN_CELLS)
        found = detect(detector, flat)
        seen, true = transform(found.pixels, to_board), scene.spots
        are_one = np.linalg.norm(seen[:, None] - true, axis=2) < SAME_CHECKER_DIAMETERS * scene.diameter
        is_false = (found.logits > FALSE_LOGIT) & ~found.piled & ~are_one.any(axis=1)
        is_missed = ~are_one[found.logits > FOUND_LOGIT].any(axis=0) & ~scene.piled
        is_missed &= (np.abs(true) < np.array(scene.size) / 2).all(axis=1)
        mistakes.false.extend((scene, spot) for spot in seen[is_false])
        mistakes.missed.extend((scene, spot) for spot in true[is_missed])
    return mistakes


def batches(scenes: list[Scene], mistakes: Mistakes, rng: Rng) -> Iterator[list[tuple[Array, Array]]]:
    while True:
        batch = [sample for _ in range(USUAL_SCENES) for sample in samples.detector_samples(pick(rng, scenes), rng)]
        for spots, count in ((mistakes.false, FALSE_CROPS), (mistakes.missed, MISSED_CROPS)):
            for scene, spot in (pick(rng, spots) for _ in range(count if spots else 0)):
                batch += samples.detector_crops(scene, [spot + rng.uniform(-1.2, 1.2, 2)], rng)
        yield batch
