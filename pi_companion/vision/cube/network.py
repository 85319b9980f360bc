"""Spots cubes and dice on and beside a board, with two networks whose definitions training shares."""

from enum import IntEnum
from math import dist
from pathlib import Path

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.value import Value
from pi_companion.vision.board.geometry import Flattener, Geometry
from pi_companion.vision.dice.networks import CROP_PIXELS, CROPPED_SIDE_PIXELS, as_crops, cut
from pi_companion.vision.dice.view import BoardView
from pi_companion.vision.networks import STRIDE, Network, Tiling

PIXELS_A_CELL = 22
MARGIN_CELLS = (3.6, 1.2)
"""How far beyond the playing surface the cube is looked for, along the rows and across them."""
USUAL_SIDE_CELLS = 0.6
TILING = Tiling(step=8, side=480, margin=32)
MIN_SPOT_LOGIT, MIN_LOGIT = -2.0, -0.5
MAX_SPOTS = 12
SPOT_WEIGHT, CHECK_WEIGHT = 0.5, 0.75
"""The two networks see the same pixels, so their logits add up to less than their sum."""
MIN_GAP_SIDES = 0.75
DARK_LEVEL = 25
"""Added before colours are compared as ratios, so that noise in a black die does not count."""


class CubeMap(IntEnum):
    """The maps that the spotter makes of a flattened board."""

    TOP = 0
    """A logit: the middle of the top face of a cube or a die is near."""
    MARKED = 1
    """A logit: it bears numerals or a logo, not pips."""
    OFFSET = 2
    """The x and y to the middle of the top face, in steps."""
    LOG_SIDE = 4


class Check(IntEnum):
    """What the second network says of a close-up. The first three are logits."""

    NONE = 0
    PIPPED = 1
    MARKED = 2
    OFFSET = 3
    """The x and y to the middle of the top face, in sides."""
    LOG_SIDE = 5


class Block(Value):
    """Something that may be a cube or a die, with where it stands and its side in cells."""

    x: float
    y: float
    top: tuple[float, float]
    """Where the middle of its top face is seen against the board."""
    size: float
    logit: float
    marked: float
    """The logit that it bears numerals or a logo."""
    colour: tuple[float, ...]
    """The logarithm of its body's colour over the board's, which a change of light leaves much the same."""

    def distance(self, other: "Block") -> float:
        return float(np.hypot(self.x - other.x, self.y - other.y))


class BlockSpotter:
    """Spots blocks on the whole flattened board with one network, and checks each in close-up with another."""

    def __init__(self, folder: Path | None = None) -> None:
        self._spotter, self._check = Network("cube-spotter", folder), Network("cube-check", folder)

    def spot(self, picture: Picture, flattener: Flattener) -> tuple[list[Block], Array]:
        """The blocks, likeliest first, and for each step of the flat picture 1 if the spotter saw one near."""
        flat, geometry = flattener.flatten(picture), flattener.geometry
        maps = self._spotter.maps(flat, TILING)
        logits = maps[CubeMap.TOP]
        highest = cv2.dilate(logits, np.ones((3, 3), np.uint8))
        peaks = np.argwhere((logits == highest) & (logits > MIN_SPOT_LOGIT)).tolist()
        view, board_colour = BoardView(geometry, picture), _board_colour(flat)
        blocks: list[Block] = []
        for row, column in sorted(peaks, key=lambda peak: -logits[peak[0], peak[1]])[:MAX_SPOTS]:
            logit, marked, across, down, log_side = maps[:, row, column].tolist()
            top = flattener.to_board(np.array([column + across, row + down]) * STRIDE + (STRIDE - 1) / 2)
            size = USUAL_SIDE_CELLS * float(np.exp(log_side))
            if any(dist(top, other.top) < MIN_GAP_SIDES * other.size for other in blocks):
                continue
            crop = _close_up(picture, geometry, top, size)
            answer = self._check.run(np.ascontiguousarray(as_crops(crop[None]))).ravel().tolist()
            is_block = float(np.logaddexp(answer[Check.PIPPED], answer[Check.MARKED])) - answer[Check.NONE]
            logit = SPOT_WEIGHT * logit + CHECK_WEIGHT * is_block
            if logit < MIN_LOGIT:
                continue
            marked = SPOT_WEIGHT * marked + CHECK_WEIGHT * (answer[Check.MARKED] - answer[Check.PIPPED])
            offset = np.array(answer[Check.OFFSET : Check.LOG_SIDE])
            top, size = top + offset * size, size * float(np.exp(answer[Check.LOG_SIDE]))
            colour = tuple(np.log(_body_colour(crop, offset) / board_colour).tolist())
            x, y = _foot(geometry, view, top, size).tolist()
            blocks.append(Block(x, y, (top[0], top[1]), size, logit, marked, colour))
        return blocks, (highest > MIN_SPOT_LOGIT).astype(np.float32)


def _close_up(picture: Picture, geometry: Geometry, top: Array, size: float) -> Picture:
    """A crop round a top face, square to the board."""
    centre, *ends = geometry.to_picture(top + size * np.array([(0, 0), (1, 0), (0, 1)]))
    axes = (np.array(ends) - centre).T / CROPPED_SIDE_PIXELS
    oversampling = max(1, round(float(np.linalg.norm(axes, 2))))
    fine = cut(picture, centre, axes / oversampling, CROP_PIXELS * oversampling)
    return cv2.resize(fine, (CROP_PIXELS, CROP_PIXELS), interpolation=cv2.INTER_AREA)


def _foot(geometry: Geometry, view: BoardView, top: Array, size: float) -> Array:
    """Where a block stands. A tilted camera sees its top face some way off."""
    centre = geometry.to_picture(top)
    return geometry.to_board(centre - view.lean(centre) * size * view.pixels_a_cell(centre))


def _body_colour(crop: Picture, offset: Array) -> Array:
    """The median over the top face, which passes over the pips."""
    middle = (CROP_PIXELS - 1) / 2 + offset * CROPPED_SIDE_PIXELS
    face = cv2.getRectSubPix(crop, (round(0.65 * CROPPED_SIDE_PIXELS),) * 2, middle.tolist())
    return np.asarray(np.median(face, axis=(0, 1)) + DARK_LEVEL)


def _board_colour(flat: Picture) -> Array:
    height, width = flat.shape[:2]
    return np.add(cv2.mean(flat[height // 4 : -height // 4, width // 4 : -width // 4])[:3], DARK_LEVEL)
