"""Turns the checkers that a photograph shows into a position, once someone says which way they move."""

from enum import StrEnum

from pi_companion.arrays import Array
from pi_companion.board.orientation import Orientation
from pi_companion.rules import Position
from pi_companion.rules.moves import CHECKERS
from pi_companion.rules.sides import Side


class Corner(StrEnum):
    """The corner of the picture in which a side's home board lies."""

    BOTTOM_RIGHT = "bottom-right"
    BOTTOM_LEFT = "bottom-left"
    TOP_RIGHT = "top-right"
    TOP_LEFT = "top-left"

    def orientation(self, side: Side) -> Orientation:
        """How the board lies if this is that side's corner."""
        at_bottom = self in (Corner.BOTTOM_RIGHT, Corner.BOTTOM_LEFT)
        on_right = self in (Corner.BOTTOM_RIGHT, Corner.TOP_RIGHT)
        return Orientation(on_right, at_bottom if side is Side.LIGHT else not at_bottom)


def position_in(counts: Array, orientation: Orientation) -> Position:
    """The position with light on roll. Checkers that are not on the board count as borne off."""
    light_places, dark_places = orientation.places()
    light, dark = counts[light_places, 0].tolist(), counts[dark_places, 1].tolist()
    return Position((CHECKERS - sum(light), *light), (CHECKERS - sum(dark), *dark))
