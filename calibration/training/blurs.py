"""The ways in which a camera blurs. They differ on fine detail: a lens out of focus turns a pip into a ring."""

from enum import Enum, auto

import numpy as np

from pi_companion.arrays import Array


class BlurKind(Enum):
    """What blurred a picture."""

    SOFT = auto()
    OUT_OF_FOCUS = auto()
    SHAKEN = auto()


def blur_kernel(kind: BlurKind, pixels: float, angle: float) -> Array:
    """`pixels` is the standard deviation, which for a shake is along `angle`."""
    reach = round(3 * pixels) + 1
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    match kind:
        case BlurKind.SOFT:
            weights = np.exp(-0.5 * (np.hypot(x, y) / pixels) ** 2)
        case BlurKind.OUT_OF_FOCUS:
            weights = np.clip(2 * pixels + 0.5 - np.hypot(x, y), 0, 1)
        case BlurKind.SHAKEN:
            along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
            weights = np.clip(np.sqrt(3) * pixels + 0.5 - np.abs(along), 0, 1) * np.exp(-2 * across**2)
    return np.asarray(weights / weights.sum(), np.float32)
