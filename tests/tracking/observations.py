"""Observations of a board that is read perfectly, except where a test says otherwise."""

import random

import numpy as np
from msgspec.structs import replace

from pi_companion.board.cube import CubePlace, SeenCube
from pi_companion.board.observation import Checkers, Die, Observation, Touch
from pi_companion.board.orientation import Orientation
from pi_companion.rules import BAR
from pi_companion.rules.sides import Side
from pi_companion.simulator.actions import ActionKind, Landing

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


def observations_of(actions):
    """A perfect view of the table after each action of a scripted match, and one more after each long wait."""
    observations = []
    for action in actions:
        state, end = action.state, action.start + action.seconds
        things = {"dice": tuple(map(_seen_die, state.dice)), "cube": _seen_cube(state)}
        before = observations[-1] if observations else None
        if action.kind is not ActionKind.WAIT or action.seconds > 1 or not before:
            seen = observation_of(state.board.turned, orientation=state.orientation, before=before, **things)
            observations.append(replace(seen, seconds=end))
    return observations


def _seen_die(lying):
    rng, is_parked = random.Random(lying.since), lying.landing is Landing.PARKED
    x, y = 8 if is_parked else rng.uniform(-5, 5), rng.uniform(-2, 1) + lying.number % 2
    return die(lying.value, x, y, on_board=not is_parked, cocked=not is_parked and lying.landing is not Landing.FLAT)


def _seen_cube(state):
    cube = state.cube
    if cube and cube.offered:
        return SeenCube(3.0 if cube.value.bit_length() % 2 else -3.0, 0.0, 1.0, CubePlace.SURFACE, 0.0)
    end = state.end_of(cube.owner) if cube and cube.owner else 0
    return cube and SeenCube(-7.5, 4.0 * end, 1.0, CubePlace.BESIDE, 0.8 * end)
