"""Finds the board in a picture: a first outline from the whole picture, then closer looks at it flattened."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import Layout
from pi_companion.vision.board.fitting import GOOD_AGREEMENT, Fit, Fitter, square
from pi_companion.vision.board.geometry import MIN_SIDE_PIXELS, Flattener, Geometry
from pi_companion.vision.networks import FINDER_PIXELS_A_CELL, STRIDE, Finder, Network, Tiling, sigmoid

SEARCH_SIZES_PIXELS = (384, 256, 608, 960)
MARGIN_CELLS = 2.5
SETTLED_CELLS = 0.25
MIN_AGREEMENT = 0.6
CORNER_SLIP_CELLS = (0.7, 1.6)
"""How far a middling fit, and a good one, may move a corner that a person gave."""
TILING = Tiling(step=32, side=384, margin=64)


class BoardFinder:
    """Finds the playing surface in a whole picture, and what covers it."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def find(self, picture: Picture, layouts: Sequence[Layout]) -> Geometry | None:
        """The best fit of any of the layouts, with its top row nearer the top of the picture."""
        best: Fit | None = None
        for outline in self._outlines(picture):
            starts = [Geometry.guess(layouts[0], np.roll(outline, turn, axis=0), picture) for turn in (0, 1)]
            fits = sorted((self._look(picture, start, layouts, rough=True) for start in starts), key=_worst_last)
            for fit in fits:
                fit = self._settle(picture, fit, layouts)
                best = fit if best is None or fit.agreement > best.agreement else best
                if best.agreement >= GOOD_AGREEMENT:
                    return upright(best.geometry)
        return upright(best.geometry) if best and best.agreement >= MIN_AGREEMENT else None

    def refine(
        self, picture: Picture, corners: Array, layouts: Sequence[Layout], *, hasty: bool = False
    ) -> Geometry | None:
        """The board that lies near these corners, in their order. In haste, one look that bears them out is enough."""
        start = Geometry.guess(layouts[0], corners, picture)
        fit = self._look(picture, start, layouts, rough=True)
        if not hasty or fit.agreement < GOOD_AGREEMENT or _has_moved(start, fit.geometry):
            fit = self._settle(picture, fit, layouts)
        slip = np.linalg.norm(fit.geometry.corners - corners, axis=1).max() / start.pixels_a_cell
        allowed = np.interp(fit.agreement, (MIN_AGREEMENT + 0.15, GOOD_AGREEMENT), CORNER_SLIP_CELLS)
        return fit.geometry if fit.agreement >= MIN_AGREEMENT and slip <= allowed else None

    def agreement(self, picture: Picture, geometry: Geometry) -> float:
        """How well the picture bears out a geometry's layout: near 1 if it is the right one."""
        return self._look(picture, geometry, [geometry.layout], rough=False).agreement

    def cover(self, picture: Picture, flattener: Flattener) -> Array:
        """How likely each block of the flat picture is hidden. The finder sees a whole arm at once."""
        wide = Flattener(flattener.geometry, FINDER_PIXELS_A_CELL, (MARGIN_CELLS, MARGIN_CELLS))
        cover = sigmoid(self._network.maps(wide.flatten(picture), TILING)[Finder.COVER])
        x, y = cv2.split(((wide.to_flat(flattener.lattice(STRIDE)) + 0.5) / STRIDE - 0.5).astype(np.float32))
        return cv2.remap(cover, x, y, cv2.INTER_LINEAR)

    def _outlines(self, picture: Picture) -> Iterator[Array]:
        longest = max(picture.shape[:2])
        for size in SEARCH_SIZES_PIXELS:
            if min(picture.shape[:2]) * size / longest < TILING.step or size > 2 * longest:
                continue
            small = cv2.resize(picture, None, fx=size / longest, fy=size / longest, interpolation=cv2.INTER_AREA)
            maps = self._network.maps(small, TILING)
            # Clutter can pass for playing surface, but it has no columns.
            striped = cv2.dilate(cv2.blur(np.abs(maps[Finder.COLUMNS]), (5, 5)), np.ones((3, 3))) > 0.2
            for surface in (np.where(striped, maps[Finder.SURFACE], -3), maps[Finder.SURFACE] - 1):
                outline = _outline(cv2.resize(surface, None, fx=STRIDE, fy=STRIDE) > 0)
                if outline is not None and _plausible(corners := (outline + 0.5) * longest / size - 0.5, picture):
                    yield corners

    def _settle(self, picture: Picture, fit: Fit, layouts: Sequence[Layout]) -> Fit:
        for _ in range(4):
            if fit.agreement < 0.1:
                break
            rough = fit.agreement < GOOD_AGREEMENT
            closer = self._look(picture, fit.geometry, layouts if rough else [fit.geometry.layout], rough=rough)
            before, fit = fit, closer
            if not _has_moved(before.geometry, fit.geometry):
                break
        return fit

    def _look(self, picture: Picture, start: Geometry, layouts: Sequence[Layout], *, rough: bool) -> Fit:
        plain = replace(start, bend=np.zeros(4))
        flattener = Flattener(plain, FINDER_PIXELS_A_CELL, (MARGIN_CELLS, MARGIN_CELLS))
        maps = self._network.maps(flattener.flatten(picture), TILING)[: Finder.COVER]
        maps[Finder.SURFACE] = sigmoid(maps[Finder.SURFACE])
        used = flattener.in_view(picture) & (np.indices(maps.shape[1:]).sum(axis=0) % 2 == 0)
        fitter = Fitter(flattener.lattice(STRIDE)[used], maps[:, used])
        looks_like_grid = (maps[Finder.ROWS] ** 2).sum() > 0.25 * (maps[Finder.COLUMNS] ** 2).sum()
        fits = [
            fitter.fit(_as_layout(square(start), layout), rough=rough)
            for layout in [layout for layout in layouts if layout.is_grid == looks_like_grid] or layouts
        ]
        best = min(fits, key=_worst_last)
        corners = plain.to_picture(best.geometry.corners)
        if not _plausible(corners, picture):
            return Fit(start, 0.0)
        return Fit(replace(best.geometry, corners=corners).in_proportion(picture), best.agreement)


