"""What a person could do to give the reader a better picture."""

from enum import Enum

import cv2
import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.layout import COLUMNS, Layout
from pi_companion.language import N_
from pi_companion.vision.board.geometry import FOCAL_LENGTH_PICTURES, UNIT_CORNERS, Geometry, homography
from pi_companion.vision.checkers.detections import Detections

MAX_TILT_DEGREES = 38
MIN_PIXELS_A_CELL = 24
MIN_SPARE_CELLS = 0.6
"""A board that is cut off may be fitted into what is left of it, so its corners need not lie outside."""
MIN_BRIGHTNESS = 70
MIN_SHARPNESS = 0.42
MAX_UNCLEAR_CHECKERS = 3
GLARE_LEVELS = 30
GLARE_CELLS = 1.5


class Advice(Enum):
    """What the players can do to give the camera a better view."""

    CUT_OFF = N_("The board reaches the edge of the picture: aim the camera at its middle, or raise the camera.")
    TOO_LOW = N_("The camera is too low: raise it, or move it over the board, so that it looks more straight down.")
    WALL_HIDES = N_(
        "The near wall of the board can hide a whole checker: move the camera further over the middle of the board."
    )
    TOO_SMALL = N_("The board is small in the picture: bring the camera closer, or use a higher resolution.")
    TOO_DARK = N_("The board is too dark: add a lamp.")
    BLURRED = N_("The picture is blurred: focus the camera, clean its lens and keep it still.")
    GLARE_LEFT = N_("There is glare on the left half: move the lamp to one side, or shade it.")
    GLARE_RIGHT = N_("There is glare on the right half: move the lamp to one side, or shade it.")
    SIDES_ALIKE = N_("The two sides look alike: add light, or put a bold mark on one side's checkers.")
    OTHER_LAYOUT = N_("This is another kind of board than the one that was chosen, so it is read as the kind seen.")


def advise(picture: Picture, detections: Detections, chosen: Layout | None = None) -> list[Advice]:
    """`chosen` is the layout that the players gave, if any."""
    geometry = detections.geometry
    (left, top), (right, bottom) = detections.flattener.to_flat(UNIT_CORNERS[::2] * geometry.half_size).astype(int)
    board = detections.flat[top:bottom, left:right]
    glare_left, glare_right = _glare_cells(detections)
    spare_pixels = min(geometry.corners.min(), (picture.shape[1::-1] - geometry.corners).min())
    found = {
        Advice.CUT_OFF: spare_pixels < MIN_SPARE_CELLS * geometry.pixels_a_cell,
        Advice.TOO_LOW: tilt_degrees(geometry, picture) > MAX_TILT_DEGREES,
        Advice.WALL_HIDES: detections.wall.blind.any(),
        Advice.TOO_SMALL: geometry.pixels_a_cell < MIN_PIXELS_A_CELL,
        Advice.TOO_DARK: np.quantile(np.maximum.reduce(cv2.split(board)), 0.95) < MIN_BRIGHTNESS,
        Advice.BLURRED: _sharpness(board) < MIN_SHARPNESS,
        Advice.GLARE_LEFT: glare_left > GLARE_CELLS,
        Advice.GLARE_RIGHT: glare_right > GLARE_CELLS,
        Advice.SIDES_ALIKE: detections.placing.shares.sum(axis=1) @ (np.abs(detections.light - 0.5) < 0.45)
        > MAX_UNCLEAR_CHECKERS,
        Advice.OTHER_LAYOUT: chosen not in (None, geometry.layout),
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
        np.quantile(np.abs(cv2.Sobel(each, -1, 1, 0)), 0.99) for each in (grey, cv2.GaussianBlur(grey, (0, 0), 2))
    )
    return float(1 - soft / (crisp + 1e-3))


def _glare_cells(detections: Detections) -> tuple[float, float]:
    """The area on each half that is paler than its twins, every second column along. Even dark colours go pale."""
    geometry, steps = detections.geometry, 4
    across = (np.arange(COLUMNS * steps) + 0.5) / steps - COLUMNS / 2
    down = np.arange(0.3 - geometry.height / 2, geometry.height / 2 - 0.3, 1 / steps)
    spots = np.stack(np.meshgrid(across + np.sign(across) * geometry.bar_width / 2, down), axis=-1)
    x, y = cv2.split(detections.flattener.to_flat(spots).astype(np.float32))
    paleness = cv2.remap(
        cv2.blur(np.minimum.reduce(cv2.split(detections.flat)), (5, 5)), x, y, cv2.INTER_LINEAR
    ).astype(np.float32)
    checkers = detections.faces[detections.solid]
    covered = np.linalg.norm(spots[..., None, :] - checkers, axis=-1).min(axis=-1, initial=np.inf) < 0.75
    twins = np.where(covered, np.nan, paleness).reshape(len(down), COLUMNS // 2, -1)
    ranked, seen = np.sort(twins, axis=1), np.isfinite(twins).sum(axis=1, keepdims=True)
    usual = sum(np.take_along_axis(ranked, middle, axis=1) for middle in ((seen - 1) // 2, seen // 2)) / 2
    excess = np.nan_to_num(twins - usual).reshape(paleness.shape)
    left, right = np.array_split(cv2.blur(excess, (2 * steps, steps)) > GLARE_LEVELS, 2, axis=1)
    return float(left.sum() / steps**2), float(right.sum() / steps**2)
