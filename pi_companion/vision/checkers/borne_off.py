"""Counts the checkers that lie flat beside the board or in its trays. They show how many left a pile."""

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.layout import BAR_PLACE, FULL_ROW
from pi_companion.board.observation import Checkers
from pi_companion.rules.moves import HOME
from pi_companion.vision.board.geometry import Flattener
from pi_companion.vision.checkers.detections import Detections
from pi_companion.vision.checkers.detector import DetectorOutput, detect, detect_again
from pi_companion.vision.checkers.pixels import changed_blocks
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL, Network

STRIP_PIXELS = 176
"""The width of what is searched on each side of the board: about six cells."""
MIN_LOGIT = 1.0
MAX_LOG_SIZE_RATIO = 0.25
MIN_OUTSIDE_CELLS = 0.3
MAX_STRAGGLERS = 3
"""With more checkers than this outside its home, a side bears none off in its next turn."""


def may_leave_a_pile(checkers: Checkers) -> bool:
    """Whether a side that is about to bear off has a row that hides checkers, or soon may. Nothing else needs it."""
    in_fullest_quarter = checkers.counts[:BAR_PLACE].reshape(-1, HOME, 2).sum(axis=1).max(axis=0)
    is_near_home = checkers.counts.sum(axis=0) - in_fullest_quarter <= MAX_STRAGGLERS
    is_long = checkers.full | (checkers.counts.sum(axis=1) >= FULL_ROW - 1)
    return bool((is_near_home & checkers.counts[is_long].any(axis=0)).any())


class BorneOffCounter:
    """Counts both sides' checkers together, and looks again only at a side of the table that has changed."""

    def __init__(self, detector: Network) -> None:
        self._detector = detector
        self._wide: Flattener | None = None
        self._strips: dict[int, tuple[Picture, DetectorOutput]] = {}
        """By its left edge, each strip as it was last searched, and what was found."""

    def count(self, picture: Picture, detections: Detections) -> int:
        geometry = detections.geometry
        if self._wide is None or self._wide.geometry is not geometry:
            margin = STRIP_PIXELS / DETECTOR_PIXELS_A_CELL - 0.75, 1.0
            self._wide = Flattener(geometry, DETECTOR_PIXELS_A_CELL, margin)
        flat, total = self._wide.flatten(picture), 0
        for left in (0, flat.shape[1] - STRIP_PIXELS):
            found = self._search(flat[:, left : left + STRIP_PIXELS], left)
            across = np.abs(self._wide.to_board(found.pixels + np.array([left, 0]))[:, 0])
            is_alike = found.piled | (np.abs(np.log(found.diameters / detections.diameter)) < MAX_LOG_SIZE_RATIO)
            is_off = (found.logits > MIN_LOGIT) & is_alike & (across > geometry.half_size[0] + MIN_OUTSIDE_CELLS)
            total += int(is_off.sum())
        return total

    def _search(self, strip: Picture, left: int) -> DetectorOutput:
        earlier, found = self._strips.get(left, (None, None))
        if earlier is None or found is None or earlier.shape != strip.shape:
            found = detect(self._detector, strip)
        elif (changed := changed_blocks(earlier, strip)[0]).any():
            found = detect_again(self._detector, strip, found, changed)
        else:
            return found
        self._strips[left] = strip, found
        return found
