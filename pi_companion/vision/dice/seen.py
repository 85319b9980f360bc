"""A die as one picture shows it."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from pi_companion.rules.moves import Dice
from pi_companion.value import Value

DIE_NATS, CLEAR_NATS, SURE_NATS = 1.0, 2.5, 7.0
"""Evidence that a thing is a die: enough to report it, enough to go by it, and as much as is believed."""
CLEAR_CHANCE = 0.9


class Doubt(StrEnum):
    """Why a die was not read."""

    COCKED = "cocked"
    HIDDEN = "hidden"
    UNCLEAR = "unclear"


class SeenDie(Value):
    """The middle of its top face and the length of its side, in pixels."""

    x: float
    y: float
    size: float
    chances: tuple[float, ...]
    """Of showing 1 to 6."""
    doubt: Doubt | None = None
    on_board: bool = False
    """On the playing surface, and not in a tray or beside the board."""
    on_bar: bool = False
    nats: float = SURE_NATS
    """The evidence that it is a die at all."""

    @property
    def value(self) -> int:
        return 1 + int(np.argmax(self.chances))

    @property
    def clear(self) -> bool:
        return self.doubt is None

    @property
    def legible(self) -> bool:
        """Whether its value is worth giving, if only as a guess."""
        return self.doubt in (None, Doubt.UNCLEAR)

    def distance(self, other: "SeenDie") -> float:
        """In sides of the larger."""
        return float(np.hypot(self.x - other.x, self.y - other.y)) / max(self.size, other.size)


def roll_of(dice: Sequence[SeenDie]) -> Dice | None:
    """None unless there are exactly two dice, and both are clear. If some are on the board, the others are spares."""
    match [die for die in dice if die.on_board] or dice:
        case (first, second) if first.clear and second.clear:
            return max(first.value, second.value), min(first.value, second.value)
    return None
