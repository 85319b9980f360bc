"""The two sides, named by the colour of their checkers."""

from enum import StrEnum

from pi_companion.rules import Position


class Side(StrEnum):
    """One of the two sides in a game."""

    LIGHT = "light"
    DARK = "dark"

    @property
    def other(self) -> "Side":
        return Side.DARK if self is Side.LIGHT else Side.LIGHT


def seen_by_light(position: Position, on_roll: Side) -> Position:
    """Turns a position from the view of the side on roll to light's view, or back."""
    return position if on_roll is Side.LIGHT else position.turned
