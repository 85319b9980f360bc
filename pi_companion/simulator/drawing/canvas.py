"""A picture of the board's plane, painted in cells instead of pixels."""

from typing import TypeAlias

import cv2
import numpy as np
import numpy.typing as npt

from pi_companion.arrays import Array, Picture

Colour: TypeAlias = tuple[float, float, float]
Window: TypeAlias = tuple[slice, slice]

SUBPIXEL_BITS = 4
WHOLE: Window = (slice(0, None), slice(0, None))


def shaded(colour: Colour, gain: float) -> Colour:
    blue, green, red = (min(255.0, channel * gain) for channel in colour)
    return blue, green, red


def rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def heading(angle: float | Array) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def polygon(centre: npt.ArrayLike, radius: float, corners: int, angle: float = 0.0) -> Array:
    angles = angle + np.arange(corners) * 2 * np.pi / corners
    return np.asarray(centre) + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


class Canvas:
    """A picture of the board's plane, with methods that take lengths in cells."""

    def __init__(self, pixels: Picture, origin: npt.ArrayLike, scale: float) -> None:
        """`origin` is the top left pixel in cells, and `scale` is in pixels a cell."""
        self.pixels = pixels
        self.origin = np.asarray(origin, float)
        self.scale = scale

    def copy(self, window: Window = WHOLE) -> "Canvas":
        corner = np.array([window[1].start, window[0].start]) / self.scale
        return Canvas(self.pixels[window].copy(), self.origin + corner, self.scale)

    def blank_mask(self) -> "Canvas":
        return Canvas(np.zeros(self.pixels.shape[:2], np.uint8), self.origin, self.scale)

    def to_pixels(self, points: npt.ArrayLike) -> Array:
        return (np.asarray(points) - self.origin) * self.scale

    def window(self, points: npt.ArrayLike, margin: float = 0.0) -> Window:
        """The pixels around some points. It is empty if they lie off the canvas."""
        corners = self.to_pixels(points).reshape(-1, 2)
        height, width = self.pixels.shape[:2]
        left, top = np.clip(corners.min(axis=0) - margin * self.scale, 0, (width, height)).astype(int)
        right, bottom = np.clip(corners.max(axis=0) + margin * self.scale + 1, 0, (width, height)).astype(int)
        return slice(top, bottom), slice(left, right)

    def coordinates(self, window: Window) -> tuple[Array, Array]:
        """A row of x and a column of y for a window, in cells."""
        rows, columns = window
        x = np.arange(columns.start, columns.stop) / self.scale + self.origin[0]
        y = np.arange(rows.start, rows.stop) / self.scale + self.origin[1]
        return x.astype(np.float32)[None, :], y.astype(np.float32)[:, None]

    def fill(self, outline: npt.ArrayLike, colour: Colour) -> None:
        cv2.fillPoly(self.pixels, [self._fixed(outline)], colour, cv2.LINE_AA, SUBPIXEL_BITS)

    def stroke(self, points: npt.ArrayLike, colour: Colour, width: float, *, closed: bool = False) -> None:
        thickness = max(1, round(width * self.scale))
        cv2.polylines(self.pixels, [self._fixed(points)], closed, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def disc(self, centre: npt.ArrayLike, radius: float, colour: Colour) -> None:
        self.fill(polygon(centre, radius, 24), colour)

    def write(self, text: str, centre: npt.ArrayLike, height: float, colour: Colour) -> None:
        size = height * self.scale / 22
        thickness = max(1, round(size * 2))
        (width, tall), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, thickness)
        x, y = self.to_pixels(centre)
        corner = (int(x - width / 2), int(y + tall / 2))
        cv2.putText(self.pixels, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, colour, thickness, cv2.LINE_AA)

    def darken(self, mask: Array, strength: float, softness: float, shift: npt.ArrayLike = (0, 0)) -> None:
        """Cast the shadow of a mask that is as large as the canvas."""
        coarse = 4
        small = np.ascontiguousarray(mask[::coarse, ::coarse])
        move = np.column_stack([np.eye(2), np.asarray(shift) * self.scale / coarse])
        small = cv2.warpAffine(small, move, small.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        small = cv2.GaussianBlur(small, (0, 0), max(0.4, softness * self.scale / coarse))
        light = cv2.resize((255 - small * strength).astype(np.uint8), mask.shape[::-1])
        cv2.multiply(self.pixels, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), self.pixels, scale=1 / 255)

    def _fixed(self, points: npt.ArrayLike) -> Array:
        return np.round(self.to_pixels(points) * (1 << SUBPIXEL_BITS)).astype(np.int32)
