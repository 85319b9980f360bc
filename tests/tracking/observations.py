"""Observations of a board that is read perfectly, except where a test says otherwise."""

import numpy as np

from pi_companion.board.observation import Checkers, Die, Observation, Touch
from pi_companion.board.orientation import Orientation
from pi_companion.rules import BAR
from pi_companion.rules.sides import Side

NATS_A_CHECKER = 8.0


def die(value, x, y=0.0, *, clear=True, on_board=True, cocked=False):
    """With no value, nothing can be made of it."""
    chances = tuple(float(face == value) if value else 1 / 6 for face in range(1, 7))
    return Die(x, y, chances, clear and bool(value), on_board, cocked)


def observation_of(
    result, mover=Side.LIGHT, *, own=None, other=None, hidden=(), dice=None, cube=None, orientation=None, before=None
):
    """A view of a result. `own` and `other` replace the costs of some points: {point: {count: nats}}.

    With the observation `before`, it also shows which places were touched, and comes a second later.
    """
    orientation = orientation or Orientation()

    def costs(counts, unclear, point):
        given = (unclear or {}).get(point, {})
        return [given.get(count, NATS_A_CHECKER * abs(count - counts[point])) for count in range(16)]

    light, dark = [(result.opponent, own), (result.mover, other)][:: 1 if mover is Side.LIGHT else -1]
    table = np.zeros((BAR, 16, 16))
    for point in range(1, BAR + 1):
        table[orientation.place(point)] = np.add.outer(costs(*light, point), costs(*dark, BAR - point or BAR))
    counts = np.column_stack(np.divmod(table.reshape(BAR, -1).argmin(axis=1), 16))
    touch = np.full(BAR, Touch.UNCLEAR)
    if before:
        touch[(counts != before.checkers.counts).any(axis=1)] = Touch.TOUCHED
    covered = np.isin(np.arange(BAR), [orientation.place(point) for point in hidden])
    checkers = Checkers(table, counts, covered, np.zeros(BAR, bool), touch, np.zeros(BAR))
    number = before.id + 1 if before else 1
    return Observation(number, float(number), checkers, dice, cube)
