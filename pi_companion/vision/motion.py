"""Tells from small previews when some part of the table has changed and come to rest, and so is worth a look.

The rest of the picture may go on moving, and the camera may sway.
"""

from math import exp, inf
from typing import TypeAlias

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture

Outline: TypeAlias = tuple[tuple[float, float], ...]
"""A polygon, in shares of the picture's width and height."""

CHANGED_LEVELS = 10
BLUR_SHARE = 0.25
"""A thin line loses about this much of its contrast when it falls between two pixels."""
MIN_CHANGED_PIXELS = 3
"""A die of 20 pixels is five across in a preview."""
BLOCK_PIXELS = 4
REST_SECONDS = 0.19
PATIENCE_SECONDS = 0.6
"""How long a change at rest waits for the hands to leave the board."""
ARM_SECONDS = 0.7
"""An arm that slides along its own length seems to move only at its ends, but all of it has moved this lately."""
MAX_DICE_BLOCKS = 12
"""Something new that is no larger may be dice, which do not wait."""
RESTLESS_SECONDS = 4.0
"""A table on which nothing comes to rest is looked at this often all the same."""
FIDGET_CHANGES = 2.5
FIDGET_MEMORY_SECONDS = 20.0
"""A spot beside the board that changes this often within about this time is a clock or a finger."""
MAX_FEATURES = 30
MIN_FEATURES = 8
STEADY_PIXELS = 0.3
NEIGHBOURS = np.ones((3, 3), np.uint8)


