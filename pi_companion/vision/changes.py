"""Finds where the table has changed since each part of it was last in view, so that only those parts are read."""

from dataclasses import dataclass

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry, homography
from pi_companion.vision.motion import MIN_CHANGED_PIXELS, NEIGHBOURS, Preview

NEAR_CELLS = (4.5, 0.3)
"""How far beside the board dice may land. The players sit along the other two edges."""
PIXELS_A_CELL = 12
MARGIN_CELLS = 0.35
MAX_BOXES = 14


@dataclass(frozen=True, slots=True)
class Changes:
    """What changed in one picture, and what it hides. All coordinates are the board's, in cells."""

    boxes: list[Array]
    """Each has the least x and y, then the greatest."""
    cover: Array

    def covers(self, x: float, y: float) -> bool:
        pixel = self._pixel(x, y)
        return pixel is not None and bool(self.cover[pixel])

    def may_include(self, x: float, y: float) -> bool:
        """Whether a spot has changed, or is too far from the board to tell."""
        return self._pixel(x, y) is None or any(is_in(box, x, y) for box in self.boxes)

    def _pixel(self, x: float, y: float) -> tuple[int, int] | None:
        height, width = self.cover.shape
        row, column = int(y * PIXELS_A_CELL + height / 2), int(x * PIXELS_A_CELL + width / 2)
        return (row, column) if 0 <= row < height and 0 <= column < width else None


def is_in(box: Array, x: float, y: float) -> bool:
    return bool(box[0, 0] <= x <= box[1, 0] and box[0, 1] <= y <= box[1, 1])


class ChangeFinder:
    """Compares the pictures of one table in the board's own frame, so the camera may sway."""

    def __init__(self) -> None:
        self._known: Picture | None = None
        """Each part of the table as it was when it was last in view."""

    def find(self, picture: Picture, geometry: Geometry, covers: list[Array]) -> Changes:
        """`covers` are the outlines of what hides the table."""
        view = _wide_view(picture, geometry)
        middle, cover = np.array(view.shape[1::-1]) / 2, np.zeros(view.shape[:2], np.uint8)
        for outline in covers:
            cv2.fillPoly(cover, [(outline * PIXELS_A_CELL + middle).astype(np.int32)], (255,))
        cv2.dilate(cover, NEIGHBOURS, cover, iterations=2)
        everything = Changes([np.array([-middle, middle]) / PIXELS_A_CELL], cover)
        if self._known is None or self._known.shape != view.shape:
            self._known = cv2.copyTo(view, ~cover)
            return everything
        changed = Preview(view).changes(Preview(self._known)) & ~cover
        cv2.copyTo(view, ~cover, self._known)
        changed[cv2.boxFilter(changed // 255, -1, (5, 5), normalize=False) < MIN_CHANGED_PIXELS] = 0
        grown = cv2.dilate(changed, NEIGHBOURS, iterations=round(MARGIN_CELLS * PIXELS_A_CELL))
        outlines, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [
            (np.array([each.min(axis=0)[0], each.max(axis=0)[0] + 1]) - middle) / PIXELS_A_CELL for each in outlines
        ]
        return Changes(boxes, cover) if len(boxes) <= MAX_BOXES else everything


def _wide_view(picture: Picture, geometry: Geometry) -> Picture:
    """The board and its surroundings, from above."""
    size = np.ceil((geometry.half_size + NEAR_CELLS) * PIXELS_A_CELL).astype(int) * 2
    fine = (UNIT_CORNERS * geometry.half_size * PIXELS_A_CELL + size / 2) * 2 - 0.5
    view = cv2.warpPerspective(picture, homography(geometry.corners, fine), (2 * size).tolist())
    return cv2.resize(view, size.tolist(), interpolation=cv2.INTER_AREA)
