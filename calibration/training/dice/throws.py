"""Small labelled pictures of thrown dice, and whole boards without any, drawn in shards that later runs reuse."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from calibration.training.dice.grounds import GROUND_PIXELS, PIXELS_A_SIDE, draw_ground
from calibration.training.dice.looks import photographed, wild_die
from calibration.training.looks import any_material, pick, skin
from calibration.training.scenes import Scene, draw_scene
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import Canvas, heading
from pi_companion.simulator.drawing.dice import trace
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover, Die, paint_cover
from pi_companion.simulator.drawing.optics import Light
from pi_companion.vision.dice.networks import Face

SHARD_BOARDS = 100
SHARD_THROWS = 1000
SHARD_BLANKS = 800
CAMERA_SCALES = ((0.43, 0.6), (0.55, 0.85), (0.8, 1.0))
MAX_TILT_DEGREES = 62
PIP_PLACES = np.array([(x, y) for x in (-0.25, 0, 0.25) for y in (-0.25, 0, 0.25)])
"""In sides. A die is hidden if any of them is."""
MAX_COVERED_PIP_PLACES = 5
COVER_REACHES: list[tuple[Literal["hand", "cup", "slab"], float]] = [("hand", 1.0), ("cup", 0.5), ("slab", 0.8)]
"""From a cover's middle to its edge, in its own widths."""


@dataclass(frozen=True, slots=True)
class Throw:
    """One drawn picture of thrown dice, with a row of each array for each die.

    The camera leans towards the bottom of the picture.
    """

    jpeg: Array
    tilt: float
    centres: Array
    """The middle of each top face, in pixels."""
    sides: Array
    faces: Array
    """Each die's `Face`."""

    @property
    def picture(self) -> Picture:
        return decoded(self.jpeg)


def decoded(jpeg: Array) -> Picture:
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def draw_throw(boards: list[Scene], rng: Rng) -> list[Throw]:
    """One throw as several cameras see it, because the dice cost more to draw than the camera does."""
    picture = draw_ground(boards, 0.25, rng)
    tilt = np.radians(pick(rng, [rng.uniform(0, 22), rng.uniform(8, 40), rng.uniform(15, MAX_TILT_DEGREES)]))
    to_eye, squash = np.array([0, np.sin(tilt), np.cos(tilt)]), np.cos(tilt)
    to_lamp = np.array([*heading(rng.uniform(0, 2 * np.pi)) * rng.uniform(0, 1.3), 1])
    light = Light(shadow=rng.uniform(0.05, 0.7), softness=rng.uniform(0.01, 0.22))
    spots = _scatter(rng)
    centres = np.floor(spots * (1, squash) * PIXELS_A_SIDE + GROUND_PIXELS / 2) + 0.5
    sides = PIXELS_A_SIDE * rng.uniform(0.85, 1.05, len(spots))
    dice: list[Die] = []
    for centre, side in zip(centres, sides, strict=True):
        if not dice or rng.random() < 0.6:
            make = wild_die(rng, tuple(cv2.getRectSubPix(picture, (1, 1), centre.tolist())[0, 0].tolist()))
            angle = rng.uniform(0, 2 * np.pi)
        angle += rng.uniform(0, 2 * np.pi) if rng.random() < 0.75 else 0
        finish = replace(make.finish, seed=int(rng.integers(2**16)))
        dice.append(replace(make, value=int(rng.integers(1, 7)), angle=angle, finish=finish))
        trace(dice[-1], to_eye, to_lamp, light, side, squash).paste(picture, centre)
    faces = np.array([Face.NONE if die.is_cube else die.value - 1 for die in dice])
    if rng.random() < 0.3:
        mask = _cover(picture, pick(rng, list(centres)), light, rng)
        for index, die in enumerate(dice):
            axes = np.array([heading(die.angle - np.pi / 4), heading(die.angle + np.pi / 4)])
            x, y = (centres[index] + PIP_PLACES @ axes * (1, squash) * sides[index]).round().astype(int).T
            if (covered := np.count_nonzero(mask[y, x])) and not die.is_cube:
                faces[index] = Face.HIDDEN if covered <= MAX_COVERED_PIP_PLACES else Face.NONE
    return [
        Throw(photographed(picture, scale, rng), tilt, (centres + 0.5) * scale - 0.5, sides * scale, faces)
        for scale in rng.uniform(*np.transpose(CAMERA_SCALES)).tolist()
    ]


def _scatter(rng: Rng) -> Array:
    """Places on the floor, in sides, from far to near. Many of them touch."""
    reach, spots = GROUND_PIXELS / PIXELS_A_SIDE / 2 - 1, list[Array]()
    for _ in range(rng.integers(4, 14)):
        beside = spots and rng.random() < 0.35
        spot = (
            spots[-1] + heading(rng.uniform(0, 6.3)) * rng.uniform(1, 1.4) if beside else rng.uniform(-1, 1, 2) * reach
        )
        if np.abs(spot).max() <= reach and all(np.hypot(*(spot - other)) > (1.0 if beside else 1.5) for other in spots):
            spots.append(spot)
    return np.array(sorted(spots, key=lambda spot: spot[1]))


def _cover(picture: Picture, centre: Array, light: Light, rng: Rng) -> Array:
    """Puts the edge of a hand, a checker, a cup or a wall near a die. Returns the mask of what it hides."""
    canvas, angle = Canvas(picture, (0, 0), PIXELS_A_SIDE * 2), rng.uniform(0, 2 * np.pi)
    kind, reach = pick(rng, COVER_REACHES)
    if kind == "hand":
        size, material = rng.uniform(1.8, 2.8), Material(skin(rng), "mottle", 0.04)
    else:
        size, material = rng.uniform(0.9, 2), any_material(rng)
    x, y = centre / canvas.scale + heading(angle) * (size * reach + rng.normal(0, 0.1))
    return paint_cover(canvas, Cover(kind, x, y, angle, size, material, None, int(rng.integers(2**31))), light)


def draw_boards(folder: Path, number: int) -> None:
    if not (file := folder / f"boards-{number:03}.pickle").exists():
        rng = np.random.default_rng([6, number])
        _save([draw_scene(rng, dice=False) for _ in range(SHARD_BOARDS)], file)


def draw_throws(folder: Path, number: int) -> None:
    if not (file := folder / f"throws-{number:03}.pickle").exists():
        boards, rng = load(folder, "boards"), np.random.default_rng([7, number])
        _save([throw for _ in range(SHARD_THROWS) for throw in draw_throw(boards, rng)], file)


def draw_blanks(folder: Path, number: int) -> None:
    """JPEG files with no dice, through the same cameras."""
    if not (file := folder / f"blanks-{number:03}.pickle").exists():
        boards, rng = load(folder, "boards"), np.random.default_rng([8, number])
        _save(
            [photographed(draw_ground(boards, 0.9, rng), rng.uniform(0.45, 1), rng) for _ in range(SHARD_BLANKS)], file
        )


def load(folder: Path, kind: str) -> list[Any]:
    return [each for file in sorted(folder.glob(f"{kind}-*.pickle")) for each in pickle.loads(file.read_bytes())]


def _save(pictures: list[Any], file: Path) -> None:
    file.with_suffix(".part").write_bytes(pickle.dumps(pictures))
    file.with_suffix(".part").rename(file)
