"""Close-up crops for the network that checks each spotted block: cubes, dice, decoys and the spotter's own mistakes."""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.training.cube.decoys import DECOY_PIXELS_A_CELL
from calibration.training.cube.pictures import SPRITE_SIDE_PIXELS, Block
from calibration.training.cube.samples import lay, spoiled
from calibration.training.looks import pick
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.vision.cube.network import PIXELS_A_CELL, TILING, USUAL_SIDE_CELLS, Check, CubeMap
from pi_companion.vision.dice.networks import CROP_PIXELS, CROPPED_SIDE_PIXELS, as_crops, cut, turn
from pi_companion.vision.networks import STRIDE, Network, white_level

BATCH_CROPS = 32
MISTAKE_SHARE = 0.15
MISTAKE_LOGIT = -2.5
SIDE_PIXELS = (11, 30)
"""How large a block is in the camera's picture."""
AIM_SPREAD, SIZE_SPREAD = 0.09, 0.13
"""How far off the spotter is: in sides, and in the logarithm of the side."""

Mistake = tuple[Picture, Array, float]
"""A table with no block on it, and the pixel and the side of one that the spotter sees there."""


def mistakes(spotter: Network, tables: list[Picture]) -> list[Mistake]:
    found = []
    for table in tables:
        maps = spotter.maps(table, TILING)
        logits = maps[CubeMap.TOP]
        is_peak = logits == cv2.dilate(logits, np.ones((3, 3), np.uint8))
        for row, column in np.argwhere(is_peak & (logits >= min(MISTAKE_LOGIT, logits.max()))):
            side = USUAL_SIDE_CELLS * PIXELS_A_CELL * float(np.exp(maps[CubeMap.LOG_SIDE, row, column]))
            found.append((table, (np.array([column, row]) + 0.5) * STRIDE, side))
    return found


def batches(
    tables: list[Picture], blocks: list[Block], wrong: list[Mistake], rng: Rng
) -> Iterator[list[tuple[Array, Array]]]:
    while True:
        yield [
            _of_mistake(pick(rng, wrong), rng)
            if rng.random() < MISTAKE_SHARE
            else close_up(pick(rng, tables), pick(rng, blocks), rng)
            for _ in range(BATCH_CROPS)
        ]


def close_up(table: Picture, block: Block, rng: Rng) -> tuple[Array, Array]:
    """The network's input, and its answer: the kind, the offset to the top face in sides, and the log of the side."""
    side = rng.uniform(*SIDE_PIXELS)
    size = round(3 * side)
    spot = rng.uniform(0.05, 0.95, 2) * table.shape[1::-1]
    ground = cut(table, spot, turn(0) * PIXELS_A_CELL * rng.uniform(0.45, 1.1) / side, size)
    middle, brightness = np.full(2, (size - 1) / 2), min(1.1, white_level(table[::12, ::12]) / 230)
    decoy_zoom = SPRITE_SIDE_PIXELS / DECOY_PIXELS_A_CELL / rng.uniform(0.55, 1.2)
    laid = lay(
        ground, block, middle, side * (decoy_zoom if block.decoy else 1), brightness * rng.uniform(0.6, 1.2), rng
    )
    if rng.random() < 0.25:
        laid = cv2.convertScaleAbs(laid, alpha=rng.uniform(0.25, 0.7))
    kind = Check.NONE if block.decoy else Check.MARKED if block.marked else Check.PIPPED
    return _aimed_at(spoiled(laid, rng), middle, side, kind, rng)


def _of_mistake(mistake: Mistake, rng: Rng) -> tuple[Array, Array]:
    table, centre, side = mistake
    size = round(3 * side)
    around = spoiled(cut(table, centre, turn(0), size), rng)
    return _aimed_at(around, np.full(2, (size - 1) / 2), side, Check.NONE, rng)


def _aimed_at(picture: Picture, centre: Array, side: float, kind: Check, rng: Rng) -> tuple[Array, Array]:
    offset, log_side = rng.normal(0, AIM_SPREAD, 2), rng.normal(0, SIZE_SPREAD)
    axes = turn(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15)) * side / np.exp(log_side)
    crop = cut(picture, centre - axes @ offset, axes / CROPPED_SIDE_PIXELS, CROP_PIXELS)
    if rng.random() < 0.3:
        crop = crop[..., rng.permutation(3)]
    return as_crops(crop[None])[0], np.array([kind, *offset, log_side], np.float32)
