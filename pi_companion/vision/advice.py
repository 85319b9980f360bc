"""What a person could do to give the reader a better picture."""

from enum import Enum

import cv2
import numpy as np

from pi_companion.arrays import Picture
from pi_companion.vision.geometry import FOCAL_LENGTH_PICTURES, UNIT_CORNERS, Geometry, homography
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL
from pi_companion.vision.survey import Survey

MAX_TILT_DEGREES = 38
MIN_PIXELS_A_CELL = 24
MIN_BRIGHTNESS = 70
MIN_SHARPNESS = 0.42
MAX_UNCLEAR_CHECKERS = 3
GLARE_LEVELS = 45
GLARE_CELLS = 1.5
"""Glare is an area this large that is that much paler than the same spot of the other points."""


class Advice(Enum):
    CUT_OFF = "Part of the board is outside the picture: aim the camera at its middle, or raise the camera."
    TOO_LOW = "The camera is too low: raise it, or move it over the board, so that it looks more straight down."
    TOO_SMALL = "The board is small in the picture: bring the camera closer, or use a higher resolution."
    TOO_DARK = "The board is too dark: add a lamp."
    BLURRED = "The picture is blurred: focus the camera, clean its lens and keep it still."
    GLARE_LEFT = "There is glare on the left half: move the lamp to one side, or shade it."
    GLARE_RIGHT = "There is glare on the right half: move the lamp to one side, or shade it."
    SIDES_ALIKE = "The two sides look alike: add light, or put a bold mark on one side's checkers."


def advise(picture: Picture, survey: Survey) -> list[Advice]:
    geometry = survey.geometry
    (left, top), (right, bottom) = survey.flattener.to_flat(UNIT_CORNERS[::2] * geometry.half_size).astype(int)
    board = survey.flat[top:bottom, left:right]
    glare_left, glare_right = _glare_cells(board)
    found = {
        Advice.CUT_OFF: (np.abs(geometry.corners / picture.shape[1::-1] - 0.5) > 0.5).any(),
        Advice.TOO_LOW: tilt_degrees(geometry, picture) > MAX_TILT_DEGREES,
        Advice.TOO_SMALL: geometry.pixels_a_cell < MIN_PIXELS_A_CELL,
        Advice.TOO_DARK: np.percentile(board.max(axis=2), 95) < MIN_BRIGHTNESS,
        Advice.BLURRED: _sharpness(board) < MIN_SHARPNESS,
        Advice.GLARE_LEFT: glare_left > GLARE_CELLS,
        Advice.GLARE_RIGHT: glare_right > GLARE_CELLS,
        Advice.SIDES_ALIKE: survey.placing.shares.sum(axis=1) @ (np.abs(survey.light - 0.5) < 0.45)
        > MAX_UNCLEAR_CHECKERS,
    }
    return [advice for advice, applies in found.items() if applies]


def tilt_degrees(geometry: Geometry, picture: Picture) -> float:
    """From straight down, judged by the board's perspective through a usual lens."""
    rays = (geometry.corners - np.array(picture.shape[1::-1]) / 2) / (FOCAL_LENGTH_PICTURES * max(picture.shape[:2]))
    across, down, middle = homography(UNIT_CORNERS, rays).T
    normal = np.cross(across, down)
    return float(np.degrees(np.arccos(min(1, abs(normal @ middle) / np.linalg.norm(normal) / np.linalg.norm(middle)))))


def _sharpness(board: Picture) -> float:
    """How much of its strongest edges' slope a further blur takes away."""
    grey = cv2.cvtColor(board, cv2.COLOR_BGR2GRAY).astype(np.float32)
    crisp, soft = (
        np.percentile(np.abs(cv2.Sobel(each, -1, 1, 0)), 99) for each in (grey, cv2.GaussianBlur(grey, (0, 0), 2))
    )
    return float(1 - soft / (crisp + 1e-3))


def _glare_cells(board: Picture) -> tuple[float, float]:
    """The area of glare on each half. It lifts even the darkest things in a neighbourhood."""
    cell = DETECTOR_PIXELS_A_CELL
    darkest = cv2.erode(cv2.blur(board.min(axis=2), (3, 3)), np.ones((cell, 2 * cell), np.uint8))
    darkest = darkest.astype(np.float32)
    glare = (darkest - np.median(darkest, axis=1, keepdims=True) > GLARE_LEVELS) & (
        darkest - darkest[:, ::-1] > GLARE_LEVELS
    )
    left, right = np.array_split(glare, 2, axis=1)
    return float(left.sum() / cell**2), float(right.sum() / cell**2)
