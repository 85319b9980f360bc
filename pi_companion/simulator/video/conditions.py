"""What a simulated match is played with and filmed by: the cube, cups, a clock, the camera's mount and the light."""

import random
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import rectangle

NOISE_ROWS = 64
BYTE_SPREAD = 74
"""The standard deviation of a random byte."""
SWAY_HERTZ = (0.05, 0.9)
HAND_HELD_SWAY = 0.006
"""From this sway on, the camera also tilts, as it does in a hand."""
NUDGE_SHARE = 0.012
NUDGE_SECONDS = 0.3
LOW_LIGHT_EXPOSURE, LOW_LIGHT_GRAIN = 0.45, 3.5


class CubeForm(StrEnum):
    """What serves as the doubling cube."""

    NUMBERED = "numbered"
    LOGO = "logo"
    PIPPED = "pipped"


@dataclass(frozen=True, slots=True)
class Conditions:
    """The equipment and the filming of one match. The defaults are the easiest."""

    cube: CubeForm = CubeForm.NUMBERED
    cups: bool = False
    clock: bool = False
    drumming: bool = False
    """Whether idle hands rest at the board's edge, and drum their fingers."""
    sway: float = 0.0
    """How far the picture wanders, as a share of its height: 0.002 on a weak stand, and 0.01 in a hand."""
    low_light: bool = False
    fading: float = 0.0
    """The share of the light that is lost by the end of the match."""
    nudges_an_hour: float = 0.0
    lamp_changes_an_hour: float = 0.0


def random_conditions(seed: int) -> Conditions:
    rng = random.Random(f"conditions {seed}")
    return Conditions(
        cube=rng.choice([CubeForm.NUMBERED, *CubeForm]),
        cups=rng.random() < 0.4,
        clock=rng.random() < 0.4,
        drumming=rng.random() < 0.4,
        sway=rng.choice([0, 0, 0, rng.uniform(0.001, 0.003), rng.uniform(0.001, 0.003), rng.uniform(0.006, 0.012)]),
        low_light=rng.random() < 0.15,
        fading=rng.choice([0, rng.uniform(0, 0.3)]),
        nudges_an_hour=rng.choice([0, 6]),
        lamp_changes_an_hour=rng.choice([0, 4]),
    )


def random_times(an_hour: float, seconds: float, rng: Rng) -> list[float]:
    return sorted(rng.uniform(0, seconds, rng.poisson(an_hour * seconds / 3600)).tolist())


class VideoCamera:
    """Turns a steady, clean picture into a frame: swayed, nudged, dimmed and noisy."""

    def __init__(self, conditions: Conditions, size: tuple[int, int], seconds: float, grain: float, rng: Rng) -> None:
        self._conditions, self._size, self._seconds = conditions, size, seconds
        self._grain = max(grain, LOW_LIGHT_GRAIN) if conditions.low_light else grain / 2
        self._noise = rng.integers(256, size=(size[1] + NOISE_ROWS, size[0], 3), dtype=np.uint8)
        self._hertz = np.exp(rng.uniform(np.log(SWAY_HERTZ[0]), np.log(SWAY_HERTZ[1]), (5, 4)))
        self._phases = rng.uniform(0, 2 * np.pi, (5, 4))
        times = random_times(conditions.nudges_an_hour, seconds, rng)
        self._nudges = [(time, rng.normal(0, NUDGE_SHARE / 2, 5)) for time in times]

    def movement(self, seconds: float) -> Array | None:
        """The homography from the steady picture to the frame at this time, or None if they are the same."""
        sway, (width, height) = self._conditions.sway, self._size
        weights = self._hertz**-0.5 / np.linalg.norm(self._hertz**-0.5, axis=1, keepdims=True)
        pose = sway * (weights * np.sin(2 * np.pi * self._hertz * seconds + self._phases)).sum(axis=1)
        for time, jolt in self._nudges:
            pose += jolt * np.clip((seconds - time) / NUDGE_SECONDS, 0, 1)
        if not pose.any():
            return None
        x, y, roll, zoom, tilt = pose * height
        unit = rectangle(-1, -1, 1, 1) * (width / height, 1)
        shifts = (x, y) + unit[:, ::-1] * (-roll / 2, roll / 2)
        if sway >= HAND_HELD_SWAY:
            shifts += unit * (zoom + tilt * unit[:, 1:]) / 3
        corners = rectangle(0, 0, width, height)
        return cv2.getPerspectiveTransform(corners.astype(np.float32), (corners + shifts).astype(np.float32))

    def frame(self, picture: Picture, seconds: float) -> Picture:
        if (movement := self.movement(seconds)) is not None:
            picture = cv2.warpPerspective(picture, movement, self._size, borderMode=cv2.BORDER_REPLICATE)
        exposure = LOW_LIGHT_EXPOSURE if self._conditions.low_light else 1.0
        exposure *= 1 - self._conditions.fading * seconds / self._seconds
        first_row, weight = round(seconds * 1009) % NOISE_ROWS, self._grain / BYTE_SPREAD
        noise = self._noise[first_row : first_row + len(picture)]
        return cv2.addWeighted(picture, exposure, noise, weight, -127.5 * weight)
