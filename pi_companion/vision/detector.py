"""Finds the checkers, and what covers them, in a flattened picture."""

from dataclasses import dataclass

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL, STRIDE, Detector, Network, sigmoid

MIN_LOGIT = -3.5
"""Faint peaks are kept, as weak evidence."""
MIN_SPACING_DIAMETERS = 0.55
MAX_PEAKS = 120
USUAL_DIAMETER_CELLS = 0.9
COARSEST_STEP = 16


@dataclass(frozen=True, slots=True)
class Detections:
    pixels: Array
    logits: Array
    piled: Array
    """Whether each lies on top of other checkers."""
    diameters: Array
    """In cells."""
    cover: Array
    """How likely each block of the picture is hidden by a hand or the like."""

    @property
    def diameter(self) -> float:
        sure = self.diameters[(self.logits > 1) & ~self.piled]
        return float(np.median(sure)) if len(sure) else USUAL_DIAMETER_CELLS


def detect(network: Network, flat: Picture) -> Detections:
    maps = network.maps(flat, COARSEST_STEP)
    floor, piled = _peaks(maps, Detector.FLOOR), _peaks(maps, Detector.PILED)
    peaks = np.concatenate([floor, piled])
    is_piled = np.arange(len(peaks)) >= len(floor)
    return Detections(peaks[:, :2], peaks[:, 2], is_piled, peaks[:, 3], sigmoid(maps[Detector.COVER]))


def _peaks(maps: Array, layer: Detector) -> Array:
    """Rows of x, y, logit and diameter. Each step near a centre votes for where it is."""
    rows, columns = np.nonzero(maps[layer] > MIN_LOGIT)
    logits = maps[layer, rows, columns]
    steps = np.column_stack([columns, rows]) + maps[layer + 1 : layer + 3, rows, columns].T
    votes = (steps + 0.5) * STRIDE - 0.5
    diameters = np.exp(maps[Detector.LOG_DIAMETER, rows, columns].clip(-0.8, 0.4))
    weights = sigmoid(logits)
    left = np.argsort(-logits)
    peaks: list[tuple[float, ...]] = []
    while len(left) and len(peaks) < MAX_PEAKS:
        top = left[0]
        distances = np.linalg.norm(votes[left] - votes[top], axis=1) / (diameters[top] * DETECTOR_PIXELS_A_CELL)
        agreeing = left[distances < 0.2]
        x, y = weights[agreeing] @ votes[agreeing] / weights[agreeing].sum()
        peaks.append((x, y, logits[top], diameters[top]))
        left = left[distances > MIN_SPACING_DIAMETERS]
    return np.array(peaks).reshape(-1, 4)
