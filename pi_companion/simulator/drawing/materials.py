"""Felt, wood, marble and the like, made from noise."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import Colour, shaded

Grain: TypeAlias = Literal["felt", "wood", "marble", "mottle", "weave", "mosaic", "paisley"]


def noise(rng: Rng, shape: tuple[int, ...], cell_height: float, cell_width: float | None = None) -> Array:
    """Smooth noise of about unit spread, with features of the given size in pixels."""
    rows = int(shape[0] / max(1.0, cell_height)) + 2
    columns = int(shape[1] / max(1.0, cell_width or cell_height)) + 2
    coarse = rng.standard_normal((rows, columns), dtype=np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


@dataclass(frozen=True, slots=True)
class Material:
    """A colour with a grain, such as green felt or brown wood."""

    colour: Colour
    grain: Grain = "felt"
    contrast: float = 0.05
    vein: Colour | None = None
    """A second colour for the grain. Without one, the grain is a shade of the first."""

    def swatch(self, rng: Rng, shape: tuple[int, ...], scale: float) -> Picture:
        """A patch of this material at `scale` pixels a cell."""
        half = (shape[0] // 2 + 1, shape[1] // 2 + 1)
        pattern = np.clip(_pattern(self.grain, rng, half, scale / 2) * 48 + 128, 0, 255).astype(np.uint8)
        ends = [self.vein or shaded(self.colour, 1 - 2 * self.contrast), shaded(self.colour, 1 + 1.5 * self.contrast)]
        ramp = [
            np.interp(np.arange(256), (0, 128, 255), stops) for stops in zip(ends[0], self.colour, ends[1], strict=True)
        ]
        table = np.clip(np.stack(ramp, axis=1), 0, 255).astype(np.uint8)[:, None]
        return cv2.resize(cv2.LUT(cv2.cvtColor(pattern, cv2.COLOR_GRAY2BGR), table), (shape[1], shape[0]))


def _pattern(grain: Grain, rng: Rng, shape: tuple[int, int], scale: float) -> Array:
    if grain == "felt":
        return 0.8 * noise(rng, shape, rng.uniform(1, 2)) + 0.4 * noise(rng, shape, 3 * scale)
    if grain == "mottle":
        size = scale * rng.uniform(0.15, 0.9)
        return 0.8 * noise(rng, shape, size) + 0.5 * noise(rng, shape, size / 3)
    if grain == "marble":
        size = scale * rng.uniform(0.4, 1.6)
        return 1.5 * np.sin(noise(rng, shape, size) * rng.uniform(1, 4) + 0.5 * noise(rng, shape, size / 4))
    if grain == "paisley":
        swirls = np.sin(noise(rng, shape, scale * rng.uniform(0.12, 0.5)) * rng.uniform(1.5, 5))
        return 2.6 * np.tanh(3 * (swirls + rng.uniform(-0.6, 0.6)))
    if grain == "wood":
        if rng.random() < 0.5:
            return _wood(rng, shape, scale)
        return np.ascontiguousarray(_wood(rng, shape[::-1], scale).T)
    size = max(2, int(scale * (rng.uniform(0.05, 0.3) if grain == "weave" else rng.uniform(0.2, 0.9))))
    tile = noise(rng, (size, size), rng.uniform(1, 4))
    tile = tile + tile.T if grain == "weave" else 2 * np.sign(np.round(tile + tile.T))
    return cv2.copyMakeBorder(tile, 0, shape[0], 0, shape[1], cv2.BORDER_REFLECT)[: shape[0], : shape[1]]


def _wood(rng: Rng, shape: tuple[int, int], scale: float) -> Array:
    rings = np.sin(noise(rng, shape, scale * rng.uniform(1, 3), scale * rng.uniform(4, 14)) * rng.uniform(3, 12))
    return rng.uniform(0.3, 1) * rings + 0.7 * noise(rng, shape, rng.uniform(1, 3), scale * 3)
