"""Ways to write positions and readings in tests."""

import random

import numpy as np

from pi_companion.board.reading import Reading
from pi_companion.rules import BAR, Position
from pi_companion.rules.sides import Side


def side(points):
    counts = [points.get(point, 0) for point in range(BAR + 1)]
    counts[0] = 15 - sum(counts[1:])
    return tuple(counts)


def position(mover, opponent):
    """Each side as {point: count} in its own numbering. The rest are borne off."""
    return Position(side(mover), side(opponent))


def played_into(seed, turns):
    rng, current = random.Random(seed), Position.opening()
    for _ in range(turns):
        result = rng.choice(current.legal_plays((rng.randint(1, 6), rng.randint(1, 6)))).result
        if result.points_lost:
            break
        current = result
    return current


def reading_of(result, mover=Side.LIGHT, *, own=None, other=None, hidden=()):
    """A clear view of a result. `own` and `other` replace the doubts of some points: {point: {count: nats}}."""

    def costs(counts, unclear, point):
        return [(unclear or {}).get(point, {}).get(count, 8.0 * abs(count - counts[point])) for count in range(16)]

    light, dark = [(result.opponent, own), (result.mover, other)][:: 1 if mover is Side.LIGHT else -1]
    points = {
        point: np.add.outer(costs(*light, point), costs(*dark, BAR - point or BAR)).tolist()
        for point in range(1, BAR + 1)
    }
    return Reading(points, frozenset(hidden))


ON_THE_BAR = position({25: 1, 24: 1, 13: 5, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 5})
