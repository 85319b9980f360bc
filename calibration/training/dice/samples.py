"""Cuts the drawn pictures into batches for the two dice networks."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from calibration.training.dice.throws import Throw, decoded
from calibration.training.looks import pick
from calibration.training.scenes import Scene
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.vision.dice.networks import (
    CROP_PIXELS,
    CROPPED_SIDE_PIXELS,
    SPOTTED_SIDE_PIXELS,
    Face,
    Spot,
    as_crops,
    cut,
    turn,
)
from pi_companion.vision.networks import STRIDE, as_input

SPOTTER_CROP_PIXELS = 56
SPOTTER_THROWS, SPOTTER_BOARD_CROPS, SPOTTER_BLANKS = 17, 6, 8
FACE_THROWS, FACE_DICE_A_THROW, FACE_DECOYS = 16, 3, 16
ANY_WAY_UP_RADIANS = (0.6, 0.8)
"""Past a tilt in this range a side face looks like the top, so the top is only shown where it is: further up."""
PEAK_SIDES = 0.2

_STEPS = np.arange(SPOTTER_CROP_PIXELS // STRIDE) * STRIDE + (STRIDE - SPOTTER_CROP_PIXELS) / 2
_LATTICE = np.stack(np.meshgrid(_STEPS, _STEPS)).astype(np.float32)


def _axes(tilt: float, rng: Rng) -> Array:
    angle = rng.uniform(0, 2 * np.pi) if tilt < rng.uniform(*ANY_WAY_UP_RADIANS) else rng.normal(0, 0.3)
    return turn(angle, mirrored=rng.random() < 0.5) @ (np.eye(2) + rng.normal(0, 0.035, (2, 2)))


def _recoloured(crop: Picture, rng: Rng) -> Picture:
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.3 else np.eye(3)
    grey = rng.uniform(-0.25, 0.5)
    return cv2.transform(crop, (mix * (1 - grey) + grey / 3) * rng.normal(1, 0.06, (3, 1)) * rng.uniform(0.6, 1.25))


def spotter_batches(
    throws: list[Throw], boards: list[Scene], blanks: list[Array], rng: Rng
) -> Iterator[list[tuple[Array, Array]]]:
    while True:
        board = pick(rng, boards).picture
        board = cv2.pyrDown(board) if rng.random() < 0.3 else board
        yield [
            *(_spotter_sample(pick(rng, throws), rng) for _ in range(SPOTTER_THROWS)),
            *(_blank_sample(board, rng) for _ in range(SPOTTER_BOARD_CROPS)),
            *(_blank_sample(decoded(pick(rng, blanks)), rng) for _ in range(SPOTTER_BLANKS)),
        ]


def _spotter_sample(throw: Throw, rng: Rng) -> tuple[Array, Array]:
    """A few are close-ups, to be left to a smaller copy of the picture: a lone pip looks like a one."""
    close_up = rng.random() < 0.04
    zoom = (
        SPOTTED_SIDE_PIXELS * np.exp(rng.uniform(1.2, 2.1) if close_up else rng.uniform(-0.55, 0.55)) / throw.sides[0]
    )
    axes = _axes(throw.tilt * rng.uniform(0.6, 1), rng) / zoom
    centre = pick(rng, list(throw.centres)) + rng.uniform(-20, 20, 2) / zoom
    crop = _recoloured(cut(throw.picture, centre, axes, SPOTTER_CROP_PIXELS), rng)
    target = np.zeros((Spot.LOG_SIDE + 1, *_LATTICE.shape[1:]), np.float32)
    if (dice := (throw.faces != Face.NONE) & (not close_up)).any():
        sides = throw.sides[dice] * zoom
        offsets = ((throw.centres[dice] - centre) @ np.linalg.inv(axes).T)[:, :, None, None] - _LATTICE
        heat = np.exp(-0.5 * (offsets**2).sum(axis=1) / np.maximum(sides * PEAK_SIDES, 2.8)[:, None, None] ** 2)
        nearest = heat.argmax(axis=0)
        target[Spot.TOP] = heat.max(axis=0)
        target[Spot.OFFSET : Spot.LOG_SIDE] = np.take_along_axis(offsets, nearest[None, None], 0)[0] / STRIDE
        target[Spot.LOG_SIDE] = np.log(sides / SPOTTED_SIDE_PIXELS)[nearest]
    return as_input(crop), target


def _blank_sample(board: Picture, rng: Rng) -> tuple[Array, Array]:
    centre, axes = rng.uniform(0.2, 0.8, 2) * board.shape[1::-1], _axes(0, rng) * np.exp(rng.uniform(-0.3, 0.75))
    crop = _recoloured(cut(board, centre, axes, SPOTTER_CROP_PIXELS), rng)
    return as_input(crop), np.zeros((Spot.LOG_SIDE + 1, *_LATTICE.shape[1:]), np.float32)


def face_batches(throws: list[Throw], decoys: Iterator[Picture], rng: Rng) -> Iterator[list[tuple[Array, Array]]]:
    while True:
        samples = [sample for _ in range(FACE_THROWS) for sample in _face_samples(pick(rng, throws), rng)]
        for decoy in islice(decoys, FACE_DECOYS):
            centre, axes = rng.normal(len(decoy) / 2, 1.5, 2), _axes(0, rng) * np.exp(rng.normal(0, 0.12))
            samples.append((cut(decoy, centre, axes, CROP_PIXELS), np.array([Face.NONE, 0, 0, 0, 0, 0])))
        crops = as_crops(np.array([_recoloured(crop, rng) for crop, _ in samples]))
        yield [(crop, target.astype(np.float32)) for crop, (_, target) in zip(crops, samples, strict=True)]


def _face_samples(throw: Throw, rng: Rng) -> Iterator[tuple[Picture, Array]]:
    """A target is the `Face`, then the offset, the side and the lean."""
    picture = throw.picture
    for index in np.resize(rng.permutation(len(throw.faces)), FACE_DICE_A_THROW):
        axes = _axes(throw.tilt, rng)
        side = throw.sides[index]
        face = throw.faces[index]
        sloppiness = 1.0 if rng.random() < 0.4 else 0.4
        offset, log_side = rng.normal(0, 0.13 * sloppiness, 2), rng.normal(0, 0.2 * sloppiness)
        if rng.random() < 0.05:
            offset = turn(rng.uniform(0, 2 * np.pi))[0] * rng.uniform(0.6, 1.1)
        centre = throw.centres[index] - axes @ offset * side
        if np.hypot(*offset) >= 0.6:
            if np.hypot(*(throw.centres - centre).T).min() < 0.55 * side:
                continue
            face = Face.NONE
        crop = cut(picture, centre, axes * side / CROPPED_SIDE_PIXELS / np.exp(log_side), CROP_PIXELS)
        lean = np.linalg.solve(axes, (0, -np.sin(throw.tilt)))
        yield crop, np.array([face, *offset * np.exp(log_side), log_side, *lean])
