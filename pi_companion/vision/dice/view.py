"""How a die that lies flat would look at each place, given where the board lies in the picture."""

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.vision.board.geometry import FOCAL_LENGTH_PICTURES, UNIT_CORNERS, Geometry, homography

EDGE_CELLS = 0.15
"""Allows for an outline that is a little off."""
DIE_HEIGHT_CELLS = 0.45
LENSES = FOCAL_LENGTH_PICTURES * 2 ** np.linspace(-1, 2, 13)
"""The focal length is not known, and the tilt that an outline implies depends on it."""
USUAL_HEIGHT_CELLS = 11.3
LENS_SPREAD, SKEW_SPREAD, GRID_HEIGHT_SPREAD, HEIGHT_SPREAD = 0.5, 0.03, 0.03, 0.12
"""Standard deviations: of the cosine of a corner's angle for the skew, and of the logarithm for the others."""
PLAUSIBLE_NATS = 1.5


class BoardView:
    """How the camera looks at the board, which says how a die must appear on each spot."""

    def __init__(self, geometry: Geometry, picture: Picture) -> None:
        self._geometry, self._middle = geometry, np.array(picture.shape[1::-1]) / 2
        focals = LENSES * max(picture.shape)
        across, down, _ = np.transpose(
            [homography(UNIT_CORNERS, (geometry.corners - self._middle) / focal) for focal in focals], (2, 0, 1)
        )
        width, height = np.linalg.norm(across, axis=1), np.linalg.norm(down, axis=1)
        rows, cells = geometry.layout.rows, 2 * geometry.half_size[0] * height / width
        misfits = (
            np.log(LENSES / FOCAL_LENGTH_PICTURES) / LENS_SPREAD,
            (across * down).sum(axis=1) / width / height / SKEW_SPREAD,
            np.log(cells / (rows or USUAL_HEIGHT_CELLS)) / (GRID_HEIGHT_SPREAD if rows else HEIGHT_SPREAD),
        )
        nats = np.square(misfits).sum(axis=0) / 2
        plausible = [lens for lens in np.argsort(nats) if nats[lens] < nats.min() + PLAUSIBLE_NATS]
        normals = np.cross(across, down)[plausible]
        self._focals = focals[plausible, None]
        self._ups = normals / np.linalg.norm(normals, axis=1, keepdims=True) * -np.sign(normals[:, 2:])

    def lean(self, pixel: Array) -> Array:
        """The part of the board's normal that lies across the line of sight."""
        return self._leans(pixel)[0]

    def tip(self, pixel: Array, lean: Array) -> float:
        """In radians: the least that a face with this lean can be out of level."""
        leans = self._leans(pixel)
        depths = np.sqrt(np.maximum(1 - (leans * leans).sum(axis=1), 0) * max(1 - lean @ lean, 0))
        return float(np.arccos(min(1, (leans @ lean + depths).max())))

    def _leans(self, pixel: Array) -> Array:
        """One for each plausible lens, the likeliest first."""
        sights = np.column_stack([(pixel - self._middle) / self._focals, np.ones_like(self._focals)])
        sights /= np.linalg.norm(sights, axis=1, keepdims=True)
        along = (self._ups * sights).sum(axis=1, keepdims=True) + self._ups[:, 2:]
        return self._ups[:, :2] - sights[:, :2] * along / (1 + sights[:, 2:])

    def pixels_a_cell(self, pixel: Array) -> float:
        """In the direction that is not foreshortened."""
        here, *near = self._geometry.to_board(pixel + np.array([(0, 0), (1, 0), (0, 1)]))
        return float(1 / np.linalg.norm(near - here, -2))

    def on_board(self, top: Array) -> bool:
        """Whether a die whose top is seen at this pixel stands within the board's corners."""
        return bool((self._from_middle(top) < self._geometry.half_size + EDGE_CELLS).all())

    def on_bar(self, top: Array) -> bool:
        """A grid's bar is level with the rest, so it does not count."""
        in_line = self._from_middle(top)[0] < self._geometry.bar_width / 2 - EDGE_CELLS
        return bool(in_line) and self.on_board(top) and not self._geometry.layout.is_grid

    def _from_middle(self, top: Array) -> Array:
        return np.abs(self._geometry.to_board(top - self.lean(top) * DIE_HEIGHT_CELLS * self.pixels_a_cell(top)))
