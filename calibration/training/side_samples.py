"""Training samples for telling the sides apart: the checkers of one board, in its own light and under another."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.training.scenes import Scene
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import heading
from pi_companion.simulator.drawing.materials import noise
from pi_companion.vision.board.geometry import transform
from pi_companion.vision.checkers.appearance import COLOUR_TRIPLES, describe, hue_of
from pi_companion.vision.checkers.sides import EXEMPLARS_A_SIDE, pairs
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL

SET_SIZE = 34
NEITHER = 2
DECOYS = 3


@dataclass(frozen=True, slots=True)
class _Described:
    looks: tuple[Array, Array]
    faces: Array
    sides: Array


_described: dict[int, _Described] = {}


def sides_samples(scene: Scene, rng: Rng) -> list[tuple[Array, Array]]:
    if id(scene) not in _described:
        _described[id(scene)] = _describe(scene, rng)
    board = _described[id(scene)]
    now, earlier = (board.looks[index] for index in rng.permutation(2))
    by_side = [np.flatnonzero(board.sides == side) for side in (0, 1)]
    recalled = np.zeros(0, int)
    if rng.random() < 0.4 and min(map(len, by_side)) >= EXEMPLARS_A_SIDE:
        recalled = np.concatenate([rng.permutation(side)[:EXEMPLARS_A_SIDE] for side in by_side])
    # Checkers are listed row by row, so a run of them keeps its rows whole.
    shown = [np.roll(side, rng.integers(15))[: 15 if rng.random() < 0.8 else rng.integers(12)] for side in by_side]
    decoys = np.flatnonzero(board.sides == NEITHER)[: rng.choice([0, 0, 1, DECOYS])]
    present = np.concatenate([*shown, decoys])
    room = SET_SIZE - len(recalled)
    present = present[np.sort(rng.permutation(len(present))[:room])]
    chosen = np.concatenate([present, recalled])
    if len(present) < 2:
        return []

    sides = board.sides[chosen]
    looks = _recoloured(np.concatenate([now[present], earlier[recalled]]), rng)
    weights = np.where((sides == NEITHER) | (rng.random(len(chosen)) < 0.05), rng.random(len(chosen)), 1)
    same = (sides[:, None] == sides) & (sides != NEITHER)
    asked = ~np.eye(len(chosen), dtype=bool) & ~np.outer(sides == NEITHER, sides == NEITHER)
    padding = ((0, 0), *[(0, SET_SIZE - len(chosen))] * 2)
    question = pairs(looks, board.faces[chosen], np.arange(len(chosen)) >= len(present), weights)
    return [(np.pad(question, padding), np.pad(np.array([same, asked], np.float32), padding))]


def _recoloured(looks: Array, rng: Rng) -> Array:
    """Any hue, and often so little of it that only lightness is left."""
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.5 else 0.0
    strength = rng.uniform(0.15, 0.6) if rng.random() < 0.25 else rng.uniform(0.7, 1.3)
    triples = looks[:, : 3 * COLOUR_TRIPLES].reshape(len(looks), -1, 3).copy()
    triples[..., 1:] = triples[..., 1:] @ np.array([heading(angle), heading(angle + np.pi / 2)]) * strength
    triples[:, 1, 1:] = hue_of(triples[:, 0])
    recoloured = np.column_stack([triples.reshape(len(looks), -1), looks[:, 3 * COLOUR_TRIPLES :]])
    return recoloured * rng.uniform(0.7, 1.2) + rng.normal(0, rng.uniform(0, 0.015), looks.shape)


def _describe(scene: Scene, rng: Rng) -> _Described:
    flat, to_plane = scene.flattened(0.8)
    half_size, size = np.array(scene.size) / 2, np.array(flat.shape[1::-1])
    centres, hidden = transform(scene.spots, np.linalg.inv(to_plane)), scene.hidden
    x, y = np.clip(scene.centres / 2, 0, np.array(hidden.shape[::-1]) - 1).astype(int).T
    reach = 0.7 * scene.diameter * DETECTOR_PIXELS_A_CELL
    overlaps = np.linalg.norm(centres[:, None] - centres, axis=2) < reach
    under_other_side = (overlaps & scene.piled & (scene.sides[:, None] != scene.sides)).any(axis=1)
    shown = (hidden[y, x] == 0) & ((centres > 0) & (centres < size)).all(axis=1) & ~under_other_side
    decoys = rng.uniform(0.1, 0.9, (DECOYS, 2)) * size
    decoys = decoys[(np.linalg.norm(decoys[:, None] - centres, axis=2) > reach * 1.3).all(axis=1)]
    spots = np.concatenate([centres[shown], decoys])
    first, second = (
        describe(picture, spots + rng.normal(0, 0.7, spots.shape), scene.diameter, half_size)[0]
        for picture in (flat, _relit(flat, rng))
    )
    sides = np.concatenate([scene.sides[shown], np.full(len(decoys), NEITHER)])
    return _Described((first, second), transform(spots, to_plane), sides)


def _relit(flat: Picture, rng: Rng) -> Picture:
    """Under another lamp, with shade and glare, but with the same checkers."""
    shape, cell = (flat.shape[0] // 4, flat.shape[1] // 4), DETECTOR_PIXELS_A_CELL / 4
    gain = np.exp(noise(rng, shape, cell * 9) * rng.uniform(0, 0.25))[..., None] * rng.normal(1, 0.06, 3) * 0.9
    veil = np.zeros_like(gain)
    if rng.random() < 0.6:
        shade = np.clip(noise(rng, shape, cell * rng.uniform(3, 10)) * np.exp(rng.uniform(0, 3)), 0, 1)
        gain *= 1 - shade[..., None] * rng.uniform(0.2, 0.7) * rng.normal(1, 0.06, 3)
    if rng.random() < 0.5:
        glare = np.clip((noise(rng, shape, cell * rng.uniform(2.5, 8)) - 0.5) * np.exp(rng.uniform(-0.7, 1)), 0, 1)
        veil += glare[..., None] * rng.uniform(0.2, 0.8)
        gain *= 1 - veil * (rng.random() < 0.6)
    times, plus = (
        cv2.resize(np.clip(each, 0, 255).astype(np.uint8), flat.shape[1::-1]) for each in (gain * 128, veil * 255)
    )
    lit = cv2.add(cv2.multiply(flat, times, scale=1 / 128), plus)
    return cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.5, 1.8)) if rng.random() < 0.25 else lit