def _has_moved(before: Geometry, after: Geometry) -> bool:
    return bool(np.abs(after.corners - before.corners).max() >= SETTLED_CELLS * before.pixels_a_cell)


def _worst_last(fit: Fit) -> float:
    return -fit.agreement


def _as_layout(geometry: Geometry, layout: Layout) -> Geometry:
    bar_width = geometry.bar_width if layout.bar_width is None else layout.bar_width
    return replace(geometry, layout=layout, bar_width=bar_width, height=layout.rows or geometry.height)


def upright(geometry: Geometry) -> Geometry:
    return geometry.turned(2) if geometry.corners[:2, 1].sum() > geometry.corners[2:, 1].sum() else geometry


def _plausible(corners: Array, picture: Picture) -> bool:
    if not (np.abs(corners / picture.shape[1::-1] - 0.5) < 1).all():
        return False
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    return cv2.isContourConvex(corners.astype(np.float32)) and sides.min() > max(MIN_SIDE_PIXELS, sides.max() / 4)


def _outline(surface: Array) -> Array | None:
    """Four corners round the largest patch of playing surface, and round its other half beyond the bar."""
    solid = cv2.morphologyEx(surface.astype(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    patches = sorted(cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    if not patches:
        return None
    largest = patches[-1]
    area = cv2.contourArea(largest)
    near = [
        patch
        for patch in patches
        if cv2.contourArea(patch) > area / 6
        and np.linalg.norm(patch[:, None, 0] - largest[None, :, 0], axis=2).min() < 0.45 * np.sqrt(area)
    ]
    return four_corners(np.concatenate(near)[:, 0]) if near else None


def four_corners(points: Array) -> Array | None:
    """The tight quadrilateral round some points, clockwise in a picture."""
    hull = cv2.convexHull(points.astype(np.float32))
    return cv2.approxPolyN(hull, 4).reshape(4, 2).astype(float) if len(hull) >= 4 else None
