"""What the two dice networks take in and put out. Training shares these definitions."""

from enum import IntEnum

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.vision.networks import STRIDE, Network, Tiling, sigmoid

SPOTTED_SIDE_PIXELS = 14.0
"""The spotter knows dice from 0.55 to 1.8 times this size."""
TILING = Tiling(step=8, side=320, margin=32)
CROP_PIXELS = 40
CROPPED_SIDE_PIXELS = 20.0


class Spot(IntEnum):
    """The spotter's maps."""

    TOP = 0
    """A logit: the middle of a top face is near."""
    OFFSET = 1
    """The x and y to it, in steps."""
    LOG_SIDE = 3


class Face(IntEnum):
    """What the face reader says of a crop. The first eight are logits, and the first six of those are for 1 to 6."""

    HIDDEN = 6
    NONE = 7
    OFFSET = 8
    """The x and y to the middle of the top face, in sides."""
    LOG_SIDE = 10
    LEAN = 11
    """The x and y of the top face's normal, as the camera sees it."""


def as_crops(crops: Array) -> Array:
    """A batch of crops, channels first, each with its own brightness and contrast evened out."""
    levels = crops.reshape(len(crops), -1).astype(np.float32)
    levels -= levels.mean(axis=1, keepdims=True)
    levels /= np.sqrt((levels * levels).mean(axis=1, keepdims=True)) + 6
    return levels.reshape(crops.shape).transpose(0, 3, 1, 2)


def spot(spotter: Network, picture: Picture) -> Array:
    """A row for each thing that may be a die, the likeliest first: its x, y and side in pixels, and a score."""
    maps = spotter.maps(picture, TILING)
    heat = maps[Spot.TOP]
    rows, columns = np.nonzero(heat == cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    peaks = maps[:, rows, columns]
    x, y = (np.array([columns, rows]) + peaks[Spot.OFFSET : Spot.LOG_SIDE]) * STRIDE + (STRIDE - 1) / 2
    found = np.column_stack([x, y, SPOTTED_SIDE_PIXELS * np.exp(peaks[Spot.LOG_SIDE]), sigmoid(peaks[Spot.TOP])])
    return found[np.argsort(-found[:, 3])]


def cut(picture: Picture, centre: Array, axes: Array, size: int) -> Picture:
    """A square crop. The columns of `axes` are the steps in the picture for one pixel right and one down in it."""
    move = np.column_stack([axes, centre - axes.sum(axis=1) * (size - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, move, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def turn(angle: float, *, mirrored: bool = False) -> Array:
    """Axes for `cut`. The crop's y axis is turned clockwise by `angle`."""
    cosine, sine, hand = np.cos(angle), np.sin(angle), -1 if mirrored else 1
    return np.array([[cosine * hand, -sine], [sine * hand, cosine]])


def ask(faces: Network, crops: Array) -> tuple[Array, Array]:
    """For each crop, the chances of the first eight of `Face`, and the whole answer."""
    # One at a time, because OpenCV sets a network up anew for each size of batch.
    answers = np.array([faces.run(np.ascontiguousarray(crop[None])).ravel() for crop in as_crops(crops)], float)
    odds = np.exp(answers[:, : Face.OFFSET] - answers[:, : Face.OFFSET].max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True), answers
