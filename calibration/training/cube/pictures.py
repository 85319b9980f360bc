"""Flattened tables with no cube or dice, and sprites of cubes and dice to lay on them, in shards that runs reuse."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from calibration.training import clutter
from calibration.training.cube.decoys import draw_decoy
from calibration.training.dice.looks import wild_die
from calibration.training.looks import any_colour, deep, pale, pick, unlike, wild_light, wild_look, wild_view
from calibration.training.scenes import LAYOUTS, arrange
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.board import BoardLook
from pi_companion.simulator.drawing.canvas import Canvas, heading, rectangle, shaded
from pi_companion.simulator.drawing.clock import GameClock, paint_clock
from pi_companion.simulator.drawing.cube_faces import draw_logo
from pi_companion.simulator.drawing.dice import trace
from pi_companion.simulator.drawing.optics import Light
from pi_companion.simulator.drawing.renderer import Renderer, TableLook
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.board.geometry import Flattener, Geometry
from pi_companion.vision.cube.network import MARGIN_CELLS, PIXELS_A_CELL

SHARD_TABLES = 100
SHARD_SPRITES = 500
SHARD_DECOYS = 300
SPRITE_SIDE_PIXELS = 26
MAX_TILT_DEGREES = 55


@dataclass(frozen=True, slots=True)
class Block:
    """The sprite of a cube, a die or a decoy, in bytes."""

    colour: Array
    through: Array
    """How much of the background shows."""
    marked: bool = False
    decoy: bool = False


def draw_shard(folder: Path, number: int) -> None:
    file = folder / f"{number:03}.pickle"
    if not file.exists():
        cv2.setNumThreads(1)
        rng = np.random.default_rng([64, number])
        tables, blocks = [draw_table(rng) for _ in range(SHARD_TABLES)], [draw_block(rng) for _ in range(SHARD_SPRITES)]
        rng = np.random.default_rng([65, number])
        blocks += [Block(*draw_decoy(rng), decoy=True) for _ in range(SHARD_DECOYS)]
        file.with_suffix(".part").write_bytes(pickle.dumps((tables, blocks)))
        file.with_suffix(".part").rename(file)


def load(folder: Path) -> tuple[list[Picture], list[Block]]:
    shards = [pickle.loads(file.read_bytes()) for file in sorted(folder.glob("*.pickle"))]
    return [each for tables, _ in shards for each in tables], [each for _, blocks in shards for each in blocks]


def draw_block(rng: Rng) -> Block:
    die, marked = wild_die(rng, any_colour(rng)), bool(rng.random() < 0.55)
    finish = replace(die.finish, seed=int(rng.integers(2**16)))
    value = int(rng.integers(1, 7))
    if marked:
        logo = bool(rng.random() < 0.3)
        value = 6 if logo else value
        finish = replace(finish, lettering=int(rng.integers(1, 2**31)), logo=logo, accent=None, sheen=finish.sheen / 2)
        rounding = pick(rng, [0.0, rng.uniform(0, 0.2), rng.uniform(0, 0.5)])
        die = replace(die, clarity=die.clarity * (rng.random() < 0.25), rounding=rounding)
    square = rng.random() < (0.5 if marked else 0.2)
    angle = np.pi / 4 + rng.normal(0, 0.08) if square else rng.uniform(0, 2 * np.pi)
    die = replace(die, value=value, angle=angle, is_cube=marked, finish=finish)
    tilt = np.radians(pick(rng, [rng.uniform(0, 25), rng.uniform(8, 40), rng.uniform(15, MAX_TILT_DEGREES)]))
    to_eye = np.array([*heading(rng.uniform(0, 2 * np.pi)) * np.tan(tilt), 1])
    to_lamp = np.array([*heading(rng.uniform(0, 2 * np.pi)) * rng.uniform(0, 1.1), 1])
    light = Light(shadow=rng.uniform(0.05, 0.7), softness=rng.uniform(0.01, 0.22))
    sprite = trace(die, to_eye, to_lamp, light, SPRITE_SIDE_PIXELS, 1.0)
    return Block(cv2.convertScaleAbs(sprite.colour), cv2.convertScaleAbs(sprite.through, alpha=255), marked)


def draw_table(rng: Rng) -> Picture:
    look = wild_look(rng, load_layout(pick(rng, LAYOUTS)))
    board = look.board
    view = replace(wild_view(rng, board), size=(576, 400), barrel=0.0)
    view = view.framing(board.corners + np.sign(board.corners) * (2.5, 0.5), rng.uniform(0.9, 1.12))

    def decorate(canvas: Canvas) -> None:
        clutter.decorate(canvas, board, rng)
        for _ in range(pick(rng, [0, 0, 1, 2])):
            _print_logo(canvas, board, rng)

    renderer = Renderer(look, view, replace(wild_light(rng), blur=rng.uniform(0.3, 0.7)), decorate)
    _put_beside(renderer.empty, look, rng)
    covers = [clutter.any_cover(rng, board) for _ in range(pick(rng, [0, 0, 1, 1, 2]))]
    picture, _ = renderer.photograph(arrange(rng, look), [], covers, rng)
    geometry = Geometry(board.layout, view.project(board.corners), board.bar_width, board.height)
    return Flattener(geometry, PIXELS_A_CELL, MARGIN_CELLS).flatten(picture)


def _print_logo(canvas: Canvas, board: BoardLook, rng: Rng) -> None:
    centre = pick(rng, [-1, 1]) * (3 + board.bar_width / 2), 0
    window = canvas.window(centre, rng.uniform(0.4, 1.2))
    part = canvas.pixels[window]
    if part.size:
        ink = cv2.resize(draw_logo(rng), part.shape[1::-1], interpolation=cv2.INTER_AREA)[..., None] / 255
        part[:] = part + (np.array(any_colour(rng)) - part) * ink


def _put_beside(canvas: Canvas, look: TableLook, rng: Rng) -> None:
    """Add what lies at a board's sides: a clock, a scoreboard, and rows of borne-off checkers on their edges."""
    edge = look.board.width / 2

    def spot(near: float, far: float, reach: float) -> Array:
        return np.array([pick(rng, [-1, 1]) * (edge + rng.uniform(near, far)), rng.uniform(-reach, reach)])

    for checker in look.checkers:
        if rng.random() < 0.6:
            start, pitch, half = spot(0.8, 1.6, 5), max(0.14, checker.thickness), checker.diameter / 2
            for index in range(rng.integers(1, 16)):
                rim = (
                    rectangle(-half, 0, half, pitch) + start + (rng.normal(0, 0.02), -np.sign(start[1]) * index * pitch)
                )
                canvas.fill(rim, shaded(checker.material.colour, rng.uniform(0.85, 1.05)))
                canvas.stroke(rim, shaded(checker.material.colour, 0.55), 0.04, closed=True)
    angle = pick(rng, [0, 1, 1, 3, 3]) * np.pi / 2 + rng.normal(0, 0.1)
    if rng.random() < 0.6:
        x, y = spot(1.3, 3.5, 2)
        clock = GameClock(x, y, angle, rng.uniform(1.6, 4.5), pick(rng, [deep, any_colour])(rng), pale(rng))
        paint_clock(canvas, clock, (rng.uniform(0, 3000), rng.uniform(0, 900)))
    if rng.random() < 0.45:
        middle, size, card = spot(1.3, 3.5, 2), rng.uniform(0.9, 1.8), pick(rng, [pale, pale, any_colour])(rng)
        ink = unlike(rng, card, 150)
        for step in (-1, 0, 1):
            centre = middle + heading(angle) * step * size * 1.45
            canvas.fill(rectangle(-0.5, -0.68, 0.5, 0.68) * size + centre, card)
            canvas.write(str(rng.integers(14)), centre, size * rng.uniform(0.3, 0.6), ink)
