"""Spots cubes and dice on and beside a board, with a network whose definitions training shares."""

from enum import IntEnum
from math import dist
from pathlib import Path

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.value import Value
from pi_companion.vision.board.geometry import Flattener
from pi_companion.vision.dice.networks import CROP_PIXELS, CROPPED_SIDE_PIXELS, Face, ask, cut, turn
from pi_companion.vision.dice.view import BoardView
from pi_companion.vision.networks import STRIDE, Network, Tiling, sigmoid

PIXELS_A_CELL = 22
MARGIN_CELLS = (3.6, 1.2)
"""How far beyond the playing surface the cube is looked for, along the rows and across them."""
USUAL_SIDE_CELLS = 0.6
TILING = Tiling(step=8, side=480, margin=32)
MIN_LOGIT = -0.5
MIN_MARKED_LOGIT = -1.0
"""What has no pips and looks no more marked than this is neither a die nor a cube."""
MAX_BLOCKS = 10
MIN_GAP_SIDES = 0.75
DARK_LEVEL = 25
"""Added before colours are compared as ratios, so that noise in a black die does not count."""


class CubeMap(IntEnum):
    """The maps that the network makes of a flattened board."""

    TOP = 0
    """A logit: the middle of the top face of a cube or a die is near."""
    MARKED = 1
    """A logit: it bears numerals or a logo, not pips."""
    OFFSET = 2
    """The x and y to the middle of the top face, in steps."""
    LOG_SIDE = 4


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
    """Finds blocks with the cube network, and asks the reader of dice faces which of them have pips."""

    def __init__(self, folder: Path | None = None) -> None:
        self._network, self._faces = Network("cube", folder), Network("dice-faces")

    def spot(self, picture: Picture, flattener: Flattener) -> tuple[list[Block], Array]:
        """The blocks, likeliest first, and for each step of the flat picture the chance that one is near."""
        flat, geometry = flattener.flatten(picture), flattener.geometry
        maps = self._network.maps(flat, TILING)
        logits = maps[CubeMap.TOP]
        highest = cv2.dilate(logits, np.ones((3, 3), np.uint8))
        peaks = np.argwhere((logits == highest) & (logits > MIN_LOGIT)).tolist()
        view, board_colour = BoardView(geometry, picture), _board_colour(flat)
        blocks: list[Block] = []
        for row, column in sorted(peaks, key=lambda peak: -logits[peak[0], peak[1]])[:MAX_BLOCKS]:
            logit, marked, across, down, log_side = maps[:, row, column].tolist()
            pixel = np.array([column + across, row + down]) * STRIDE + (STRIDE - 1) / 2
            top, size = flattener.to_board(pixel), USUAL_SIDE_CELLS * float(np.exp(log_side))
            if any(dist(top, other.top) < MIN_GAP_SIDES * other.size for other in blocks):
                continue
            centre = geometry.to_picture(top)
            side, lean = size * view.pixels_a_cell(centre), view.lean(centre)
            pips = self._pips_logit(picture, centre, side, lean)
            if pips <= 0 and marked <= MIN_MARKED_LOGIT:
                continue
            face = cv2.getRectSubPix(flat, (max(3, round(0.7 * size * PIXELS_A_CELL)),) * 2, pixel.tolist())
            colour = tuple(np.log((np.median(face, axis=(0, 1)) + DARK_LEVEL) / board_colour).tolist())
            # A tilted camera sees the top face some way off from where the block stands.
            x, y = geometry.to_board(centre - lean * side).tolist()
            marked = min(marked - MIN_MARKED_LOGIT, marked / 2 - pips)
            blocks.append(Block(x, y, (top[0], top[1]), size, logit, marked, colour))
        return blocks, sigmoid(highest)

    def _pips_logit(self, picture: Picture, centre: Array, side: float, lean: Array) -> float:
        around = cv2.getRectSubPix(picture, (round(3 * side) + 1,) * 2, centre.tolist())
        pixels = round(3 * CROPPED_SIDE_PIXELS)
        around = cv2.resize(
            around, (pixels, pixels), interpolation=cv2.INTER_AREA if side > pixels / 3 else cv2.INTER_LINEAR
        )
        crop = cut(around, np.full(2, (pixels - 1) / 2), turn(np.arctan2(lean[0], -lean[1])), CROP_PIXELS)
        no_die = float(np.clip(ask(self._faces, crop[None])[0][0, Face.NONE], 1e-4, 1 - 1e-4))
        return float(np.log((1 - no_die) / no_die))


def _board_colour(flat: Picture) -> Array:
    height, width = flat.shape[:2]
    return np.add(cv2.mean(flat[height // 4 : -height // 4, width // 4 : -width // 4])[:3], DARK_LEVEL)
