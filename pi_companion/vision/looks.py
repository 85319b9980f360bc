"""Describes each checker in a few numbers: the colours of its face, and the light that falls around it."""

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.layout import COLUMNS
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL

RING_RADII = np.array([0.14, 0.38, 0.6, 0.8])
RING_SAMPLES = 14
TO_OPPONENT = np.array([[0.2, 0.5, 0.3], [0, -1.5, 1.5], [1.5, -0.75, -0.75]], np.float32)
"""From the logarithms of blue, green and red to lightness and two chromas. Shade moves only the first."""
BLOCK_PIXELS = 7

COLOUR_TRIPLES = 6
"""A look starts with these: the whole face, each ring less the whole, and the light."""
LOOK_SIZE = 3 * COLOUR_TRIPLES + 7


def describe(flat: Picture, pixels: Array, diameter: float, half_size: Array) -> tuple[Array, Array]:
    """Each checker's look, and the mean brightness of its whole face. The board is in the middle of `flat`."""
    if not len(pixels):
        return np.zeros((0, LOOK_SIZE), np.float32), np.zeros(0)
    small = cv2.resize(flat, None, fx=1 / BLOCK_PIXELS, fy=1 / BLOCK_PIXELS, interpolation=cv2.INTER_AREA)
    white = float(np.percentile(small.max(axis=2), 97)) + 5

    def opponent(levels: Array) -> Array:
        return np.log(levels.astype(np.float32) / np.float32(white) + 0.06) @ TO_OPPONENT.T

    angles = np.arange(RING_SAMPLES) * 2 * np.pi / RING_SAMPLES + RING_RADII[:, None] * 9
    rings = RING_RADII[:, None, None] * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    spots = pixels[:, None] + rings.reshape(-1, 2) * diameter * DETECTOR_PIXELS_A_CELL / 2
    x, y = cv2.split(spots.astype(np.float32))
    samples = cv2.remap(flat, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    face = opponent(samples)
    whole = np.median(face, axis=1)
    by_ring = (face - whole[:, None]).reshape(len(face), len(RING_RADII), RING_SAMPLES, 3).mean(axis=2)
    spread = np.percentile(face[..., 0], (6, 25, 75, 94), axis=1).T - whole[:, :1]
    light = _light_at(opponent(small), (pixels + 0.5) / BLOCK_PIXELS - 0.5, diameter, half_size)
    brightness = np.average(samples @ (0.114, 0.587, 0.299), axis=1, weights=np.repeat(RING_RADII, RING_SAMPLES))
    looks = np.column_stack([whole, by_ring.reshape(len(face), -1), light, spread])
    return looks.astype(np.float32), brightness / 255


def _light_at(small: Array, spots: Array, diameter: float, half_size: Array) -> Array:
    """How the bare board near each spot differs from the rest of its row: in colour, lightness and contrast."""
    cell = DETECTOR_PIXELS_A_CELL / BLOCK_PIXELS
    y, x = (np.abs(np.arange(length) - (length - 1) / 2) / cell for length in small.shape[:2])
    bare = np.outer(y < half_size[1] - 0.2, (x < half_size[0] - 0.1) & (x > half_size[0] - COLUMNS / 2 + 0.1))
    bare = bare.astype(np.float32)
    for column, row in np.round(spots * 16).astype(int).tolist():
        cv2.circle(bare, (column, row), round(diameter * 0.66 * cell * 16), (0,), cv2.FILLED, shift=4)

    def against_row(values: Array) -> Array:
        return values - (values * bare[..., None]).sum(axis=1, keepdims=True) / (bare.sum(axis=1)[:, None, None] + 1e-3)

    def near(values: Array, cells: float) -> Array:
        weighted = cv2.GaussianBlur(np.dstack([values * bare[..., None], bare]), (0, 0), cells * cell)
        column, row = np.clip(np.round(spots).astype(int), 0, np.array(bare.shape[::-1]) - 1).T
        found = weighted[row, column]
        return np.column_stack([found[:, :-1] / (found[:, -1:] + 0.02), found[:, -1]])

    odd = against_row(small)
    contrast = against_row(cv2.morphologyEx(small[..., 0], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[..., None])
    return np.column_stack([near(odd, 1.3)[:, :3], near(np.dstack([odd[..., :1], contrast]), 0.75)])
