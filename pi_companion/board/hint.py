"""What is known of a board before the camera has found it."""

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import Layout
from pi_companion.value import Value


class BoardHint(Value):
    """What is known of the board in advance. Corners are shares of the picture's width and height."""

    layout: Layout | None = None
    corners: tuple[tuple[float, float], ...] | None = None

    def corners_in(self, picture: Picture) -> Array | None:
        return np.array(self.corners) * picture.shape[1::-1] if self.corners else None
