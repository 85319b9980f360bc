"""Tells the two sides apart.

A network gives each checker a *look*: a point that lies near those of its own side, whether the sides differ by colour
or by a mark, and in glare or shade. Squared distances between looks are in nats.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL, Network, as_input, sigmoid

PATCH_PIXELS = 16
FACE_DIAMETERS = 1.1
SURROUNDINGS_CELLS = 4.0
LOOK_SIZE = 8
SAME_SIDE_NATS = 5.0
"""Two checkers whose looks are this far apart, squared, are as likely of one side as of two."""
MAX_SIDE_NATS = 9.0
MEMORY_CHECKERS = 4.0
"""How many checkers of a new picture weigh as much as a side's remembered look."""


def patches(flat: Picture, pixels: Array, diameter: float) -> Array:
    """For each checker: its face, its surroundings, and how such surroundings look elsewhere on the board.

    The points repeat every second column, so the last two differ by the light that falls there.
    """
    values = as_input(flat).transpose(1, 2, 0)
    coarse = 7
    small = cv2.resize(values, None, fx=1 / coarse, fy=1 / coarse, interpolation=cv2.INTER_AREA)
    period = 2 * DETECTOR_PIXELS_A_CELL // coarse
    repeats = small.shape[1] // period
    usual = np.median(small[:, : repeats * period].reshape(len(small), repeats, period, 3), axis=1)
    usual = np.tile(usual, (1, repeats + 1, 1))[:, : small.shape[1]]
    ramp = np.linspace(-0.5, 0.5, PATCH_PIXELS)
    offsets = np.stack(np.meshgrid(ramp, ramp), axis=-1) * DETECTOR_PIXELS_A_CELL

    def cut(source: Array, cells: float, shrink: int) -> Array:
        spots = (pixels[:, None, None] + offsets * cells + 0.5) / shrink - 0.5
        x, y = cv2.split(spots.reshape(-1, PATCH_PIXELS, 2).astype(np.float32))
        stack = cv2.remap(np.ascontiguousarray(source), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        return stack.reshape(-1, PATCH_PIXELS, PATCH_PIXELS, 3)

    views = [cut(values, diameter * FACE_DIAMETERS, 1), *(cut(each, SURROUNDINGS_CELLS, coarse) for each in (small, usual))]
    return np.ascontiguousarray(np.concatenate(views, axis=3).transpose(0, 3, 1, 2))


def describe(network: Network, flat: Picture, pixels: Array, diameter: float) -> tuple[Array, Array]:
    """Each checker's look, and the mean brightness of its face."""
    if not len(pixels):
        return np.zeros((0, LOOK_SIZE)), np.zeros(0)
    batch = patches(flat, pixels, diameter)
    ramp = np.linspace(-FACE_DIAMETERS, FACE_DIAMETERS, PATCH_PIXELS)
    face = np.hypot(*np.meshgrid(ramp, ramp)) < 0.88
    brightness = (batch[:, :3, face].mean(axis=2) + 1) @ np.array([0.114, 0.587, 0.299]) / 2
    return network.run(batch).reshape(len(pixels), LOOK_SIZE), brightness


@dataclass(frozen=True, slots=True)
class Sides:
    """The typical look of light and of dark."""

    looks: Array

    @classmethod
    def split(cls, looks: Array, brightness: Array) -> "Sides":
        """From the checkers of one picture, with nothing known. There may be only one side, or none."""
        if not len(looks):
            return cls(np.zeros((2, LOOK_SIZE)))
        centred = looks - looks.mean(axis=0)
        along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
        splits = [along > level for level in np.unique(along)[:-1]]
        upper = max(splits, key=lambda upper: along[upper].sum() ** 2 / (upper.sum() * (~upper).sum()), default=None)
        if upper is not None:
            pair = np.array([np.median(looks[group], axis=0) for group in (upper, ~upper)])
            # No side has more than 15, so a larger crowd is two sides however alike they look.
            if ((pair[0] - pair[1]) ** 2).sum() > SAME_SIDE_NATS or len(looks) > 16:
                return cls(pair if np.median(brightness[upper]) > np.median(brightness[~upper]) else pair[::-1])
        pair = np.array([looks.mean(axis=0), looks.mean(axis=0) + 4 * SAME_SIDE_NATS])
        return cls(pair if np.median(brightness) > 0.5 else pair[::-1])

    def distances(self, looks: Array) -> Array:
        return ((looks[:, None] - self.looks) ** 2).sum(axis=2)

    def light_logits(self, looks: Array) -> Array:
        to_light, to_dark = self.distances(looks).T
        return np.clip((to_dark - to_light) * 0.6, -MAX_SIDE_NATS, MAX_SIDE_NATS)

    def moved_to(self, looks: Array, light: Array, memory: float = MEMORY_CHECKERS) -> "Sides":
        """Drawn towards checkers that are `light` with the given probability."""
        shares = np.array([light, 1 - light])
        return Sides((shares @ looks + memory * self.looks) / (shares.sum(axis=1, keepdims=True) + memory))

    def in_this_light(self, looks: Array) -> "Sides":
        """As they look in a new picture, whose light may have changed."""
        sides = self
        for _ in range(3):
            sides = self.moved_to(looks, sigmoid(sides.light_logits(looks)))
        return sides
