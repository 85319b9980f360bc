"""Finds where a deep board's surface really ends, by its checkers, whose rows begin at the true edge.

The finder is drawn to the top of the near wall, and both networks to the mirror images in a lacquered one.
"""

from dataclasses import replace

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import COLUMNS
from pi_companion.rules.moves import CHECKERS
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.checkers.near_wall import near_end
from pi_companion.vision.checkers.placing import columns_x

NEAR_FIRST_DIAMETERS, FAR_FIRST_DIAMETERS = 0.6, 0.35
"""From the edge to the first face of a row. Faces are raised, so they lean away from the camera."""
SLIP_RANGE_CELLS = (0.3, 1.8)
MIN_ROWS = 2
OPENING_ROWS = [2, 3, 5, 5]
MIRRORED_NATS = 4.5
"""It is too little to lose a plain checker that only lies in the shade of the wall."""
MIRRORED_DIAMETERS = (-0.1, 0.45)
"""A mirror image is no further in from the edge than the first of these, or the second with over thirty on points."""
MIN_FADING_LOG_RATIO = 0.12
"""Between the colours of a checker and of its mirror image."""


def fitted_to_rows(geometry: Geometry, faces: Array, diameter: float, picture: Picture) -> Geometry | None:
    """A better outline, given the faces of the checkers on the surface. None if this one is good."""
    near = near_end(geometry)
    if not near:
        return None
    near_firsts, far_firsts = (_first_depths(geometry, faces, end) for end in (near, -near))
    # The near edge only ever moves out, and the far one in. Each goes by the rows that begin nearest to it.
    outwards = _slip(NEAR_FIRST_DIAMETERS * diameter - np.sort(near_firsts)[:MIN_ROWS])
    if _is_opening_less_near_firsts(geometry, faces, near):
        outwards = max(0.0, (NEAR_FIRST_DIAMETERS + 1) * diameter - float(np.median(near_firsts)))
    inwards = _slip(np.sort(far_firsts)[:MIN_ROWS] - FAR_FIRST_DIAMETERS * diameter)
    if not (outwards or inwards):
        return None
    corners = UNIT_CORNERS * geometry.half_size
    corners[:, 1] += near * np.where(UNIT_CORNERS[:, 1] == near, outwards, inwards)
    return replace(geometry, corners=geometry.to_picture(corners)).in_proportion(picture)


def nats_for_mirror_images(geometry: Geometry, faces: Array, looks: Array, real: Array, diameter: float) -> Array:
    """The evidence that each detection is only the image, in a wall, of the `real` checker next to it."""
    if geometry.layout.is_grid:
        return np.zeros(len(faces))
    # From overhead, the walls at both ends face the camera.
    far = -near_end(geometry) or np.sign(faces[:, 1])
    depths = (geometry.height / 2 - far * faces[:, 1]) / diameter
    is_next = (np.abs(faces[:, :1] - faces[:, 0]) < 0.3) & (np.abs(depths - depths[:, None] - 1) < 0.3) & real
    fading = np.linalg.norm(looks[:, None, :3] - looks[:, :3], axis=2)
    is_faded = (is_next & (fading > MIN_FADING_LOG_RATIO)).any(axis=1)
    on_points = real & (np.abs(faces[:, :1] - columns_x(geometry)).min(axis=1) < 0.5)
    return MIRRORED_NATS * (is_faded & (depths < MIRRORED_DIAMETERS[int(on_points.sum() > 2 * CHECKERS)]))


def _is_opening_less_near_firsts(geometry: Geometry, faces: Array, near: int) -> bool:
    """Whether the opening position shows, but for one checker of each near row. Only a wall does that."""
    offsets = np.abs(faces[:, :1] - columns_x(geometry))
    columns, is_near = offsets.argmin(axis=1), faces[:, 1] * near > 0
    in_row = offsets.min(axis=1) < 0.45
    near_rows, far_rows = (np.bincount(columns[in_row & half], minlength=COLUMNS) for half in (is_near, ~is_near))
    return sorted(far_rows[far_rows > 0]) == OPENING_ROWS and bool((near_rows == far_rows - (far_rows > 0)).all())


def _first_depths(geometry: Geometry, faces: Array, end: int) -> Array:
    """How far from one end each row there begins, in cells."""
    depths = geometry.height / 2 - end * faces[:, 1]
    in_column = np.abs(faces[:, :1] - columns_x(geometry)) < 0.45
    firsts = np.where(in_column, depths[:, None], np.inf).min(axis=0, initial=np.inf)
    return np.asarray(firsts[firsts < geometry.height / 4])


def _slip(slips: Array) -> float:
    is_plain = len(slips) == MIN_ROWS and SLIP_RANGE_CELLS[0] < slips.min() and slips.max() < SLIP_RANGE_CELLS[1]
    return float(slips.mean()) if is_plain else 0.0
