"""Where a board lies in a picture, and the flattened view of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import COLUMNS, Layout
from pi_companion.errors import InputError
from pi_companion.value import Value

UNIT_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float64)
USUAL_BAR_CELLS = 1.0
HEIGHT_RANGE_CELLS = (8.5, 14.0)
FOCAL_LENGTH_PICTURES = 0.9
"""A usual lens, for guessing a board's proportions. The detector allows for a poor guess."""
MIN_SIDE_PIXELS = 60
MAP_STEP_PIXELS = 4


def homography(source: Array, target: Array) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def transform(points: Array, matrix: Array) -> Array:
    moved = cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(float), matrix) if points.size else points
    return moved.reshape(points.shape)


def corner_shares(corners: Sequence[Sequence[float]], size: tuple[int, int]) -> tuple[tuple[float, float], ...]:
    """Checked, and as shares of the width and the height, which hold at any resolution."""
    return tuple((x, y) for x, y in (checked_corners(corners, size) / size).tolist())


def checked_corners(corners: Sequence[Sequence[float]], size: tuple[int, int]) -> Array:
    """Corners that a person gave, if they can outline a board in a picture of this size."""
    points, (width, height) = np.array(corners, float), size
    if not (np.abs(points / (width, height) - 0.5) <= 0.75).all():
        raise InputError(
            f"A corner lies far outside the {width}x{height} picture. Give x,y in pixels from the top left."
        )
    edges = np.roll(points, -1, axis=0) - points
    turns = edges[:, 0] * np.roll(edges[:, 1], -1) - edges[:, 1] * np.roll(edges[:, 0], -1)
    if np.linalg.norm(edges, axis=1).min() < MIN_SIDE_PIXELS:
        raise InputError(
            f"Two corners are under {MIN_SIDE_PIXELS} pixels apart. Give the playing surface's, in pixels."
        )
    if not ((turns > 0).all() or (turns < 0).all()):
        raise InputError("The corners cross or bend inwards. Give them clockwise, from the start of the top row.")
    return points


@dataclass(frozen=True, eq=False)
class Geometry:
    """Maps between pixels and board coordinates: cells from the middle of the board."""

    layout: Layout
    corners: Array
    bar_width: float
    height: float
    bend: Array = field(default_factory=lambda: np.zeros(4))
    """In cells: how far a fold shifts the bar along x and y and stretches it, and how far the lens bows the edges."""

    @classmethod
    def guess(cls, layout: Layout, corners: Array, picture: Picture) -> "Geometry":
        bar_width = USUAL_BAR_CELLS if layout.bar_width is None else layout.bar_width
        return cls(layout, corners, bar_width, layout.rows or COLUMNS).in_proportion(picture)

    def in_proportion(self, picture: Picture) -> "Geometry":
        """With the height that makes the checkers round."""
        if self.layout.rows:
            return self
        rows, columns = picture.shape[:2]
        rays = (self.corners - (columns / 2, rows / 2)) / (FOCAL_LENGTH_PICTURES * max(rows, columns))
        across, down, _ = np.linalg.norm(homography(UNIT_CORNERS, rays), axis=0)
        return replace(self, height=float(np.clip((COLUMNS + self.bar_width) * down / across, *HEIGHT_RANGE_CELLS)))

    @property
    def half_size(self) -> Array:
        return np.array([COLUMNS + self.bar_width, self.height]) / 2

    @property
    def pixels_a_cell(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32)) / (4 * self.half_size.prod())))

    def turned(self, quarters: int) -> "Geometry":
        """With another corner as the first."""
        bend = self.bend * (-1, -1, 1, 1) if quarters % 4 == 2 else self.bend * (quarters % 4 == 0)
        return replace(self, corners=np.roll(self.corners, -quarters, axis=0), bend=bend)

    def to_board(self, pixels: Array) -> Array:
        straight = transform(pixels, homography(self.corners, UNIT_CORNERS * self.half_size))
        return straight - self._bending(straight)

    def to_picture(self, points: Array) -> Array:
        straight = points + self._bending(points + self._bending(points))
        return transform(straight, homography(UNIT_CORNERS * self.half_size, self.corners))

    def _bending(self, points: Array) -> Array:
        """Nothing at the corners. The fold lets each half lie in a plane of its own."""
        if not self.bend.any():
            return np.zeros_like(points)
        u, v = (np.clip(points[..., axis] / half, -1.5, 1.5) for axis, half in enumerate(self.half_size))
        shift_x, shift_y, stretch, bow = self.bend
        ridge, bulge = 1 - np.abs(u), bow * (2 - u * u - v * v)
        return np.stack([shift_x * ridge + bulge * u, (shift_y + stretch * v) * ridge + bulge * v], axis=-1)


class View(Value):
    """One picture, flattened."""

    flattener: "Flattener"
    flat: Picture
    in_view: Array
    """Which blocks of four pixels the picture reaches."""


@dataclass(frozen=True, eq=False)
class Flattener:
    """Warps pictures so that the board lies square, with a margin in cells around it."""

    geometry: Geometry
    scale: int
    margin: tuple[float, float]

    @cached_property
    def size(self) -> tuple[int, int]:
        width, height = np.ceil((self.geometry.half_size + self.margin) * self.scale / 8).astype(int) * 16
        return int(width), int(height)

    def to_board(self, pixels: Array) -> Array:
        return (pixels + 0.5 - np.array(self.size) / 2) / self.scale

    def to_flat(self, points: Array) -> Array:
        return points * self.scale + np.array(self.size) / 2 - 0.5

    def axes(self, step: int) -> tuple[Array, Array]:
        """The board's x for each column of `step`-wide blocks of the flat picture, and its y for each row."""
        x, y = (((np.arange(length // step) + 0.5) * step - length / 2) / self.scale for length in self.size)
        return x, y

    def lattice(self, step: int) -> Array:
        """The board coordinates of each of those blocks."""
        return np.stack(np.meshgrid(*self.axes(step)), axis=-1)

    def view(self, picture: Picture) -> View:
        return View(self, self.flatten(picture), self.in_view(picture))

    def flatten(self, picture: Picture) -> Picture:
        if self._shrink > 1:
            picture = cv2.resize(picture, None, fx=1 / self._shrink, fy=1 / self._shrink, interpolation=cv2.INTER_AREA)
        return cv2.remap(picture, *self._maps, cv2.INTER_LINEAR)

    def in_view(self, picture: Picture) -> Array:
        """Which blocks of four pixels the picture reaches."""
        x, y = self._sources[..., 0], self._sources[..., 1]
        return np.asarray((x >= 0) & (y >= 0) & (x < picture.shape[1]) & (y < picture.shape[0]))

    @cached_property
    def _shrink(self) -> int:
        return max(1, int(self.geometry.pixels_a_cell / self.scale))

    @cached_property
    def _sources(self) -> Array:
        return np.nan_to_num(self.geometry.to_picture(self.lattice(MAP_STEP_PIXELS))).clip(-1e5, 1e5)

    @cached_property
    def _maps(self) -> tuple[Array, Array]:
        x, y = cv2.split(cv2.resize(((self._sources + 0.5) / self._shrink - 0.5).astype(np.float32), self.size))
        return x, y
