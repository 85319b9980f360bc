"""Reads the rolls that a recorded session gives as pictures."""

from collections import deque
from functools import cached_property

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.messages.notices import BoardFound
from pi_companion.rules.moves import Dice
from pi_companion.vision.board.geometry import Geometry
from pi_companion.vision.dice.reader import DiceReader, roll_of

KEPT_TURNS = 2
"""Enough for one undo. Further back, the set-up picture serves."""


class RecordedDice:
    """The dice of one game. Those that lie as they did when the last turn ended were not thrown."""

    def __init__(self, set_up: Picture, found: BoardFound) -> None:
        assert found.layout
        self._geometry, self._set_up = Geometry.guess(found.layout, np.array(found.corners), set_up), set_up
        self._endings: deque[Picture | None] = deque(maxlen=KEPT_TURNS)

    @cached_property
    def _reader(self) -> DiceReader:
        return DiceReader()

    def turn_ended(self, picture: Picture | None) -> None:
        self._endings.append(picture)

    def undo(self) -> None:
        if self._endings:
            self._endings.pop()

    def roll(self, picture: Picture) -> Dice | None:
        earlier = next((each for each in reversed(self._endings) if each is not None), self._set_up)
        before = self._reader.read(earlier, self._geometry)
        if not self._endings and roll_of(before):
            # The set-up may have been photographed after the opening throw.
            before = ()
        return roll_of(self._reader.read(picture, self._geometry), before)
