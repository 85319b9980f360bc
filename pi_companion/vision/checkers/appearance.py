"""Describes each checker in a few numbers: the colours of its face, and the light that falls around it."""

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import COLUMNS
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL, white_level

RING_RADII = np.array([0.14, 0.38, 0.6, 0.8])
RING_SAMPLES = 14
SPREAD_QUANTILES = np.array([0.06, 0.25, 0.75, 0.94])
TO_OPPONENT = np.array([[0.2, 0.5, 0.3], [0, -1.5, 1.5], [1.5, -0.75, -0.75]], np.float32)
"""From the logarithms of blue, green and red to lightness and two chromas. Shade moves only the first."""
BLOCK_PIXELS = 7

COLOUR_TRIPLES = 7
"""A look starts with these: the whole face, its hue and its lightness less the light, each ring, and the light."""
LOOK_SIZE = 3 * COLOUR_TRIPLES + 9


def describe(flat: Picture, pixels: Array, diameter: float, half_size: Array) -> tuple[Array, Array]:
    """Each checker's look, and the mean brightness of its whole face. The board is in the middle of `flat`."""
    if not len(pixels):
        return np.zeros((0, LOOK_SIZE), np.float32), np.zeros(0)
    top, left = np.array(flat.shape[:2]) % BLOCK_PIXELS // 2
    rows, columns = np.array(flat.shape[:2]) // BLOCK_PIXELS
    middle = flat[top : top + rows * BLOCK_PIXELS, left : left + columns * BLOCK_PIXELS]
    small = cv2.resize(middle, (columns, rows), interpolation=cv2.INTER_AREA)
    white = white_level(small) + 5

    def opponent(levels: Array) -> Array:
        return np.log(levels.astype(np.float32) / np.float32(white) + 0.06) @ TO_OPPONENT.T

    angles = np.arange(RING_SAMPLES) * 2 * np.pi / RING_SAMPLES + RING_RADII[:, None] * 9
    rings = RING_RADII[:, None, None] * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    spots = pixels[:, None] + rings.reshape(-1, 2) * diameter * DETECTOR_PIXELS_A_CELL / 2
    x, y = cv2.split(spots.astype(np.float32))
    samples = cv2.remap(flat, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    face = opponent(samples)
    ranked = np.sort(face.transpose(0, 2, 1))
    whole = (ranked[..., ranked.shape[2] // 2 - 1] + ranked[..., ranked.shape[2] // 2]) / 2
    by_ring = (face - whole[:, None]).reshape(len(face), len(RING_RADII), RING_SAMPLES, 3).mean(axis=2)
    spread = ranked[:, 0, np.round(SPREAD_QUANTILES * (ranked.shape[2] - 1)).astype(int)] - whole[:, :1]
    faces = (pixels + 0.5 - np.array(flat.shape[1::-1]) / 2) / DETECTOR_PIXELS_A_CELL
    light = _light_at(opponent(small), faces, diameter, half_size)
    in_even_light = np.column_stack([whole[:, 0] - light[:, 3], hue_of(whole)])
    brightness = np.average(samples @ (0.114, 0.587, 0.299), axis=1, weights=np.repeat(RING_RADII, RING_SAMPLES))
    looks = np.column_stack(
        [whole, in_even_light, by_ring.reshape(len(face), -1), light, spread, whole[:, 0] - light[:, 5]]
    )
    return looks.astype(np.float32), brightness / 255


def hue_of(colours: Array) -> Array:
    """The direction of a colour's chroma, which glare leaves as it is. It fades to nothing for greys."""
    return colours[:, 1:] / (np.hypot(colours[:, 1:2], colours[:, 2:]) + 0.15)


def _light_at(small: Array, faces: Array, diameter: float, half_size: Array) -> Array:
    """How the bare board near each face differs from its twins. The pattern repeats every second column."""
    cell = DETECTOR_PIXELS_A_CELL // BLOCK_PIXELS
    half_bar = half_size[0] - COLUMNS / 2
    x, y = (
        (np.arange(count) + 0.5 - count / 2) / cell for count in (COLUMNS * cell, int(half_size[1] * cell - 0.5) * 2)
    )
    x += np.sign(x) * half_bar
    from_x, from_y = np.meshgrid(x * cell + (small.shape[1] - 1) / 2, y * cell + (small.shape[0] - 1) / 2)
    board = cv2.remap(small, from_x.astype(np.float32), from_y.astype(np.float32), cv2.INTER_LINEAR)
    squared_x, squared_y = (
        np.square(x - faces[:, :1], dtype=np.float32),
        np.square(y - faces[:, 1:], dtype=np.float32),
    )
    squared_to_nearest = (squared_x[:, None] + squared_y[..., None]).min(axis=0)
    bare = (squared_to_nearest > (0.62 * diameter + 0.05) ** 2).astype(np.float32)[..., None]

    def over_twins(values: Array) -> Array:
        total = values.reshape(len(y), COLUMNS // 2, 2 * cell, -1).sum(axis=1)
        return np.tile(total, (1, COLUMNS // 2, 1))

    usual = over_twins(board * bare) / (over_twins(bare) + 1e-3)
    odd = board - usual
    lighter = np.clip(0.5 + 2 * (usual[..., :1] - cv2.blur(usual[..., 0], (2 * cell, 3))[..., None]), 0.02, 0.98)

    def near(values: Array, weights: Array, cells: float) -> tuple[Array, Array]:
        across, down = np.exp(squared_x * (-0.5 / cells**2)), np.exp(squared_y * (-0.5 / cells**2))
        columns = down @ np.dstack([values * weights, weights]).reshape(len(y), -1)
        sums = (across[:, None] @ columns.reshape(len(faces), len(x), -1))[:, 0]
        area = 2 * np.pi * (cells * cell) ** 2
        return sums[:, :-1] / (sums[:, -1:] + 0.005 * area), sums[:, -1:] / area

    # Shade dims light and dark points alike, while glare lifts the dark ones more.
    on_light, on_dark = (near(odd[..., :1], bare * share, 0.8)[0] for share in (lighter, 1 - lighter))
    return np.column_stack([near(odd, bare, 1.2)[0], *near(odd[..., :1], bare, 0.45), on_light, on_dark])
