"""Lays cubes and dice on crops of the drawn tables, anew for each step, and says where they are."""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.training.cube.decoys import DECOY_PIXELS_A_CELL
from calibration.training.cube.pictures import SPRITE_SIDE_PIXELS, Block
from calibration.training.looks import pick
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.vision.cube.network import PIXELS_A_CELL, USUAL_SIDE_CELLS, CubeMap
from pi_companion.vision.networks import STRIDE, as_input, white_level

CROP_PIXELS = 96
BATCH_CROPS = 12
MARKED_SIDE_CELLS = (0.5, 1.3)
PIPPED_SIDE_CELLS = (0.28, 0.9)
NEAR_STEPS = 1.1
"""How far from the middle of a top face the network is to fire."""


def batches(tables: list[Picture], blocks: list[Block], rng: Rng) -> Iterator[list[tuple[Array, Array]]]:
    while True:
        yield [sample(pick(rng, tables), blocks, rng) for _ in range(BATCH_CROPS)]


def sample(table: Picture, blocks: list[Block], rng: Rng) -> tuple[Array, Array]:
    """The network's input, and the maps that it should make of it."""
    # The margins get more than their share, because most of what can be mistaken for a cube lies there.
    top, left = (np.clip(rng.uniform(-0.15, 1.15, 2), 0, 1) * np.subtract(table.shape[:2], CROP_PIXELS)).astype(int)
    crop = table[top : top + CROP_PIXELS, left : left + CROP_PIXELS]
    crop = np.ascontiguousarray(crop[:: pick(rng, [1, -1]), :: pick(rng, [1, -1])])
    if rng.random() < 0.3:
        crop = np.ascontiguousarray(crop[..., rng.permutation(3)])
    if rng.random() < 0.6:
        # The tables were resampled twice, and would otherwise be softer than what is laid on them.
        crop = _sharpened(crop, rng.uniform(0.3, 1.6))
    white = white_level(table[::12, ::12])
    target = np.zeros((CubeMap.LOG_SIDE + 1, CROP_PIXELS // STRIDE, CROP_PIXELS // STRIDE), np.float32)
    laid: list[tuple[Array, float]] = []
    for _ in range(pick(rng, [1, 2, 3, 4, 5, 6])):
        block, centre = pick(rng, blocks), rng.uniform(4, CROP_PIXELS - 4, 2)
        side = np.exp(rng.uniform(*np.log(MARKED_SIDE_CELLS if block.marked else PIPPED_SIDE_CELLS))) * PIXELS_A_CELL
        if block.decoy:
            side = SPRITE_SIDE_PIXELS * PIXELS_A_CELL / DECOY_PIXELS_A_CELL * rng.uniform(0.9, 1.15)
        reach = side * (1.3 if block.decoy else 0.7)
        if all(np.hypot(*(centre - other)) > reach + other_reach for other, other_reach in laid):
            laid.append((centre, reach))
            crop = lay(crop, block, centre, side, min(1.1, white / 230 * rng.uniform(0.6, 1.2)), rng)
            if not block.decoy:
                _label(target, block, centre, side)
    return as_input(spoiled(crop, rng), white * rng.uniform(0.8, 1.4)), target


def lay(crop: Picture, block: Block, centre: Array, side: float, brightness: float, rng: Rng) -> Picture:
    """The square crop with the block on it."""
    zoom = side / SPRITE_SIDE_PIXELS
    axes = np.diag(rng.normal(zoom, zoom * 0.04, 2) * rng.choice((-1, 1), 2))[:: pick(rng, [1, -1])]
    move = np.column_stack([axes, centre - axes.sum(axis=1) * (len(block.colour) - 1) / 2])
    softness = rng.uniform(0.25, 0.5) / zoom
    colour, through = (
        cv2.warpAffine(
            cv2.GaussianBlur(layer, (3, 3), softness),
            move,
            crop.shape[:2],
            borderValue=(outside,) * 3,
        )
        for layer, outside in ((block.colour, 0), (block.through, 255))
    )
    covered = cv2.addWeighted(cv2.multiply(crop, through, scale=1 / 255), 1, colour, brightness, 0)
    if rng.random() < 0.2:
        # The wall of a tray hides the foot of a cube, and a finger may hide its edge.
        rows, columns = np.arange(len(crop))[:, None], np.arange(len(crop))[None]
        along = pick(rng, [rows - centre[1], columns - centre[0]]) * pick(rng, [1, -1])
        hidden = (along > side * rng.uniform(0.35, 0.7)) & (through[..., 1] < 255)
        covered[hidden] = crop[hidden]
    return covered


def _label(target: Array, block: Block, centre: Array, side: float) -> None:
    columns, rows = np.meshgrid(np.arange(target.shape[2]), np.arange(target.shape[1]))
    x, y = (centre - (STRIDE - 1) / 2) / STRIDE
    near = np.hypot(x - columns, y - rows) < NEAR_STEPS
    target[CubeMap.TOP, near], target[CubeMap.MARKED, near] = 1, block.marked
    target[CubeMap.OFFSET, near], target[CubeMap.OFFSET + 1, near] = x - columns[near], y - rows[near]
    target[CubeMap.LOG_SIDE, near] = np.log(side / PIXELS_A_CELL / USUAL_SIDE_CELLS)


def _sharpened(crop: Picture, amount: float) -> Picture:
    return cv2.addWeighted(crop, 1 + amount, cv2.GaussianBlur(crop, (5, 5), 1), -amount, 0)


def spoiled(crop: Picture, rng: Rng) -> Picture:
    """The crop through a poor lens, a noisy sensor and lossy compression."""
    if rng.random() < 0.35:
        crop = cv2.GaussianBlur(crop, (5, 5), rng.uniform(0.3, 0.9))
    if rng.random() < 0.3:
        crop = _sharpened(crop, rng.uniform(0.3, 1.2))
    grain, weight = np.frombuffer(rng.bytes(crop.size), np.uint8).reshape(crop.shape), rng.uniform(0, 0.28) ** 2
    crop = cv2.addWeighted(crop, 1, grain, weight, -127.5 * weight)
    if rng.random() < 0.5:
        jpeg = cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(65, 98))])[1]
        crop = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return crop
