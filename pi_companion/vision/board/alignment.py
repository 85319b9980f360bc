"""Follows a board that was nudged or turned, by aligning each picture with an earlier one."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.value import Value
from pi_companion.vision.board.finder import BoardFinder
from pi_companion.vision.board.geometry import UNIT_CORNERS, Flattener, Geometry, View, transform

MAX_FEATURES = 100
MAX_ERROR_PIXELS = 1.5
STILL_PIXELS = 0.35
"""A smaller shift is noise, and following it would only make the corners drift."""
TRUSTED_SHARE = 0.5
TRUSTED_SHIFT_CELLS = 0.25
"""The points repeat, so a larger shift could be a match with the wrong column."""
MIN_SHARE = 0.2
FRESH_SHARE = 0.7
"""While this share of its features is still found, a tracker serves for the next turn too."""


def _texture(flat: Picture) -> Array:
    """The pattern of a picture, less its light."""
    grey = cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY)
    detail = cv2.subtract(grey, cv2.boxFilter(grey, cv2.CV_32F, (15, 15)), dtype=cv2.CV_32F)
    contrast = cv2.boxFilter(cv2.convertScaleAbs(detail, alpha=2), cv2.CV_32F, (21, 21))
    floor = 0.06 * cv2.mean(grey)[0] + 1
    ratio = cv2.divide(detail, contrast + floor)
    return cv2.addWeighted(ratio, 90, ratio, 0, 128, dtype=cv2.CV_8U)


def _half_turned(corners: Array) -> Array:
    return np.roll(corners, 2, axis=0)


class _Match(Value):
    flattener: Flattener
    share: float
    shift_cells: float


class BoardAligner:
    """Follows a board that was found once through later pictures, as it or the camera moves."""

    def __init__(self, view: View) -> None:
        self._flattener, self._texture = view.flattener, _texture(view.flat)
        board = np.zeros_like(self._texture)
        cv2.fillConvexPoly(board, self._corners(0.3).astype(np.int32), (255,))
        self._board = board
        features = cv2.goodFeaturesToTrack(self._texture, MAX_FEATURES, 0.02, view.flattener.scale * 0.6, mask=board)
        self._features = np.zeros((0, 1, 2), np.float32) if features is None else features

    def follow(self, picture: Picture, finder: BoardFinder, last: Flattener) -> tuple[View, bool] | None:
        """The board where it is now, and whether this tracker has aged. None if the board cannot be seen."""
        view = last.view(picture)
        best = self._match(view)
        if best.share >= TRUSTED_SHARE and best.shift_cells <= TRUSTED_SHIFT_CELLS:
            return view if best.flattener is last else best.flattener.view(picture), best.share < FRESH_SHARE
        guesses = list(self._guesses(picture, last, finder))
        matches = [best, *(self._match_at(picture, corners) for corners in guesses)]
        likely = self._likely(picture, matches) or self._likely(
            picture, [self._match_at(picture, _half_turned(corners)) for corners in guesses]
        )
        return (max(likely, key=self._likeness), True) if likely else None

    def half_turned(self, picture: Picture, view: View) -> View:
        """The board of a view, taken from its opposite corner. A board's own pattern is the same both ways."""
        corners = _half_turned(view.flattener.geometry.corners)
        likely = self._likely(picture, [self._match_at(picture, corners)])
        return likely[0] if likely else self._moved(corners).view(picture)

    def _match_at(self, picture: Picture, corners: Array) -> _Match:
        return self._match(self._moved(corners).view(picture))

    def _likely(self, picture: Picture, matches: list[_Match]) -> list[View]:
        """The views of those matches that hold when they are made again from where they led."""
        matches = [self._match(match.flattener.view(picture)) for match in matches if match.share >= MIN_SHARE / 2]
        return [match.flattener.view(picture) for match in matches if match.share >= MIN_SHARE]

    def _corners(self, margin: float = 0.0) -> Array:
        return self._flattener.to_flat(UNIT_CORNERS * (self._flattener.geometry.half_size + margin))

    def _moved(self, corners: Array) -> Flattener:
        return replace(self._flattener, geometry=replace(self._flattener.geometry, corners=corners))

    def _likeness(self, view: View) -> float:
        now, then = (each[self._board > 0] - 128.0 for each in (_texture(view.flat), self._texture))
        return float(now @ then / (np.linalg.norm(now) + 1))

    def _match(self, view: View) -> _Match:
        flattener = view.flattener
        lost = _Match(flattener, 0.0, np.inf)
        if len(self._features) < 12:
            return lost
        texture = _texture(view.flat)
        moved, found, error = cv2.calcOpticalFlowPyrLK(
            self._texture, texture, self._features, self._features.copy(), winSize=(17, 17), maxLevel=1
        )
        alike = (found[:, 0] > 0) & (error[:, 0] < 24)
        if alike.sum() < 12:
            return lost
        before, after = self._features[alike, 0], moved[alike, 0]
        matrix, inliers = cv2.findHomography(before, after, cv2.RANSAC, MAX_ERROR_PIXELS)
        if matrix is None:
            return lost
        share = float(inliers.sum()) / len(self._features)
        if np.median(np.linalg.norm(after - before, axis=1)) < STILL_PIXELS:
            return _Match(flattener, share, 0.0)
        corners = transform(self._corners(), matrix)
        shift = float(np.abs(corners - self._corners()).max()) / flattener.scale
        return _Match(self._moved(self._in_picture(flattener, corners)), share, shift) if shift < 1.5 else lost

    @staticmethod
    def _in_picture(flattener: Flattener, flat_pixels: Array) -> Array:
        return flattener.geometry.to_picture(flattener.to_board(flat_pixels))

    def _guesses(self, picture: Picture, last: Flattener, finder: BoardFinder) -> Iterator[Array]:
        geometry: Geometry = last.geometry
        layouts = [geometry.layout]
        if near := finder.refine(picture, geometry.corners, layouts):
            yield near.corners
        elif far := finder.find(picture, layouts):
            yield from (far.corners, _half_turned(far.corners))
        elif (corners := self._by_features(picture, last)) is not None:
            yield corners

    def _by_features(self, picture: Picture, last: Flattener) -> Array | None:
        """For a board that the finder does not know."""
        wide = replace(last, margin=(3.0, 3.0))
        orb = cv2.ORB.create(1000, nlevels=2)
        then, then_looks = orb.detectAndCompute(self._texture, self._board)
        now, now_looks = orb.detectAndCompute(_texture(wide.flatten(picture)), None)
        if min(len(then), len(now)) < 12:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(then_looks, now_looks)
        before = np.array([then[pair.queryIdx].pt for pair in pairs])
        after = np.array([now[pair.trainIdx].pt for pair in pairs])
        matrix, _ = cv2.estimateAffinePartial2D(before, after)
        if matrix is None or not 0.6 < np.linalg.det(matrix[:, :2]) < 1.6:
            return None
        return self._in_picture(wide, self._corners() @ matrix[:, :2].T + matrix[:, 2])
