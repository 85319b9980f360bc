"""Tells a pipped die that stands in for the cube from the dice that are thrown.

Thrown dice come in pairs, so the pairs show what they look like. The stand-in is a die that looks otherwise, or one
that lies alone beside the board while pairs come and go.
"""

from collections import deque

import numpy as np

from pi_companion.vision.cube.network import Block

REMEMBERED_DICE = 40
STRAY_SHARE = 0.06
"""Up to this share of the remembered dice may have been something else, or blurred."""
HUE_SPREAD, BRIGHTNESS_SPREAD, SIZE_SPREAD = 0.04, 0.16, 0.08
"""How much one die differs from throw to throw, in the logarithm of each."""
UNLIKE_SPREADS = 3.0
STAYS_CELLS = 0.2
FELLOW_CELLS = 2.5
"""Two alike that lie this near each other beside the board are a player's pair."""
THROWS_TO_LEARN = 3
"""After so many throws, both players' dice are known, and have been picked up from wherever they lay."""
MAX_PICTURES_AWAY = 10
"""For how long after it was last seen a stand-in that looks like the thrown dice is looked for on the surface."""
SURE, LIKELY, EVEN, POSSIBLE = 0.95, 0.7, 0.55, 0.4


def difference(first: Block, second: Block) -> float:
    """How unlike two blocks look, in spreads."""
    colour = np.subtract(first.colour, second.colour)
    size = np.log(first.size / second.size)
    return float(np.linalg.norm([colour.std() / HUE_SPREAD, colour.mean() / BRIGHTNESS_SPREAD, size / SIZE_SPREAD]))


class StandInFinder:
    """Learns the thrown dice of one table from its pictures, which must come in order."""

    def __init__(self) -> None:
        self._thrown: deque[Block] = deque(maxlen=REMEMBERED_DICE)
        self._previous: list[Block] = []
        self._throws = 0
        self._waiting: list[tuple[Block, int]] = []
        """Each lone die beside the board, with the number of throws that had been seen when it came."""
        self._stand_in: Block | None = None
        """The stand-in as it last lay beside the board."""
        self._offered: Block | None = None
        self._pictures_away = 0
        self._odd_on_surface: Block | None = None

    def is_thrown(self, block: Block) -> bool:
        """Whether it looks like the dice that have come in pairs."""
        alike = sum(difference(block, die) < UNLIKE_SPREADS for die in self._thrown)
        return alike > STRAY_SHARE * len(self._thrown)

    def chances(self, on_surface: list[Block], beside: list[Block]) -> dict[Block, float]:
        """Take in the dice of the next picture, and give those that may be the cube, each with its chance."""
        self._learn(on_surface)
        lone = [die for die in beside if not _has_fellow(die, beside, FELLOW_CELLS)]
        self._waiting = [(die, self._waiting_since(die)) for die in lone] or self._waiting
        found = {die: self._chance_beside(die) for die in lone}
        resting = [die for die in lone if found[die] >= LIKELY]
        self._stand_in = next((die for die in resting if found[die] == SURE), self._stand_in)
        odd = [die for die in on_surface if not self.is_thrown(die) and not _has_fellow(die, on_surface, np.inf)]
        self._odd_on_surface = odd[0] if len(odd) == 1 and self._throws else None
        if odd_die := self._odd_on_surface:
            found[odd_die] = self._chance_of_odd(odd_die)
        elif self._stand_in and not resting and self._pictures_away < MAX_PICTURES_AWAY:
            # It has left its spot, and may be one of the dice on the surface although it looks like those thrown.
            new = [die for die in on_surface if not self._stays(die) or self._was_offered(die)]
            if len(on_surface) % 2 and len(new) == 1 and difference(new[0], self._stand_in) < UNLIKE_SPREADS:
                self._offered = new[0]
                found[new[0]] = LIKELY
        self._pictures_away = 0 if resting else self._pictures_away + 1
        self._previous = on_surface + beside
        return found

    def _chance_of_odd(self, die: Block) -> float:
        """A tumbling die is blurred, and so looks odd too, but it does not stay."""
        if self._stand_in is None and self._throws < THROWS_TO_LEARN:
            return EVEN
        if self._stand_in is None:
            return SURE if self._stays(die) else LIKELY
        if difference(die, self._stand_in) < UNLIKE_SPREADS:
            return SURE
        return LIKELY if self._stays(die) else POSSIBLE

    def _was_offered(self, die: Block) -> bool:
        return self._offered is not None and die.distance(self._offered) < STAYS_CELLS

    def _learn(self, on_surface: list[Block]) -> None:
        if len(on_surface) != 2 or all(map(self._stays, on_surface)):
            return
        if abs(np.log(on_surface[0].size / on_surface[1].size)) > UNLIKE_SPREADS * SIZE_SPREAD:
            return
        odd = self._odd_on_surface
        with_cube = odd and any(die.distance(odd) < STAYS_CELLS for die in on_surface)
        if not with_cube or difference(*on_surface) < UNLIKE_SPREADS:
            self._thrown.extend(on_surface)
            self._throws += 1

    def _chance_beside(self, die: Block) -> float:
        if self._throws and not self.is_thrown(die):
            return SURE
        if self._throws - self._waiting_since(die) >= THROWS_TO_LEARN:
            return SURE
        return LIKELY if self._stand_in and self.is_thrown(self._stand_in) else POSSIBLE

    def _waiting_since(self, die: Block) -> int:
        return next((since for other, since in self._waiting if die.distance(other) < STAYS_CELLS), self._throws)

    def _stays(self, die: Block) -> bool:
        return any(die.distance(other) < STAYS_CELLS for other in self._previous)


def _has_fellow(die: Block, dice: list[Block], reach: float) -> bool:
    near = (other for other in dice if other is not die and die.distance(other) < reach)
    return any(difference(die, other) < UNLIKE_SPREADS for other in near)
