"""Cuts training samples from drawn scenes, with the maps that each network should answer."""

from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np

from calibration.training.clutter import litter
from calibration.training.looks import any_material, pick
from calibration.training.scenes import Scene
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import Canvas, heading
from pi_companion.simulator.drawing.materials import noise
from pi_companion.simulator.drawing.renderer import MAP_STEP_PIXELS
from pi_companion.vision.board.fitting import ideal_maps
from pi_companion.vision.board.geometry import transform
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL, FINDER_PIXELS_A_CELL, STRIDE, Detector, as_input

DETECTOR_CROP = 128
FINDER_CROP = 192
BACKDROPS = 1000
"""Pictures with no board are kept, because drawing one costs more than all else in a sample."""
MIN_PILE_OFFSET_DIAMETERS = 0.07


def spoil(picture: Picture, rng: Rng, cell: float) -> Picture:
    """Other colours, shade, glare, blur and noise. `cell` is in pixels."""
    shape = picture.shape[:2]
    if rng.random() < 0.3:
        picture = picture[..., rng.permutation(3)]
    levels = (np.arange(256, dtype=np.float32) / 255) ** float(np.exp(rng.normal(0, 0.22)))
    mixing = np.eye(3) + rng.uniform(-0.35, 0.55) * (1 / 3 - np.eye(3))
    values: Array = cv2.transform(cv2.LUT(np.ascontiguousarray(picture), levels), mixing * rng.normal(1, 0.05, (3, 1)))
    if rng.random() < 0.3:
        edge = np.clip(noise(rng, shape, cell * rng.uniform(2, 8)) * np.exp(rng.uniform(0, 3)), 0, 1)
        values *= 1 - edge[..., None] * rng.uniform(0.2, 0.7)
    if rng.random() < 0.2:
        edge = np.clip((noise(rng, shape, cell * rng.uniform(1.5, 6)) - 0.4) * np.exp(rng.uniform(-0.7, 1.3)), 0, 1)
        values += (1 - values) * edge[..., None] * rng.uniform(0.2, 0.8)
    if rng.random() < 0.25:
        values = cv2.GaussianBlur(
            values, (0, 0), cell * rng.uniform(0.01, 0.065), sigmaY=cell * rng.uniform(0.01, 0.065)
        )
    if rng.random() < 0.3:
        values += noise(rng, shape, rng.uniform(1, 2.5))[..., None] * rng.uniform(0, 0.03)
    return np.clip(values * 255, 0, 255).astype(np.uint8)


def _crop_to_plane(rng: Rng, centre: Array, side: int, scale: float, angle: float, stretch: float) -> Array:
    """From a crop's pixels to a plane of which it shows `scale` pixels a unit, mirrored at random."""
    linear = np.array([heading(angle), heading(angle + np.pi / 2)]) @ np.diag(rng.choice((-1, 1), 2)) / scale
    linear = linear @ np.array([[1, rng.normal(0, 0.03)], [0, np.exp(rng.normal(0, stretch))]])
    return np.vstack([np.column_stack([linear, centre - linear @ np.full(2, side / 2)]), [0, 0, 1]])


def _shrinking(step: float) -> Array:
    """From pixels to those of a picture `step` times smaller."""
    shift = 0.5 / step - 0.5
    return np.array([[1 / step, 0, shift], [0, 1 / step, shift], [0, 0, 1]])


def _warp(source: Array, matrix: Array, side: int, border: int = cv2.BORDER_CONSTANT) -> Array:
    return cv2.warpPerspective(
        source, matrix, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=border
    )


