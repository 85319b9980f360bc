"""Measures how far out of focus a board is, and undoes some of that. Pips are the first thing that blur takes."""

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.value import Value
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry

MEASURED_CELLS = 3.5
"""How far from the middle of the board its edges and its noise are measured."""
MEASURED_PIXELS_A_CELL = 48
SOFTENING_PIXELS = 2.0
SOBEL_PIXELS = 0.6
"""The blur that taking a gradient adds."""
MIN_EDGE_PIXELS = 40
DIRECTIONS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 8], np.float32)
SHAKEN_CELLS, SHAKEN_RATIO = 0.045, 1.4
"""The least blur along a shake, and how many times that across it."""
SHARP_CELLS, SHARP_PIXELS = 0.03, 0.9
"""A blur under either is left alone."""
MAX_BLUR_CELLS = 0.1
UNDONE_SHARE = 0.85
NOISE_SHARES = (0.003, 0.01, 0.03, 0.1)
"""For Wiener filters, from the strongest to the mildest."""
BARE_SHARE, MAX_GRAIN = 0.3, 0.009
"""So much of a board is of one colour, where all that a filter changes is noise. The grain is a share of the light."""


class Blur(Value):
    """How blurred a board is."""

    cells: float = 0.0
    """The standard deviation."""
    is_shaken: bool = False
    """Whether it is smeared one way, which draws the pips of a four into the rows of a six."""


def blur_of(picture: Picture, geometry: Geometry) -> Blur:
    """The sharper an edge is, the more of its slope a further blur takes away."""
    middle, cell = _middle(picture, geometry), min(geometry.pixels_a_cell, MEASURED_PIXELS_A_CELL)
    zoom = cell / geometry.pixels_a_cell
    if min(middle.shape[:2]) * zoom < MIN_EDGE_PIXELS:
        return Blur()
    grey = cv2.resize(cv2.cvtColor(middle, cv2.COLOR_BGR2GRAY), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    across, down = cv2.spatialGradient(grey)
    soft_across, soft_down = (cv2.GaussianBlur(each, (0, 0), SOFTENING_PIXELS) for each in (across, down))
    soft_slopes = cv2.magnitude(soft_across.astype(np.float32), soft_down.astype(np.float32))
    strong = float(np.quantile(soft_slopes[::3, ::3], 0.97))
    edges = cv2.Canny(soft_across, soft_down, strong / 2, strong, L2gradient=True) > 0
    if edges.sum() < MIN_EDGE_PIXELS:
        return Blur()
    usual = _blur_pixels(np.median(np.hypot(across[edges], down[edges]) / soft_slopes[edges])) / cell
    each_way = _blur_pixels(_steepest(across, down) / (_steepest(soft_across, soft_down) + 1e-3)) / cell
    return Blur(float(usual), bool(each_way.max() > max(SHAKEN_CELLS, SHAKEN_RATIO * each_way.min())))


def _steepest(across: Array, down: Array) -> Array:
    """About the steepest slope in each of the `DIRECTIONS`."""
    slopes = DIRECTIONS @ np.array([across[::2, ::2].ravel(), down[::2, ::2].ravel()], np.float32)
    return np.asarray(np.quantile(np.abs(slopes), 0.997, axis=1))


def _blur_pixels(slope_ratios: Array | np.floating) -> Array:
    return np.sqrt(np.maximum(SOFTENING_PIXELS**2 / np.maximum(slope_ratios**2 - 1, 0.01) - SOBEL_PIXELS**2, 0))


def sharpened(picture: Picture, geometry: Geometry, blur: float) -> Picture | None:
    """`blur` is in cells. None if the board is sharp, or if it is too blurred or noisy to help."""
    pixels = blur * geometry.pixels_a_cell
    if not SHARP_CELLS < blur < MAX_BLUR_CELLS or pixels < SHARP_PIXELS:
        return None
    grey = cv2.cvtColor(_middle(picture, geometry), cv2.COLOR_BGR2GRAY)
    for noise_share in NOISE_SHARES:
        kernel = _wiener_kernel(pixels, noise_share)
        if np.quantile(np.abs(cv2.filter2D(grey, cv2.CV_32F, kernel) - grey), BARE_SHARE) < MAX_GRAIN * grey.mean():
            return cv2.filter2D(picture, -1, kernel)
    return None


def _middle(picture: Picture, geometry: Geometry) -> Picture:
    corners = geometry.to_picture(UNIT_CORNERS * MEASURED_CELLS).clip(0).astype(int)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    return picture[top:bottom, left:right]


def _wiener_kernel(blur: float, noise_share: float) -> Array:
    frequencies = np.fft.fftfreq(2 * round(5 * blur) + 1)
    kept = np.exp(-2 * (np.pi * UNDONE_SHARE * blur) ** 2 * (frequencies[:, None] ** 2 + frequencies**2))
    kernel = np.fft.fftshift(np.fft.ifft2(kept / (kept**2 + noise_share)).real)
    return np.asarray(kernel / kernel.sum(), np.float32)
