"""Labelled pictures of whole boards, drawn in shards that later runs reuse."""

import pickle
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, partial
from math import dist
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from calibration.training import clutter
from calibration.training.looks import deep_case, patterned, pick, wild_light, wild_look, wild_view
from calibration.training.ornaments import fit_out
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.board.layout import BAR_PLACE
from pi_companion.simulator.arrangement import OFF_PLACE, Arrangement, Stacking
from pi_companion.simulator.drawing.canvas import heading
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.renderer import Renderer, TableLook
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.board.geometry import UNIT_CORNERS, homography, transform
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL

SHARD_SCENES = 250
DEEP_EVERY_SHARDS = 4
"""Such a shard holds only deep cases seen from the front, the commonest cause of failure on real boards."""
MIN_SHARE_IN_VIEW = 0.05
"""A checker of which a wall leaves less gets no label, which would only teach the detector to guess."""
LAYOUTS = ["classic"] * 28 + ["joompex"] * 6 + ["joompex-14x10", "joompex-12x12"]
OPENING = {0: (0, 5), 4: (1, 3), 6: (1, 5), 11: (0, 2), 12: (1, 5), 16: (0, 3), 18: (0, 5), 23: (1, 2)}

LOOSE_PILE_SHARE = 0.12

_layout = cache(load_layout)


class Stress(IntEnum):
    """What a scene has far more of than most. Each of the detector's rounds of training has its own."""

    NONE = 0
    PATTERNS = 1
    PILES = 2

    def folder(self, work: Path) -> Path:
        return work / ("scenes" if self is Stress.NONE else self.name.lower())


@dataclass(frozen=True, slots=True)
class Scene:
    """One drawn picture of a whole board, with its labels."""

    jpeg: Array
    hidden_png: Array
    plane: Array
    """Where each block of the picture lies on the board, in cells."""
    corners: Array
    size: tuple[float, float]
    """The playing surface's width and height, in cells."""
    is_grid: bool
    centres: Array
    """The middle of each checker's face, in pixels."""
    sides: Array
    piled: Array
    diameter: float

    @property
    def picture(self) -> Picture:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR))

    @property
    def hidden(self) -> Array:
        """The mask of hands and the like, at half size."""
        return np.asarray(cv2.imdecode(self.hidden_png, cv2.IMREAD_GRAYSCALE))

    @property
    def to_picture(self) -> Array:
        """The matrix from cells, counted from the middle of the board, to pixels."""
        return homography(UNIT_CORNERS * self.size / 2, self.corners)

    @property
    def spots(self) -> Array:
        """The middle of each checker's face, in cells."""
        return transform(self.centres, np.linalg.inv(self.to_picture))

    def flattened(self, margin: float) -> tuple[Picture, Array]:
        """As the detector sees it, with a margin in cells, and the matrix from those pixels to cells."""
        size = ((np.array(self.size) + 2 * margin) * DETECTOR_PIXELS_A_CELL).astype(int)
        to_board = np.diag([1 / DETECTOR_PIXELS_A_CELL, 1 / DETECTOR_PIXELS_A_CELL, 1])
        to_board[:2, 2] = -size / 2 / DETECTOR_PIXELS_A_CELL
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self.picture, self.to_picture @ to_board, size.tolist(), flags=flags), to_board


def draw_scene(rng: Rng, *, dice: bool = True, deep: bool = False, stress: Stress = Stress.NONE) -> Scene:
    layouts = ["classic", "joompex"] if stress is Stress.PILES else LAYOUTS
    look = wild_look(rng, _layout("classic" if deep or stress is Stress.PATTERNS else pick(rng, layouts)))
    look = patterned(rng, look) if stress is Stress.PATTERNS else look
    look, view = deep_case(rng, look) if deep else (look, wild_view(rng, look.board))
    board = look.board
    renderer = Renderer(look, view, wild_light(rng), partial(clutter.decorate, board=board, rng=rng))
    fit_out(renderer, rng)
    pieces = arrange(rng, look)
    pieces += _loosely_on(pieces, look, rng) if stress is Stress.PILES else []
    spots = np.array([(piece.x, piece.y) for piece in pieces]).reshape(-1, 2)
    thrown = [
        die
        for die in clutter.scattered_dice(rng, board, [checker.material.colour for checker in look.checkers])
        if dice and (np.linalg.norm(spots - (die.x, die.y), axis=1) > 0.4 + die.size / 2).all()
    ]
    covers = [clutter.any_cover(rng, board) for _ in range(pick(rng, [0, 0, 0, 0, 1, 1, 1, 2]))]
    picture, hidden = renderer.photograph(pieces, thrown, covers, rng)
    in_view = renderer.shares_in_view(pieces)
    pieces = [piece for piece, share in zip(pieces, in_view, strict=True) if share > MIN_SHARE_IN_VIEW]
    if rng.random() < 0.3:
        # Phones sharpen, which puts a halo round every edge.
        amount = rng.uniform(0.3, 1.3)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), 1.5), -amount, 0)
    return Scene(
        jpeg=cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(45, 96))])[1],
        hidden_png=cv2.imencode(".png", hidden[::2, ::2])[1],
        plane=renderer.plane.astype(np.float16),
        corners=view.project(board.corners),
        size=(board.width, board.height),
        is_grid=board.layout.is_grid,
        centres=view.project(renderer.face_centres(pieces)),
        sides=np.array([piece.side for piece in pieces], int),
        piled=np.array([piece.piled for piece in pieces], bool),
        diameter=look.checkers[0].diameter,
    )


