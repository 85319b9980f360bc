"""Runs the shipped ONNX networks, and names what they put out. Training shares these definitions."""

import threading
from enum import IntEnum
from importlib import resources
from pathlib import Path

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.value import Value

STRIDE = 4
"""Pixels to one step of a network's output."""
DETECTOR_PIXELS_A_CELL = 28
FINDER_PIXELS_A_CELL = 14
MIRRORS = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1)])
"""The signs of x and y."""
_ONE_AT_A_TIME = threading.Lock()


class Tiling(Value):
    """In pixels. OpenCV keeps about 100 bytes for each pixel of the largest picture that a network has seen."""

    step: int
    """The network's coarsest. The other two are multiples of it."""
    side: int
    """A picture of more than this area is cut into tiles."""
    margin: int
    """What a tile shows of its neighbours."""


class Detector(IntEnum):
    """The checker detector's maps. Each layer has a logit, then the x and y to the centre, in steps."""

    FLOOR = 0
    PILED = 3
    LOG_DIAMETER = 6
    COVER = 7


class Finder(IntEnum):
    """The board finder's maps."""

    SURFACE = 0
    """A logit: this is playing surface, even if something lies on it."""
    COLUMNS = 1
    """A cosine that is 1 along the middle of each column of points."""
    ROWS = 2
    """The same for the rows of a grid, and 0 on other boards."""
    DEPTH = 3
    """From -1 at the base of the points to 1 in the middle of the board."""
    COVER = 4


def as_input(picture: Picture, white: float | None = None) -> Array:
    """Channels first, from -1 to 1, with the exposure evened out. `white` is the level of a larger picture."""
    gain = min(4.0, 230 / max(white or white_level(picture[::4, ::4]), 1.0)) / 127.5
    planes = np.multiply(cv2.split(picture), np.float32(gain), dtype=np.float32)
    planes -= 1
    return planes


def white_level(picture: Picture) -> float:
    """What all but 3% of the pixels stay under, in their brightest channel."""
    levels = np.bincount(np.maximum.reduce(cv2.split(picture)).ravel()).cumsum()
    return float(np.searchsorted(levels, 0.97 * levels[-1]))


def sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def _load(content: bytes) -> cv2.dnn.Net:
    with _ONE_AT_A_TIME:
        return cv2.dnn.readNetFromONNX(np.frombuffer(content, np.uint8))


class Network:
    """One ONNX file, loaded through OpenCV. Any thread may use it."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        file = (folder or resources.files("pi_companion.vision") / "models") / f"{name}.onnx"
        self._net = _load(file.read_bytes())
        self._lock = threading.Lock()

    def run(self, batch: Array) -> Array:
        with self._lock:
            self._net.setInput(batch)
            return np.array(self._net.forward())

    def maps(self, picture: Picture, tiling: Tiling) -> Array:
        """The output for a picture of any size."""
        (height, width), white, margin = picture.shape[:2], white_level(picture[::4, ::4]), tiling.margin
        if height * width <= tiling.side**2:
            return self._padded_maps(picture, white, tiling.step)
        core = tiling.side - 2 * margin

        def tile(y: int, x: int) -> Array:
            top, left = max(0, y - margin), max(0, x - margin)
            maps = self._padded_maps(picture[top : y + core + margin, left : x + core + margin], white, tiling.step)
            return maps[:, (y - top) // STRIDE :, (x - left) // STRIDE :][:, : core // STRIDE, : core // STRIDE]

        return np.block([[tile(y, x) for x in range(0, width, core)] for y in range(0, height, core)])

    def mirrored_maps(self, picture: Picture, tiling: Tiling) -> Array:
        """The output for each of the four `MIRRORS`, mirrored back. Their mistakes differ, so their mean has fewer."""
        return np.array([self.maps(picture[::y, ::x].copy(), tiling)[:, ::y, ::x] for x, y in MIRRORS])

    def _padded_maps(self, picture: Picture, white: float, step: int) -> Array:
        height, width = picture.shape[:2]
        planes = as_input(picture, white)
        if height % step or width % step:
            planes = np.pad(planes, ((0, 0), (0, -height % step), (0, -width % step)))
        return self.run(planes[None])[0, :, : height // STRIDE, : width // STRIDE]
