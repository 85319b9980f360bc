"""Names for the NumPy types that pictures and geometry are made of, and a quick quantile."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Picture: TypeAlias = npt.NDArray[Any]
"""Height x width x 3 bytes, in OpenCV's order: blue, green, red."""
Rng: TypeAlias = "np.random.Generator"


def quantile(values: npt.ArrayLike, share: float = 0.5) -> float:
    """As NumPy's, whose first call loads all of `numpy.ma` and holds up the first look at a board."""
    flat = np.ravel(values)
    place = share * (len(flat) - 1)
    ranks = [int(place), min(int(place) + 1, len(flat) - 1)]
    return float(np.interp(place % 1, (0, 1), np.partition(flat, ranks)[ranks]))
