"""What every camera offers."""

from typing import Protocol

import cv2

from pi_companion.arrays import Picture
from pi_companion.errors import InputError

GLIMPSE_WIDTH_PIXELS = 320


class CameraError(InputError):
    """The camera gave no picture."""


class Camera(Protocol):
    def capture(self) -> Picture:
        """The table as it is now, never a frame that was waiting in a queue."""

    def glimpse(self) -> Picture:
        """The same view, about 320 pixels wide, and cheap enough to take several times a second."""

    def close(self) -> None: ...


def scaled(size: tuple[int, int], width: int) -> tuple[int, int]:
    """The same shape at this width. The height is even, as camera hardware demands."""
    return width, max(2, round(width * size[1] / size[0] / 2) * 2)


def shrunk(picture: Picture) -> Picture:
    """A glimpse, for a source that has no small stream of its own."""
    height, width = picture.shape[:2]
    return cv2.resize(picture, scaled((width, height), GLIMPSE_WIDTH_PIXELS), interpolation=cv2.INTER_AREA)
