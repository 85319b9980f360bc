"""Ways to write positions in tests."""

import random

from pi_companion.rules import BAR, Position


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


ON_THE_BAR = position({25: 1, 24: 1, 13: 5, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 5})