def _cover_map(hidden: Array, to_picture: Array, side: int) -> Array:
    cover = _warp(hidden, _shrinking(2) @ to_picture, side)
    return cv2.resize(cover, (side // STRIDE, side // STRIDE), interpolation=cv2.INTER_AREA) / np.float32(255)


def detector_samples(scene: Scene, rng: Rng) -> list[tuple[Array, Array]]:
    return detector_crops(scene, (_worth_a_crop(scene, rng) for _ in range(2)), rng)


def _worth_a_crop(scene: Scene, rng: Rng) -> Array:
    checkers, anywhere = scene.spots, rng.uniform(-0.5, 0.5, 2) * scene.size
    if len(checkers) and rng.random() < 0.68:
        return np.asarray(checkers[rng.integers(len(checkers))] * 0.9 + rng.normal(0, 0.7, 2))
    # Hit checkers stand alone in the middle, among the dice, the cube and the hinges.
    return rng.normal(0, 1, 2) if rng.random() < 0.4 else anywhere


def detector_crops(scene: Scene, middles: Iterable[Array], rng: Rng) -> list[tuple[Array, Array]]:
    """`middles` are on the board, in cells."""
    picture, hidden, flatten, spots = scene.picture, scene.hidden, scene.to_picture, scene.spots
    # A pile that cannot be seen would only teach the network to guess.
    offsets = np.linalg.norm(spots[:, None] - spots[~scene.piled], axis=2).min(axis=1, initial=np.inf)
    visible = ~scene.piled | (offsets > MIN_PILE_OFFSET_DIAMETERS * scene.diameter)
    samples = []
    for centre in middles:
        scale = DETECTOR_PIXELS_A_CELL * float(np.exp(rng.normal(0, 0.08)))
        to_picture = flatten @ _crop_to_plane(rng, centre, DETECTOR_CROP, scale, rng.normal(0, 0.04), 0.1)
        crop = spoil(_warp(picture, to_picture, DETECTOR_CROP), rng, scale)
        centres = transform(scene.centres, np.linalg.inv(to_picture))
        target = _checker_maps(
            centres[visible],
            scene.piled[visible],
            scene.diameter * scale,
            _cover_map(hidden, to_picture, DETECTOR_CROP),
        )
        samples.append(
            (as_input(crop) * np.float32(rng.uniform(0.7, 1.05)) + np.float32(rng.uniform(-0.25, 0.05)), target)
        )
    return samples


def _checker_maps(centres: Array, piled: Array, diameter: float, cover: Array) -> Array:
    side = len(cover)
    target = np.zeros((len(Detector) + 4, side, side), np.float32)
    target[Detector.COVER] = cover
    target[Detector.LOG_DIAMETER] = np.log(diameter / DETECTOR_PIXELS_A_CELL)
    steps = (centres + 0.5) / STRIDE - 0.5
    nearest = np.clip(np.round(steps), 0, side - 1).astype(int)
    shown = (np.abs(steps - side / 2) < side / 2 + 3).all(axis=1)
    shown &= cv2.blur(cover, (5, 5))[nearest[:, 1], nearest[:, 0]] < 0.65
    grid = np.stack(np.meshgrid(np.arange(side), np.arange(side))).astype(np.float32)
    for channel, layer in ((Detector.FLOOR, ~piled), (Detector.PILED, piled)):
        if (shown & layer).any():
            offsets = steps[shown & layer].astype(np.float32)[:, :, None, None] - grid
            distances = np.sqrt((offsets**2).sum(axis=1)) * STRIDE / diameter
            closest = distances.argmin(axis=0)
            target[channel] = np.clip((0.34 - distances.min(axis=0)) / 0.16, 0, 1)
            target[channel + 1 : channel + 3] = np.take_along_axis(offsets, closest[None, None], axis=0)[0]
    return target


def finder_samples(scene: Scene, rng: Rng) -> list[tuple[Array, Array]]:
    """Most are flattened, as for refining corners. The others lie as the camera saw them, turned any way."""
    flatten, side = scene.to_picture, FINDER_CROP
    native = np.sqrt(cv2.contourArea(scene.corners.astype(np.float32)) / np.prod(scene.size))
    centre = rng.normal(0, 2.2 if rng.random() < 0.75 else 6, 2)
    if rng.random() < 0.6:
        scale = FINDER_PIXELS_A_CELL * float(np.exp(rng.normal(0, 0.12)))
        to_picture = flatten @ _crop_to_plane(rng, centre, side, scale, rng.normal(0, 0.05), 0.12)
    else:
        scale = float(np.exp(rng.uniform(np.log(7.5), np.log(23))))
        angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.6 else pick(rng, [0, 0, np.pi / 2]) + rng.normal(0, 0.1)
        to_picture = _crop_to_plane(rng, transform(centre[None], flatten)[0], side, scale / native, angle, 0.05)
    shrink = max(1.0, native / scale / 1.3)
    small = cv2.resize(scene.picture, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    inside = _warp(np.full(small.shape[:2], 255, np.uint8), _shrinking(shrink) @ to_picture, side) == 255
    crop = _warp(small, _shrinking(shrink) @ to_picture, side)
    target = _board_maps(scene, to_picture)
    if rng.random() < 0.08:
        inside[:], target[:] = False, 0
    if not inside.all() and (rng.random() < 0.6 or not inside.any()):
        crop = np.where(inside[..., None], crop, _boardless(int(rng.integers(BACKDROPS))))
    target[:, ~inside[2::STRIDE, 2::STRIDE]] = 0
    return [(as_input(spoil(crop, rng, scale * 0.8)), target)]


@cache
def _boardless(seed: int) -> Picture:
    rng = np.random.default_rng(seed)
    scale = rng.uniform(8, 22)
    canvas = Canvas(any_material(rng, busy=0.5).swatch(rng, (FINDER_CROP, FINDER_CROP), scale * 2), (0, 0), scale)
    litter(canvas, pick(rng, [0, 10, 40, 90]), rng)
    return canvas.pixels


def _board_maps(scene: Scene, to_picture: Array) -> Array:
    side = FINDER_CROP // STRIDE
    to_blocks = _shrinking(MAP_STEP_PIXELS) @ to_picture @ np.linalg.inv(_shrinking(STRIDE))
    points = _warp(scene.plane.astype(np.float32), to_blocks, side, cv2.BORDER_REPLICATE)
    cover = _cover_map(scene.hidden, to_picture, FINDER_CROP)
    return np.concatenate([ideal_maps(points, *scene.size, is_grid=scene.is_grid), cover[None]]).astype(np.float32)
