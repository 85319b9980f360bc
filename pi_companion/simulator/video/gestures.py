"""How a hand moves through one action, and what it carries on the way."""

from dataclasses import dataclass

import numpy as np

from pi_companion.arrays import Array, Rng
from pi_companion.simulator.actions import Action, ActionKind
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.objects import Die
from pi_companion.simulator.video.placement import Things

REACH_SECONDS = 0.45
"""The longest that a hand takes to get to what it picks up."""
DROP_SHARE = 0.92
RELEASE_SHARE = 0.45
"""The share of a throw after which the dice leave the hand."""
THROWING_CELLS = 3.2
"""How far from the middle line the dice leave the hand."""


@dataclass(frozen=True, slots=True)
class Gesture:
    """The path of the fingertips, with the shares of the action at which things leave the table and reach it."""

    shares: list[float]
    spots: Array
    lift: float
    drop: float
    carried: Piece | Die | None = None
    thrown: tuple[Die, ...] = ()

    def fingertips(self, share: float) -> Array:
        """The hand slows down at each spot of its path."""
        step, part = divmod(float(np.interp(share, self.shares, range(len(self.shares)))), 1)
        start, end = self.spots[int(step)], self.spots[min(int(step) + 1, len(self.spots) - 1)]
        return np.asarray(start + (end - start) * part * part * (3 - 2 * part))

    def tumbling(self, share: float) -> list[tuple[Die, Array]]:
        """Each thrown die with where it is, while it rolls."""
        if not RELEASE_SHARE <= share < self.drop:
            return []
        left = ((self.drop - share) / (self.drop - RELEASE_SHARE)) ** 2
        return [(die, (1 - left) * np.array([die.x, die.y]) + left * self.spots[1]) for die in self.thrown]


def plan_gesture(action: Action, before: Things, after: Things, hand: Array, rest: Array, rng: Rng) -> Gesture:
    """The way from where the hand is now. `rest` is where it goes when it has nothing to do."""
    taken, put = before.beyond(after), after.beyond(before)
    end, lift = np.sign(rest[1]), min(0.45, REACH_SECONDS / action.seconds)
    if action.kind is ActionKind.THROW:
        release = np.array([end * rng.uniform(2, 5), end * THROWING_CELLS])
        thrown = tuple(thing for thing in put if isinstance(thing, Die))
        return Gesture([0, RELEASE_SHARE, 1], np.array([hand, release, rest]), 0, 1, thrown=thrown)
    if action.kind is ActionKind.HOVER:
        over = rng.uniform((-5, -4), (5, 4))
        return Gesture([0, lift, 0.6, 1], np.array([hand, over, *rng.normal(over, 0.3, (2, 2))]), 0, 0)
    start, stop = (np.array([things[0].x, things[0].y]) if things else rest for things in (taken, put))
    if action.kind is ActionKind.HOLD:
        over = rng.normal(stop * (1, 0.6), 0.7)
        spots = np.array([hand, start, over, rng.normal(over, 0.2), stop, stop])
        return Gesture([0, lift, 2 * lift, 0.8, DROP_SHARE, 1], spots, lift, DROP_SHARE, next(iter(put), None))
    if not put:
        last = np.array([taken[-1].x, taken[-1].y]) if taken else rest
        return Gesture([0, lift, 0.65, 1], np.array([hand, start, last, (last + rest) / 2]), 0.65, 0.65)
    return Gesture([0, lift, DROP_SHARE, 1], np.array([hand, start, stop, stop]), lift, DROP_SHARE, put[0])
