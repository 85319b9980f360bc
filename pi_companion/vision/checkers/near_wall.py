"""Allows for the near wall of a deep case, which hides some or all of the first checker of each near point."""

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE, COLUMNS
from pi_companion.value import Value
from pi_companion.vision.board.geometry import Flattener, Geometry
from pi_companion.vision.checkers.placing import columns_x
from pi_companion.vision.networks import sigmoid

MIN_NEARNESS = 1.05
"""How much longer than the far edge the near one must look. From further overhead no wall hides a checker."""
FIRST_DIAMETERS = (1.15, 1.45)
"""From the edge to the face of a row's first visible checker. Between these it goes from first to second."""
MAX_SECOND_DIAMETERS = 2.2
FIRST_DIAMETERS_SPREAD = 0.35
COVERED_LOG_RATIO = 0.2
"""Between the colours at the two ends of a face, beyond twice what is usual on this board."""
MAX_TWIN_LOG_RATIO = 0.7
"""Between the colours of two checkers of one side, one of them in the shade of the wall."""
IN_ROW_NATS = 4.0
"""For a faint detection, if a row begins just beyond it."""
MAX_HIDDEN_CHANCE = 0.97
_ARC = np.exp(1j * np.linspace(-0.45, 0.45, 5)) * np.array([[0.31], [0.39]])


class NearWall(Value):
    """What the near wall keeps from view. The arrays of the first two fields have a row for each detection."""

    twins: Array
    """The detection whose look stands in for each one's. A face that is partly wall cannot be described."""
    support: Array
    """Further evidence in nats that each is real."""
    points: Array
    """The places along the wall. There are none if it hides nothing."""
    hidden_first: Array
    """For each place, the chance that its row begins with a checker that is wholly hidden."""

    @property
    def blind(self) -> Array:
        """The places on which a lone checker may not show at all."""
        return self.points & ((self.hidden_first > 0.5).any() or bool(self.support.any()))


def near_wall(flat: Picture, flattener: Flattener, faces: Array, logits: Array, diameter: float) -> NearWall:
    """`logits` say how likely each detection is a checker on the surface."""
    geometry = flattener.geometry
    twins, support, hidden_first = np.arange(len(faces)), np.zeros(len(faces)), np.zeros(BAR_PLACE + 1)
    no_wall = NearWall(twins, support, np.zeros(BAR_PLACE + 1, bool), hidden_first)
    end = near_end(geometry)
    depths = (geometry.height / 2 - end * faces[:, 1]) / diameter
    offsets = np.abs(faces[:, :1] - columns_x(geometry))
    columns, in_column = offsets.argmin(axis=1), (offsets.min(axis=1) < 0.45) & (depths > -0.2)
    real, is_first = in_column & (logits > 0), in_column & (depths < FIRST_DIAMETERS[0])
    whole = np.flatnonzero(real & ~is_first)
    if not end or len(whole) < 2:
        return no_wall

    inner, outer = (_colours(flat, flattener, faces, diameter, side) for side in (-end, end))
    unevenness = np.linalg.norm(inner - outer, axis=1)
    is_covered = unevenness > COVERED_LOG_RATIO + 2 * np.median(unevenness[whole])
    seconds = {columns[each]: each for each in whole[np.argsort(-depths[whole])] if depths[each] < MAX_SECOND_DIAMETERS}
    headless = {column: each for column, each in seconds.items() if column not in columns[real & is_first]}
    firsts = is_covered[real & is_first]
    # One row may have been pushed away from the edge, so it takes most of the rows to show a wall.
    if firsts.sum() + len(headless) <= max((~firsts).sum(), 1 - firsts.any()):
        return no_wall

    for each in np.flatnonzero(is_first):
        distances = np.linalg.norm(inner[whole] - inner[each], axis=1)
        # Late in a bear-off, every whole face may be of the other side.
        likest = whole[distances.argmin()] if distances.min() < MAX_TWIN_LOG_RATIO else each
        twins[each] = seconds.get(columns[each], likest)
    first_place = COLUMNS if end > 0 else 0
    for column, second in headless.items():
        room = np.abs(depths[second] - 1 - depths) < FIRST_DIAMETERS_SPREAD
        if len(faint := np.flatnonzero(is_first & room & (columns == column) & (sigmoid(logits) > 0.02))):
            support[faint[logits[faint].argmax()]] = IN_ROW_NATS
        else:
            hidden_first[first_place + column] = np.interp(depths[second], FIRST_DIAMETERS, (0.3, MAX_HIDDEN_CHANCE))
    return NearWall(twins, support, np.arange(BAR_PLACE + 1) // COLUMNS == first_place // COLUMNS, hidden_first)


def near_end(geometry: Geometry) -> int:
    """1 if the bottom edge is plainly nearer the camera, -1 if the top one is, or else 0. A grid has no walls."""
    top, bottom = np.linalg.norm(geometry.corners[::2] - geometry.corners[1::2], axis=1)
    if geometry.layout.is_grid or max(top / bottom, bottom / top) < MIN_NEARNESS:
        return 0
    return 1 if bottom > top else -1


def _colours(flat: Picture, flattener: Flattener, faces: Array, diameter: float, end: int) -> Array:
    """The logarithm of each face's colour just within its rim, on the side towards one end of the board."""
    spots = flattener.to_flat(faces[:, None] + np.column_stack([_ARC.imag.ravel(), _ARC.real.ravel() * end]) * diameter)
    x, y = cv2.split(spots.astype(np.float32))
    return np.log(np.median(cv2.remap(flat, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), axis=1) + 20.0)
