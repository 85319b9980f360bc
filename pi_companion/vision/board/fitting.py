"""Fits a board's corners, bar and bend to the finder's maps."""

from dataclasses import replace
from itertools import product
from operator import attrgetter

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import COLUMNS
from pi_companion.value import Value
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.networks import Finder

GOOD_AGREEMENT = 0.88
MIN_LIKENESS = 0.15
"""With less agreement than this, what is fitted is no board, or lies a quarter turn off."""
SIDE_MARGINS_CELLS = (0.0, 0.35, 0.7)
"""Many boards leave room between their outer points and the walls, which the finder takes for playing surface."""
EDGE_CELLS = 0.3
MAX_BAR_CELLS = 3.0
OUTLIER_ERROR = 0.6
BEND_STIFFNESS = 60.0
SHAPE_WEIGHTS = np.array([2.0, 0.0, 0.0, 1.0])
"""Outline and depth alone have no period, so they cannot settle one column off."""
ALL_WEIGHTS = np.array([1.5, 1.0, 1.0, 0.7])
_AGREEMENT = attrgetter("agreement")


def ideal_maps(points: Array, width: float, height: float, *, is_grid: bool, edge: float = EDGE_CELLS) -> Array:
    """What a perfect finder answers at these board coordinates, the cover aside."""
    x, y = np.abs(points[..., 0]), np.abs(points[..., 1])
    inset = np.minimum(width / 2 - x, height / 2 - y)
    if not is_grid and width > COLUMNS:
        # A very narrow bar fades into none.
        inset = np.minimum(inset, x - (width - COLUMNS) / 2 + max(0.0, edge / 2 - (width - COLUMNS)))
    surface = np.clip(inset / edge + 0.5, 0, 1)
    maps = np.zeros((Finder.COVER, *x.shape), np.float32)
    maps[Finder.SURFACE] = 1
    maps[Finder.COLUMNS] = -np.cos(2 * np.pi * (width / 2 - x))
    maps[Finder.ROWS] = -np.cos(2 * np.pi * (height / 2 - y)) if is_grid else 0
    maps[Finder.DEPTH] = 1 - 4 * y / height
    return maps * surface


class Fit(Value):
    """A layout's geometry as it was fitted to one picture."""

    geometry: Geometry
    agreement: float
    """The correlation of the columns and rows with those the finder saw: near 1 for a right fit."""


class Fitter:
    """The finder's answers at some points. Geometries are in those points' coordinates, which are roughly cells."""

    def __init__(self, points: Array, maps: Array) -> None:
        self._points, self._maps = points.astype(np.float32), maps

    def fit(self, start: Geometry, *, rough: bool) -> Fit:
        """A rough start may be off by more than a third of a cell, and says nothing of the bar."""
        if not rough:
            return self._polished(start)
        as_given = self._with_best_bar(start)
        if as_given.agreement >= GOOD_AGREEMENT:
            return self._polished(as_given.geometry)
        shaped = self._descend(start, SHAPE_WEIGHTS, edge=0.7, bends=False)
        barred = max(self._with_best_bar(shaped), as_given, key=_AGREEMENT)
        best = max(map(self._polished, [shaped, barred.geometry]), key=_AGREEMENT)
        if not MIN_LIKENESS < best.agreement < GOOD_AGREEMENT:
            return best
        narrowed = max(
            (self._with_best_bar(_inset(shaped, *margins)) for margins in product(SIDE_MARGINS_CELLS, repeat=2)),
            key=_AGREEMENT,
        )
        return max(best, self._polished(narrowed.geometry), key=_AGREEMENT)

    def agreement(self, geometry: Geometry) -> float:
        ideal, seen = (maps[[Finder.COLUMNS, Finder.ROWS]] for maps in (self._ideal(geometry, EDGE_CELLS), self._maps))
        energy = float((ideal**2).sum())
        # Faint answers agree only faintly, however well they line up.
        return float((ideal * seen).sum() / np.sqrt(energy * max(float((seen**2).sum()), 0.3 * energy) + 1e-6))

    def _with_best_bar(self, base: Geometry) -> Fit:
        bars = [base.bar_width] if base.layout.bar_width is not None else np.arange(0, 2.6, 0.2)
        trials = (replace(base, bar_width=float(bar)) for bar in bars)
        return max((Fit(trial, self.agreement(trial)) for trial in trials), key=_AGREEMENT)

    def _polished(self, start: Geometry) -> Fit:
        geometry = self._descend(start, ALL_WEIGHTS, EDGE_CELLS, bends=True)
        return Fit(geometry, self.agreement(geometry))

    def _ideal(self, geometry: Geometry, edge: float) -> Array:
        width, height = geometry.half_size * 2
        points = geometry.to_board(self._points).astype(np.float32)
        return ideal_maps(points, float(width), float(height), is_grid=geometry.layout.is_grid, edge=edge)

    def _descend(self, start: Geometry, weights: Array, edge: float, *, bends: bool) -> Geometry:
        """Damped Gauss-Newton, with outliers weighted down."""

        def geometry(values: Array) -> Geometry:
            bar_width = float(np.clip(values[8], 0, MAX_BAR_CELLS))
            return replace(start, corners=values[:8].reshape(4, 2), bar_width=bar_width, bend=values[9:])

        def errors(values: Array) -> Array:
            return ((self._ideal(geometry(values), edge) - self._maps) * weights[:, None])[weights > 0].ravel()

        values = np.concatenate([start.corners.ravel(), [start.bar_width], start.bend])
        free = [*range(8), *([8] if start.layout.bar_width is None else []), *(range(9, 13) if bends else [])]
        stiffness = BEND_STIFFNESS * (np.array(free) > 8)
        nudge = 0.03
        for _ in range(8):
            error = errors(values)
            slopes = np.stack([errors(values + nudge * np.eye(13)[index]) - error for index in free]) / nudge
            trusted = slopes / (1 + (error / OUTLIER_ERROR) ** 2)
            curvature = trusted @ slopes.T + np.diag(stiffness + 5)
            step = np.linalg.solve(curvature, trusted @ error + stiffness * values[free]).clip(-0.5, 0.5)
            values[free] -= 1.3 * step
            values[8] = np.clip(values[8], 0, MAX_BAR_CELLS + 1)
            if np.abs(step).max() < 0.012:
                break
        return replace(geometry(values), bar_width=start.layout.bar_width or geometry(values).bar_width)


def _inset(geometry: Geometry, left: float, right: float) -> Geometry:
    corners = UNIT_CORNERS * geometry.half_size
    corners[:, 0] += (left, -right, -right, left)
    return replace(geometry, corners=geometry.to_picture(corners))


def square(geometry: Geometry) -> Geometry:
    """The same board as it lies in its own flattened view."""
    return replace(geometry, corners=UNIT_CORNERS * geometry.half_size)
