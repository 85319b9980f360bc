"""How well boards fit a Reading. Boards here have light on roll, and all weights are in nats."""

from pi_companion.board.reading import Reading
from pi_companion.rules import BAR, OFF, Position
from pi_companion.rules.moves import CHECKERS, facing

MISPLACED_CHECKER_NATS = 1.5
LOST_OR_FOUND_NATS = 1.0
"""Extra, where a checker vanishes that cannot be borne off, or comes back. A misreading looks just like that."""
BEAM_NATS = 13.0


def counts_on(board: Position, point: int) -> tuple[int, int]:
    return board.mover[point], board.opponent[BAR if point == BAR else facing(point)]


def cost(reading: Reading, board: Position) -> float:
    """The evidence that a board leaves unexplained."""
    dark = (*board.opponent[BAR:OFF:-1], board.opponent[BAR])
    return sum(costs[board.mover[point]][dark[point]] for point, costs in reading.points.items())


def likeliest_near(reading: Reading, near: Position, may_bear_off: tuple[bool, bool]) -> tuple[float, Position]:
    """The best board with no rule imposed, but for having 15 a side that mostly lie as in `near`, and its weight."""
    step = MISPLACED_CHECKER_NATS / 2
    paths: dict[tuple[int, int], tuple[float, tuple[tuple[int, int], ...]]] = {(0, 0): (0.0, ())}
    anchor = (0, 0)
    for point in range(1, BAR + 1):
        usual = counts_on(near, point)
        anchor = (anchor[0] + usual[0], anchor[1] + usual[1])
        options = [
            ((light, dark), nats + step * (abs(light - usual[0]) + abs(dark - usual[1])))
            for light, row in enumerate(reading.points[point])
            if light == usual[0] or min(row) < BEAM_NATS
            for dark, nats in enumerate(row)
            if nats < BEAM_NATS or (light, dark) == usual
        ]
        reached: dict[tuple[int, int], tuple[float, tuple[tuple[int, int], ...]]] = {}
        for (light, dark), (so_far, path) in paths.items():
            for counts, nats in options:
                totals = (light + counts[0], dark + counts[1])
                if max(totals) <= CHECKERS and (totals not in reached or so_far + nats < reached[totals][0]):
                    reached[totals] = (so_far + nats, (*path, counts))
        limit = min(weight for weight, _ in reached.values()) + BEAM_NATS
        paths = {totals: each for totals, each in reached.items() if each[0] <= limit or totals == anchor}

    def weight(totals: tuple[int, int]) -> float:
        extras = (CHECKERS - total - side[OFF] for total, side in zip(totals, (near.mover, near.opponent), strict=True))
        return paths[totals][0] + sum(
            abs(extra) * (step + LOST_OR_FOUND_NATS * (extra < 0 or not allowed))
            for extra, allowed in zip(extras, may_bear_off, strict=True)
        )

    best = min(paths, key=weight)
    lights, darks = zip(*paths[best][1], strict=True)
    return weight(best), Position((CHECKERS - best[0], *lights), (CHECKERS - best[1], *darks[-2::-1], darks[-1]))
