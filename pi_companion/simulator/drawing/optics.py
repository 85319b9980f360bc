"""The camera and the lamp: where things land in the picture, and how bright they come out."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import numpy.typing as npt

from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import Colour, heading
from pi_companion.simulator.drawing.materials import noise


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """A camera that looks at `aim` on the board. Lengths are in cells, and angles in radians."""

    size: tuple[int, int]
    distance: float
    tilt: float = 0.0
    bearing: float = np.pi / 2
    """The side of the board that the camera leans to."""
    roll: float = 0.0
    aim: tuple[float, float] = (0.0, 0.0)
    focal: float = 1000.0
    barrel: float = 0.0
    fold: float = 0.0
    """The slope of each half of a folding board that does not lie flat."""

    @property
    def eye(self) -> Array:
        x, y = np.asarray(self.aim) + self.distance * np.sin(self.tilt) * heading(self.bearing)
        return np.array([x, y, self.distance * np.cos(self.tilt)])

    def framing(self, outline: Array, fill: float) -> "Viewpoint":
        """Zoomed until the outline takes that share of the picture's width or height."""
        half = np.array(self.size) / 2
        reach = np.abs(replace(self, barrel=0.0).project(outline) - half) / half
        return replace(self, focal=self.focal * fill / float(reach.max()))

    def lift(self, points: npt.ArrayLike, height: float) -> Array:
        """Where points at some height are seen against the plane of the board."""
        eye = self.eye
        return eye[:2] + (np.asarray(points) - eye[:2]) * eye[2] / (eye[2] - height)

    def project(self, points: Array) -> Array:
        """From the board to the picture."""
        rays = (np.column_stack([points, self.fold * np.abs(points[:, 0])]) - self.eye) @ self._rotation().T
        ideal = rays[:, :2] / rays[:, 2:] * self.focal
        bent = ideal
        for _ in range(12):
            bent = ideal / self._stretch(bent)
        return bent + np.array(self.size) / 2

    def unproject(self, pixels: Array) -> Array:
        """From the picture to the board."""
        bent = pixels - np.array(self.size) / 2
        ideal = bent * self._stretch(bent) / self.focal
        rays = np.concatenate([ideal, np.ones_like(ideal[..., :1])], axis=-1) @ self._rotation()
        slope = rays[..., :2] / np.maximum(-rays[..., 2:], 0.05)
        eye = self.eye
        height = np.zeros_like(slope[..., :1])
        for _ in range(3):
            points = eye[:2] + slope * (eye[2] - height)
            height = self.fold * np.minimum(np.abs(points[..., :1]), 20)
        return points

    def plane_map(self, step: int) -> Array:
        """The place on the board of each `step`-wide block of the picture."""
        x, y = (np.arange(length // step) * step + (step - 1) / 2 for length in self.size)
        return self.unproject(np.stack(np.meshgrid(x, y), axis=-1)).astype(np.float32)

    def _stretch(self, offsets: Array) -> Array:
        return 1 + self.barrel * (offsets**2).sum(axis=-1, keepdims=True) / (np.hypot(*self.size) / 2) ** 2

    def _rotation(self) -> Array:
        lean = cv2.Rodrigues(self.tilt * np.array([-np.sin(self.bearing), np.cos(self.bearing), 0.0]))[0]
        turn = cv2.Rodrigues(np.array([0.0, 0.0, self.roll]))[0]
        return turn @ np.diag([1.0, 1.0, -1.0]) @ lean.T


@dataclass(frozen=True, slots=True)
class Light:
    """The lamp, and the blur and the grain of the camera. Lengths are in cells."""

    lamp: tuple[float, float, float] = (-8.0, -10.0, 25.0)
    tint: Colour = (1.0, 1.0, 1.0)
    """The gain of each channel, exposure included."""
    shadow: float = 0.4
    softness: float = 0.08
    unevenness: float = 0.1
    glare: float = 0.0
    glare_centre: tuple[float, float] = (0.0, 0.0)
    glare_radius: float = 2.0
    blur: float = 0.6
    grain: float = 2.0
    seed: int = 0
    occlusion: float = 0.0
    """How much of the room's light is lost at the foot of a wall or a checker."""

    def shadow_shift(self, point: npt.ArrayLike, height: float) -> Array:
        return (np.asarray(point) - self.lamp[:2]) * height / self.lamp[2]

    def glare_at(self, x: Array | float, y: Array | float) -> Array:
        across, down = ((x - self.glare_centre[0]) / self.glare_radius, (y - self.glare_centre[1]) / self.glare_radius)
        return self.glare * np.exp(-0.5 * across**2) * np.exp(-0.5 * down**2)

    def gain_map(self, size: tuple[int, int]) -> Array:
        """How the light falls over the picture, with 128 for no change."""
        field = np.exp(self.unevenness * noise(np.random.default_rng(self.seed), (24, 32), 14))
        return cv2.resize(np.clip(field[..., None] * self.tint * 128, 0, 255).astype(np.uint8), size)

    def add_grain(self, lit: Picture, rng: Rng) -> Picture:
        grain = np.frombuffer(rng.bytes(lit.size), np.uint8).reshape(lit.shape)
        weight = self.grain / 74  # The spread of a random byte.
        return cv2.addWeighted(lit, 1, grain, weight, -127.5 * weight)
