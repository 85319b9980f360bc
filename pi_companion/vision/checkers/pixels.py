"""What changed between two aligned flat pictures, whatever the detector makes of them."""

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE
from pi_companion.vision.checkers.detections import Detections
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL, STRIDE

CHANGED_LOG_RATIO = 0.1
FAINT_LOG_RATIO = 0.05
MIN_FAINT_BLOCKS = 5
"""Noise comes in specks. A checker of its point's own colour still leaves this many, within its width."""
LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 20)
STEPS_A_LOG = 95
LOG_BYTES = np.round((LOG_LEVELS - LOG_LEVELS[0]) * STEPS_A_LOG).astype(np.uint8)

RIM_DIAMETERS = 0.6
"""A checker laid squarely on another shows only by its edge and its shadow, just outside the face."""
NEIGHBOUR_DIAMETERS = 0.85
"""How far from its middle a checker that came or went changes the picture, with its edge and its shadow."""
SAME_SPOT_CELLS = 0.08
HANDLED_LOG_RATIO = 0.15
"""The usual difference over a checker that was moved, or piled on."""
MIN_NOISE_LOG_RATIO = 0.008
HANDLED_RANGE_NATS = (-6.0, 4.0)
"""The least is just too little to accuse a player whose checker joined a pile without a trace."""
_SQUARE = (np.linspace(-1, 1, 15) + np.linspace(-1j, 1j, 15)[:, None]).ravel()
_DISC = _SQUARE[np.abs(_SQUARE) <= 1]


def changed_blocks(before: Picture, after: Picture) -> tuple[Array, Array]:
    """Where the pictures differ by more than light or a slight misalignment explains, and where they faintly may."""
    old, new = (
        cv2.GaussianBlur(
            cv2.LUT(cv2.resize(each, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), LOG_BYTES), (3, 3), 0
        )
        for each in (before, after)
    )
    ratio = cv2.addWeighted(new, 1, old, -1, 128)
    light = cv2.medianBlur(cv2.resize(ratio, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), 13)
    slack = cv2.morphologyEx(old, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    excess = cv2.addWeighted(cv2.absdiff(ratio, cv2.resize(light, ratio.shape[1::-1])), 1, slack, -0.1, 0)
    most = cv2.dilate(np.maximum.reduce(cv2.split(excess)), np.ones((2, 2), np.uint8), anchor=(0, 0))
    blocks = most[:: STRIDE // 2, :: STRIDE // 2]
    changed, faint = blocks > CHANGED_LOG_RATIO * STEPS_A_LOG, blocks > FAINT_LOG_RATIO * STEPS_A_LOG
    together = cv2.boxFilter(faint.astype(np.uint8), -1, (7, 7), normalize=False) >= MIN_FAINT_BLOCKS
    return changed, changed | (faint & together)


def handled(before: Detections, after: Detections) -> Array:
    """For each place, the evidence in nats that its checkers were handled, and not left as they lay.

    Each checker's difference is held against that of its side's other checkers, most of which nobody touched. So
    after a nudge or a change of light, when all differ, there is no evidence either way.
    """
    pixels, places, is_light, came_or_went = _checkers(before, after)
    if not len(pixels):
        return np.zeros(BAR_PLACE + 1)
    width = after.diameter * DETECTOR_PIXELS_A_CELL
    spots = (pixels[:, None] + _DISC * RIM_DIAMETERS * width).astype(np.complex64)
    ratio = _sampled(after.flat, spots) - _sampled(before.flat, spots)

    beside = came_or_went & (places[:, None] != places) & (np.abs(pixels[:, None] - pixels) < 1.5 * width)
    clear = np.ones(spots.shape, bool)
    for own, neighbour in np.argwhere(beside):
        clear[own] &= (np.abs(spots[own] - pixels[neighbour]) > NEIGHBOUR_DIAMETERS * width) | (np.abs(_DISC) < 0.4)
    difference = ratio.std(axis=1, where=clear) + 1e-4

    noise = np.empty(len(pixels))
    for side in (is_light, ~is_light):
        # Where most of one side was moved, the other side shows the noise.
        noise[side] = min(_lower_third(difference[side]), 2 * _lower_third(difference)) + MIN_NOISE_LOG_RATIO
    left = _log_bell(np.maximum(difference / noise, 1.3), 1.3, 0.4)
    moved = _log_bell(np.minimum(difference / np.hypot(noise, HANDLED_LOG_RATIO), 1), 1, 0.45)
    nats = np.full(BAR_PLACE + 1, -np.inf)
    np.maximum.at(nats, places, moved - left)
    return np.where(np.isfinite(nats), nats.clip(*HANDLED_RANGE_NATS), 0)


def same_spots(before: Detections, after: Detections) -> Array:
    """For each detection before and each one after, whether they lie on one spot."""
    return np.abs((before.faces @ (1, 1j))[:, None] - after.faces @ (1, 1j)) <= SAME_SPOT_CELLS


def _checkers(before: Detections, after: Detections) -> tuple[Array, Array, Array, Array]:
    """Those of either picture, once each: its pixel as x + iy, its place, if it is light, and if only one has it."""
    was, now = before.solid, after.solid
    twins = same_spots(before, after) & np.outer(was, now)
    came = now & ~twins.any(axis=0)
    return (
        np.concatenate([before.found.pixels[was], after.found.pixels[came]]) @ (1, 1j),
        np.concatenate([before.placing.shares[was], after.placing.shares[came]]).argmax(axis=1),
        np.concatenate([before.light[was], after.light[came]]) > 0.5,
        np.concatenate([~twins.any(axis=1)[was], came[came]]),
    )


def _sampled(flat: Picture, spots: Array) -> Array:
    grey = cv2.GaussianBlur(cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    return cv2.LUT(cv2.remap(grey, spots.real.copy(), spots.imag.copy(), cv2.INTER_LINEAR), LOG_LEVELS)


def _lower_third(values: Array) -> float:
    return float(np.sort(values)[len(values) // 3]) if len(values) else 0.0


def _log_bell(values: Array, middle: float, spread: float) -> Array:
    return -0.5 * (np.log(values / middle) / spread) ** 2
