"""The sizes and formats of the pictures that a table is looked at in."""

import cv2
import numpy as np

from pi_companion.arrays import Picture

FRAME_SIDE_PIXELS = 1600
"""The longer side. A larger frame shows the reader no more, and one of 12 megapixels fills 36 MB."""
PREVIEW_SIDE_PIXELS = 320
JPEG_QUALITY = 92
REDUCTIONS = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}


def fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    """The same shape, with neither side longer than this."""
    zoom = min(1, side / max(size))
    return max(1, round(size[0] * zoom)), max(1, round(size[1] * zoom))


def size_of(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def shrunk(picture: Picture, side: int) -> Picture:
    size = fitted(size_of(picture), side)
    return picture if size == size_of(picture) else cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def to_jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def from_jpeg(jpeg: bytes, spare: float = 1) -> Picture:
    """A picture that is `spare` times as wide as is needed may come smaller, which saves time and memory."""
    flag = next((flag for factor, flag in REDUCTIONS.items() if factor <= spare), cv2.IMREAD_COLOR)
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), flag) if jpeg else None
    if picture is None:
        raise ValueError("The JPEG is cut off or damaged.")
    return picture
