"""Names for the NumPy types that pictures and geometry are made of."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Picture: TypeAlias = npt.NDArray[Any]
"""Height x width x 3 bytes, in OpenCV's order: blue, green, red."""
Rng: TypeAlias = np.random.Generator
