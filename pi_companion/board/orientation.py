"""Which way each side moves: the map from places in the picture to numbered points."""

from dataclasses import dataclass

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE, COLUMNS
from pi_companion.rules import BAR, Position
from pi_companion.rules.moves import facing


@dataclass(frozen=True, slots=True)
class Orientation:
    """Which of the four ways round a board lies in the picture."""

    homes_on_right: bool = True
    light_home_at_bottom: bool = True

    def place(self, point: int) -> int:
        """Where one of light's points, or the bar, lies."""
        if point == BAR:
            return BAR_PLACE
        home_row = point <= COLUMNS
        from_home_end = point - 1 if home_row else 2 * COLUMNS - point
        column = COLUMNS - 1 - from_home_end if self.homes_on_right else from_home_end
        is_at_bottom = home_row == self.light_home_at_bottom
        return column + COLUMNS if is_at_bottom else column

    def places(self) -> tuple[list[int], list[int]]:
        """For light and for dark, the places of its points from 1 to 24 and of the bar."""
        points = range(1, BAR)
        return [*map(self.place, points), BAR_PLACE], [*(self.place(facing(point)) for point in points), BAR_PLACE]

    def counts(self, board: Position) -> Array:
        """Light's and dark's checkers on each place, for a position with light on roll."""
        counts = np.zeros((BAR_PLACE + 1, 2), int)
        light, dark = self.places()
        counts[light, 0], counts[dark, 1] = board.mover[1:], board.opponent[1:]
        return counts


ORIENTATIONS = tuple(Orientation(right, bottom) for right in (True, False) for bottom in (True, False))
