"""Tells from small pictures when the table has changed and come to rest, and so is worth a proper look."""

from functools import cached_property
from math import inf

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture

CHANGED_LEVELS = 10
MIN_CHANGED_PIXELS = 3
"""A die of 20 pixels is five across in a preview."""
REST_SECONDS = 0.24
BOARD_REST_SECONDS = 1.0
"""For when somebody fidgets beside the board."""
PATIENCE_SECONDS = 5.0
"""For when nothing ever rests, as under a camera held in the hand."""
NEIGHBOURS = np.ones((3, 3), np.uint8)


class Preview:
    def __init__(self, picture: Picture) -> None:
        self.picture, self._level = picture, sum(cv2.mean(picture)) + 1

    @cached_property
    def _bounds(self) -> tuple[Picture, Picture]:
        """What another may be, given noise and a shake of one pixel."""
        low, high = cv2.erode(self.picture, NEIGHBOURS), cv2.dilate(self.picture, NEIGHBOURS)
        return cv2.addWeighted(low, 1, low, 0, -CHANGED_LEVELS), cv2.addWeighted(high, 1, high, 0, CHANGED_LEVELS)

    def additions(self, other: "Preview") -> Array:
        """Where the other shows something that this does not, whatever the exposure."""
        exposed = cv2.convertScaleAbs(other.picture, alpha=self._level / other._level)
        return cv2.bitwise_not(cv2.inRange(exposed, *self._bounds))

    def differs(self, other: "Preview") -> bool:
        return self.picture.shape != other.picture.shape or _any(self.additions(other) | other.additions(self), None)


class MotionDetector:
    def __init__(self) -> None:
        self.board: Array | None = None
        self.near: Array | None = None
        """Masks as large as a preview: the playing surface, and all where dice may land. None is everywhere."""
        self._now: Preview | None = None
        self._seen: Preview | None = None
        self._board_moved = self._near_moved = -inf
        self._stirred = inf
        """When anything first moved since the last rest."""

    @property
    def is_still(self) -> bool:
        return self._stirred == inf

    def forget(self) -> None:
        """The table is due a look even if it has not changed."""
        self._seen = None

    def is_due(self, preview: Picture, seconds: float) -> bool:
        """True once for each change. The caller then looks."""
        now = Preview(preview)
        if self._now is None or self._now.picture.shape != preview.shape:
            self._now, self._seen, self.board, self.near = now, None, None, None
        moved = self._now.additions(now)
        if _any(moved, None):
            self._now = now
            self._board_moved = seconds if _any(moved, self.board) else self._board_moved
            self._near_moved = seconds if _any(moved, self.near) else self._near_moved
        if self._now is now or self._seen is None:
            self._stirred = min(self._stirred, seconds)
        if not (
            (self._near_moved >= self._stirred and seconds - self._near_moved >= REST_SECONDS)
            or (self._seen is None and seconds - max(self._near_moved, self._stirred) >= REST_SECONDS)
            or seconds - max(self._board_moved, self._stirred) >= BOARD_REST_SECONDS
            or seconds - self._stirred >= PATIENCE_SECONDS
        ):
            return False
        self._stirred = inf
        if self._seen and not now.differs(self._seen):
            return False
        self._seen = now
        return True


def _any(pixels: Array, mask: Array | None) -> bool:
    return int(np.count_nonzero(pixels if mask is None else pixels & mask)) >= MIN_CHANGED_PIXELS
