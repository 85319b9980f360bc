"""Counts the checkers that lie flat beside the board or in its trays. They show how many left a pile."""

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.layout import BAR_PLACE
from pi_companion.board.observation import Checkers
from pi_companion.rules.moves import HOME
from pi_companion.vision.board.geometry import Flattener
from pi_companion.vision.checkers.detections import Detections
from pi_companion.vision.checkers.detector import detect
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
    """Whether a side that is about to bear off has a row that may hide checkers. Nothing else needs the count."""
    in_fullest_quarter = checkers.counts[:BAR_PLACE].reshape(-1, HOME, 2).sum(axis=1).max(axis=0)
    is_near_home = checkers.counts.sum(axis=0) - in_fullest_quarter <= MAX_STRAGGLERS
    return bool((is_near_home & checkers.counts[checkers.full].any(axis=0)).any())


class BorneOffCounter:
    """Counts both sides' checkers together, and looks again only at a side of the table that has changed."""

    def __init__(self, detector: Network) -> None:
        self._detector = detector
        self._counted: dict[int, tuple[Picture, int]] = {}

    def count(self, picture: Picture, detections: Detections) -> int:
        geometry = detections.geometry
        wide = Flattener(geometry, DETECTOR_PIXELS_A_CELL, (STRIP_PIXELS / DETECTOR_PIXELS_A_CELL - 0.75, 1.0))
        flat = wide.flatten(picture)
        for left in (0, flat.shape[1] - STRIP_PIXELS):
            strip, (earlier, _) = flat[:, left : left + STRIP_PIXELS], self._counted.get(bool(left), (None, 0))
            if earlier is None or earlier.shape != strip.shape or changed_blocks(earlier, strip)[0].any():
                found = detect(self._detector, strip)
                across = np.abs(wide.to_board(found.pixels + np.array([left, 0]))[:, 0])
                is_alike = found.piled | (np.abs(np.log(found.diameters / detections.diameter)) < MAX_LOG_SIZE_RATIO)
                is_off = (found.logits > MIN_LOGIT) & is_alike & (across > geometry.half_size[0] + MIN_OUTSIDE_CELLS)
                self._counted[bool(left)] = strip, int(is_off.sum())
        return sum(count for _, count in self._counted.values())
