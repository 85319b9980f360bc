"""Finds the checkers, and what covers them, in a flattened picture."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.vision.networks import (
    DETECTOR_PIXELS_A_CELL,
    MIRRORS,
    STRIDE,
    Detector,
    Network,
    Tiling,
    as_input,
    sigmoid,
    white_level,
)

MIN_LOGITS = {Detector.FLOOR: -3.5, Detector.PILED: -2.0}
"""Faint peaks are kept as weak evidence, down to where an unseen checker would be as likely."""
MIN_SPACING_DIAMETERS = 0.55
AGREEING_DIAMETERS = 0.2
MAX_PEAKS = 120
USUAL_DIAMETER_CELLS = 0.9
TILING = Tiling(step=16, side=448, margin=48)
STALE_BLOCKS = 3
"""How far from a changed block the maps are renewed."""
CONTEXT_BLOCKS = 3
"""How much further the network is shown."""
WIDE_CONTEXT_BLOCKS = 14
CLEAR_LOGIT = 1.5
"""A detection nearer to even odds than this gets a second look, with the wide context."""
MAX_RENEWED_SHARE = 0.75
HAND_BLOCKS = 200
"""About four checkers' area."""


@dataclass(frozen=True)
class DetectorOutput:
    """What the detector found in one flat picture of the board, with a row for each possible checker."""

    pixels: Array
    logits: Array
    piled: Array
    """Whether each lies on top of other checkers."""
    diameters: Array
    """In cells."""
    maps: Array

    @cached_property
    def cover(self) -> Array:
        """Which blocks of the picture seem hidden by a hand or the like."""
        return self.maps[Detector.COVER] > 0

    @property
    def plain_pixels(self) -> Array:
        """Where a checker likelier than not lies on the surface."""
        return self.pixels[(self.logits > 0) & ~self.piled]

    @cached_property
    def diameter(self) -> float:
        sure = self.diameters[(self.logits > 1) & ~self.piled]
        return float(np.median(sure)) if len(sure) else USUAL_DIAMETER_CELLS


def detect(network: Network, flat: Picture) -> DetectorOutput:
    return _detections(network.maps(flat, TILING))


def detect_thoroughly(network: Network, flat: Picture) -> DetectorOutput:
    """For a picture that must be read by itself. It costs four times as much."""
    maps = network.mirrored_maps(flat, TILING)
    for layer in MIN_LOGITS:
        maps[:, layer + 1 : layer + 3] *= MIRRORS[:, :, None, None]
    return _detections(maps.mean(axis=0))


def detect_again(network: Network, flat: Picture, earlier: DetectorOutput, changed: Array) -> DetectorOutput:
    """Looks only round the blocks that changed since the `earlier` picture, which is a third of the work."""
    maps, white = earlier.maps.copy(), white_level(flat[::4, ::4])
    stale = cv2.dilate(changed.astype(np.uint8), np.ones((2 * STALE_BLOCKS + 1,) * 2, np.uint8))
    _, patches, stats, _ = cv2.connectedComponentsWithStats(stale)
    boxes = np.column_stack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])

    def windows(boxes: Array, context: int) -> Array:
        step = TILING.step // STRIDE
        grown = (boxes + np.array([-context, -context, context + step - 1, context + step - 1])) // step * step
        return grown.clip(0, stale.shape[::-1] * 2)

    def renew(boxes: Array, context: int) -> DetectorOutput:
        for (x, y, end_x, end_y), (left, top, right, bottom) in zip(boxes, windows(boxes, context), strict=True):
            shown = as_input(flat[top * STRIDE : bottom * STRIDE, left * STRIDE : right * STRIDE], white)
            maps[:, y:end_y, x:end_x] = network.run(shown[None])[0, :, y - top : end_y - top, x - left : end_x - left]
        return _detections(maps)

    left, top, right, bottom = windows(boxes[1:], CONTEXT_BLOCKS).T
    if (right - left) @ (bottom - top) > MAX_RENEWED_SHARE * stale.size:
        return detect(network, flat)
    found = renew(boxes[1:], CONTEXT_BLOCKS)
    unclear = found.pixels[(np.abs(found.logits) < CLEAR_LOGIT) & ~found.piled]
    columns, rows = np.clip(unclear // STRIDE, 0, np.array(stale.shape[::-1]) - 1).astype(int).T
    # What is unclear beside a hand stays so, however closely it is looked at.
    under_a_hand = np.flatnonzero(np.bincount(patches[found.cover & ~earlier.cover]) > HAND_BLOCKS)
    doubtful = sorted(set(patches[rows, columns]) - {0, *under_a_hand})
    return renew(boxes[doubtful], WIDE_CONTEXT_BLOCKS) if len(doubtful) else found


def _detections(maps: Array) -> DetectorOutput:
    floor, piled = _peaks(maps, Detector.FLOOR), _peaks(maps, Detector.PILED)
    peaks = np.concatenate([floor, piled])
    is_piled = np.arange(len(peaks)) >= len(floor)
    return DetectorOutput(peaks[:, :2], peaks[:, 2], is_piled, peaks[:, 3], maps)


def _peaks(maps: Array, layer: Detector) -> Array:
    """Rows of x, y, logit and diameter. Each step near a centre votes for where it is, as x + iy."""
    rows, columns = np.divmod(np.flatnonzero(maps[layer] > MIN_LOGITS[layer]), maps.shape[2])
    order = np.argsort(-maps[layer, rows, columns])
    rows, columns = rows[order], columns[order]
    logits, across, down = maps[layer : layer + 3, rows, columns]
    votes = ((columns + across + 1j * (rows + down) + 0.5 + 0.5j) * STRIDE - 0.5 - 0.5j).astype(np.complex64)
    diameters = np.exp(maps[Detector.LOG_DIAMETER, rows, columns].clip(-0.8, 0.4))
    widths = diameters * DETECTOR_PIXELS_A_CELL
    left, tops = np.ones(len(votes), bool), list[int]()
    for top in range(len(votes)):
        if left[top] and len(tops) < MAX_PEAKS:
            tops.append(top)
            left &= np.abs(votes - votes[top]) > MIN_SPACING_DIAMETERS * widths[top]
    weights = sigmoid(logits) * (np.abs(votes - votes[tops, None]) < AGREEING_DIAMETERS * widths[tops, None])
    centres = weights @ np.column_stack([votes.real, votes.imag]).astype(float) / weights.sum(axis=1, keepdims=True)
    return np.column_stack([centres, logits[tops], diameters[tops]])