class Preview:
    """A small picture, and what another may be without being different, given noise and a shake of one pixel."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        low, high = cv2.erode(picture, NEIGHBOURS), cv2.dilate(picture, NEIGHBOURS)
        self._low = cv2.addWeighted(low, 1 + BLUR_SHARE, high, -BLUR_SHARE, -CHANGED_LEVELS)
        self._high = cv2.addWeighted(high, 1 + BLUR_SHARE, low, -BLUR_SHARE, CHANGED_LEVELS)

    def additions(self, other: "Preview") -> Array:
        """The pixels in which the other shows something that this does not."""
        return cv2.bitwise_not(cv2.inRange(other.picture, self._low, self._high))

    def changes(self, other: "Preview") -> Array:
        """The pixels in which either shows something that the other does not."""
        return self.additions(other) | other.additions(self)

    def differs(self, other: "Preview") -> bool:
        if self.picture.shape != other.picture.shape:
            return True
        return cv2.countNonZero(self.changes(Preview(_exposed_like(other.picture, self.picture)))) >= MIN_CHANGED_PIXELS


class _Steadier:
    """Lays previews over one reference, whatever the camera's sway and exposure."""

    def __init__(self, reference: Picture, board: Array | None) -> None:
        self._reference, self._grey = reference, cv2.cvtColor(reference, cv2.COLOR_BGR2GRAY)
        features = cv2.goodFeaturesToTrack(self._grey, MAX_FEATURES, 0.03, 12, mask=board)
        self._features = np.zeros((0, 1, 2), np.float32) if features is None else features
        self._matrix: Array = np.eye(2, 3)

    def steadied(self, picture: Picture) -> Picture:
        if len(self._features) >= MIN_FEATURES:
            self._follow(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
            if np.abs(cv2.transform(self._features, self._matrix) - self._features).max() > STEADY_PIXELS:
                flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
                size = picture.shape[1::-1]
                picture = cv2.warpAffine(picture, self._matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return _exposed_like(picture, self._reference)

    def _follow(self, grey: Array) -> None:
        guess = cv2.transform(self._features, self._matrix)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(
            self._grey, grey, self._features, guess, winSize=(9, 9), maxLevel=1, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        matrix, inliers = cv2.estimateAffinePartial2D(self._features, moved, ransacReprojThreshold=0.7, maxIters=50)
        if matrix is not None and inliers.sum() >= MIN_FEATURES:
            self._matrix = matrix


class MotionDetector:
    """Is shown each preview in turn, and says when to look."""

    _read: Preview
    """The preview at the last look."""
    _previous: Preview
    _steadier: _Steadier
    # These have a value for each block.
    _unread: Array
    """Whether it was moving at the last look."""
    _fidgets: Array
    _waiting_since: Array

    def __init__(self) -> None:
        self._board: Outline | None = None
        self._near: Outline | None = None
        self._shape: tuple[int, ...] = ()
        self._wanted_at, self._busy_blocks = -inf, 0
        self._looked_at = self._stirred_at = self._began_at = -inf

    def watch_only(self, board: Outline | None, near: Outline | None) -> None:
        """`board` is the playing surface, and `near` is all where dice and the cube may lie. None is everywhere."""
        self._board, self._near = board, near
        if self._shape:
            self._draw_masks()

    def want_look(self, seconds: float) -> None:
        """From this time on, the table is due a look even if it has not changed."""
        self._wanted_at = min(self._wanted_at, seconds)

    def idle_seconds(self, seconds: float) -> float:
        """For how long nothing has moved over the board."""
        return seconds - max(self._stirred_at, self._began_at)

    def look_due(self, picture: Picture, seconds: float) -> tuple[Outline, ...] | None:
        """None if no look is due. Otherwise the caller must look now, and these are the things that still move."""
        # A video's colours are coarser than its pixels, and would seem to flicker as the camera sways.
        picture = cv2.GaussianBlur(picture, (3, 3), 0)
        if picture.shape != self._shape:
            self._begin(picture, seconds)
        now = Preview(self._steadier.steadied(picture))
        moving = _blocks(now.changes(self._previous))
        if moving.any():
            self._previous = now
            self._moved_at[moving] = seconds
        recent = self._moved_at > seconds - REST_SECONDS
        added = self._read.additions(now)
        changed = _blocks(added | now.additions(self._read))
        busy = _joined_to(recent, changed & (self._moved_at > seconds - ARM_SECONDS))
        settled = (changed | self._unread) & ~_grown(busy) & self._near_mask
        busy_blocks = int(np.count_nonzero(busy & self._board_mask))
        is_calm, is_leaving, self._busy_blocks = not busy_blocks, busy_blocks < self._busy_blocks, busy_blocks
        self._stirred_at = self._stirred_at if is_calm and not (changed & self._board_mask).any() else seconds

        news = settled & (self._board_mask | (self._fidgets < FIDGET_CHANGES))
        self._waiting_since = np.where(news, np.minimum(self._waiting_since, seconds), inf)
        is_due = (
            (is_calm and (seconds >= self._wanted_at or news.any()) and seconds >= self._began_at + REST_SECONDS)
            or (not is_leaving and seconds - self._waiting_since.min() >= PATIENCE_SECONDS)
            or (not is_leaving and _may_be_dice(news & ~self._unread & self._board_mask, added))
            or (not is_calm and seconds - max(self._looked_at, self._began_at) >= RESTLESS_SECONDS)
        )
        if not is_due:
            return None
        self._fidgets = self._fidgets * exp((self._looked_at - seconds) / FIDGET_MEMORY_SECONDS) + _grown(settled)
        self._looked_at, self._wanted_at = seconds, inf
        self._take_as_read(picture, unread=busy & self._board_mask)
        return _outlines(busy, picture.shape)

    def _begin(self, picture: Picture, seconds: float) -> None:
        self._shape, self._wanted_at, self._began_at = picture.shape, -inf, seconds
        self._draw_masks()
        blocks = self._board_mask.shape
        self._moved_at, self._fidgets = np.full(blocks, -inf), np.zeros(blocks)
        self._take_as_read(picture, unread=np.zeros(blocks, bool))

    def _take_as_read(self, picture: Picture, unread: Array) -> None:
        self._read = self._previous = Preview(picture)
        self._steadier = _Steadier(picture, filled([self._board], picture.shape) if self._board else None)
        self._unread, self._waiting_since = unread, np.full(unread.shape, inf)

    def _draw_masks(self) -> None:
        shape = (self._shape[0] // BLOCK_PIXELS, self._shape[1] // BLOCK_PIXELS)
        self._board_mask, self._near_mask = (
            filled([outline], shape) > 0 if outline else np.ones(shape, bool) for outline in (self._board, self._near)
        )


def filled(outlines: list[Outline], shape: tuple[int, ...]) -> Array:
    """A mask of the outlines, for a picture of this shape."""
    mask = np.zeros(shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [np.round(np.array(outline) * shape[1::-1] - 0.5).astype(np.int32)], (255,))
    return mask


def _exposed_like(picture: Picture, reference: Picture) -> Picture:
    """The median is used, because an arm in the picture would shift the mean."""
    ratios = (reference[4::16, 4::16, 1] + 1.0) / (picture[4::16, 4::16, 1] + 1.0)
    gain = float(np.sort(ratios, axis=None)[ratios.size // 2]) if ratios.size else 1.0
    return picture if abs(gain - 1) < 0.01 else cv2.convertScaleAbs(picture, alpha=gain)


def _blocks(pixels: Array) -> Array:
    """The blocks that have enough changed pixels in or beside them."""
    rows, columns = pixels.shape[0] // BLOCK_PIXELS, pixels.shape[1] // BLOCK_PIXELS
    if cv2.countNonZero(pixels) < MIN_CHANGED_PIXELS:
        return np.zeros((rows, columns), bool)
    means = cv2.resize(
        pixels[: rows * BLOCK_PIXELS, : columns * BLOCK_PIXELS], (columns, rows), interpolation=cv2.INTER_AREA
    )
    around = cv2.boxFilter(means, cv2.CV_16U, (3, 3), normalize=False)
    return np.asarray((means > 0) & (around > (MIN_CHANGED_PIXELS - 0.5) * 255 / BLOCK_PIXELS**2))


def _grown(blocks: Array) -> Array:
    return cv2.dilate(blocks.view(np.uint8), NEIGHBOURS) > 0


def _joined_to(moving: Array, changed: Array) -> Array:
    if not moving.any():
        return moving
    count, labels = cv2.connectedComponents((moving | changed).view(np.uint8), connectivity=4)
    blobs = labels.astype(int)
    return np.asarray(np.bincount(blobs[moving], minlength=count)[blobs] > 0)


def _may_be_dice(settled: Array, added: Array) -> bool:
    if not settled.any():
        return False
    _, blobs, stats, _ = cv2.connectedComponentsWithStats(settled.view(np.uint8))
    areas = stats[blobs[settled & _blocks(added)].astype(int), cv2.CC_STAT_AREA]
    return bool(((areas > 1) & (areas <= MAX_DICE_BLOCKS)).any())


def _outlines(blocks: Array, shape: tuple[int, ...]) -> tuple[Outline, ...]:
    contours, _ = cv2.findContours(blocks.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    shares = (np.round((contour[:, 0] + 0.5) * BLOCK_PIXELS / shape[1::-1], 3) for contour in contours)
    return tuple(tuple((x, y) for x, y in corners.tolist()) for corners in shares)