def arrange(rng: Rng, look: TableLook) -> list[Piece]:
    pile: Literal["between", "on", "neat"] = (
        "neat" if rng.random() < 0.15 else "on" if rng.random() < 0.55 else "between"
    )
    row = pick(rng, [3, 4, 5, 5, 5, 5, 5, 5, 6, 6, 7, 8])
    table = Arrangement(look, Stacking(rng.uniform(0.1, 0.38) ** 2, row, pile, int(rng.integers(5))), rng)
    style = rng.random()
    if style < 0.15:
        for place, (side, count) in OPENING.items():
            table.set_count(place, side, count)
    elif style < 0.96:
        taken = rng.uniform(0.2, 0.75)
        for place in rng.permutation(BAR_PLACE).tolist():
            if rng.random() < taken:
                side = int(rng.integers(2))
                table.set_count(place, side, pick(rng, [1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 9]))
                table.set_count(place, 1 - side, int(rng.random() < 0.04))
        for side in (0, 1):
            table.set_count(BAR_PLACE, side, pick(rng, [0, 0, 1, 1, 2]))
            table.set_count(OFF_PLACE, side, pick(rng, [0, 0, 0, 3]))
    pieces = table.pieces
    on_bar = [piece for piece in pieces if abs(piece.x) < look.board.bar_width / 2]
    for piece in on_bar:
        if rng.random() < 0.25:
            pieces += pile_on(piece, pick(rng, [1, 1, 1, 2]), look, rng)
    return pieces


def pile_on(base: Piece, height: int, look: TableLook, rng: Rng) -> list[Piece]:
    """More checkers of the same side, one on another."""
    slips = np.cumsum(rng.normal(0, rng.uniform(0.02, 0.1), (height, 2)), axis=0)
    thickness = look.checkers[0].thickness
    return [
        replace(base, x=base.x + x, y=base.y + y, floor=base.floor + layer * thickness, piled=True)
        for layer, (x, y) in enumerate(slips, 1)
    ]


def _loosely_on(pieces: list[Piece], look: TableLook, rng: Rng) -> list[Piece]:
    """Further checkers, each put down askew on one that has none on it."""
    checker, tops = look.checkers[0], [(each.x, each.y) for each in pieces if each.piled]
    bare = [each for each in pieces if all(dist((each.x, each.y), top) > checker.diameter for top in tops)]
    bases = [each for each in bare if rng.random() < LOOSE_PILE_SHARE]
    slips = [heading(rng.uniform(0, 2 * np.pi)) * rng.uniform(0.08, 0.35) * checker.diameter for _ in bases]
    return [
        replace(base, x=base.x + x, y=base.y + y, floor=base.floor + checker.thickness, piled=True)
        for base, (x, y) in zip(bases, slips, strict=True)
    ]


def draw_shard(folder: Path, number: int, stress: Stress = Stress.NONE) -> None:
    file = folder / f"{number:04}.pickle"
    if not file.exists():
        cv2.setNumThreads(1)
        rng = np.random.default_rng([2026 + stress, number])
        deep = number % DEEP_EVERY_SHARDS == DEEP_EVERY_SHARDS - 1
        partial_file = file.with_suffix(".part")
        partial_file.write_bytes(pickle.dumps([draw_scene(rng, deep=deep, stress=stress) for _ in range(SHARD_SCENES)]))
        partial_file.rename(file)


def load_scenes(folder: Path) -> list[Scene]:
    return [scene for file in sorted(folder.glob("*.pickle")) for scene in pickle.loads(file.read_bytes())]
