"""Who won a game that was given up, and by how much. The camera cannot hear it, so the position must say."""

from math import ceil, erf, sqrt

from pi_companion.rules import BAR, OFF, Position
from pi_companion.rules.moves import HOME, Counts, facing, pips

PIPS_A_ROLL = 49 / 6
MOVES_A_ROLL = 7 / 3
WASTED_PIPS = 7
"""In bearing off a whole side."""
WASTED_PIPS_A_CHECKER = 1.2
"""In bringing one checker past a line."""
SPREAD_ROLLS = 0.33
"""The standard deviation of a race of one roll. It grows with the root of the length."""
MAX_WAIT_ROLLS = 5.0


def win_chance(position: Position) -> float:
    """That the player on roll wins, going by the race alone."""
    own, other = position.mover, position.opponent
    return _first(_rolls_to_finish(own) + _wait(own, other), _rolls_to_finish(other) + _wait(other, own))


def level_chances(position: Position, *, mover_wins: bool) -> tuple[float, float, float]:
    """That the winner wins a single game, a gammon and a backgammon."""
    winner, loser = (position.mover, position.opponent) if mover_wins else (position.opponent, position.mover)
    if loser[OFF]:
        return 1.0, 0.0, 0.0

    def too_late(rolls: float) -> float:
        finish, rolls = _rolls_to_finish(winner), rolls + _wait(loser, winner)
        return _first(finish, rolls) if mover_wins else 1 - _first(rolls, finish)

    gammon = too_late(_rolls_to_pass(loser, HOME) + 1 / MOVES_A_ROLL)
    backgammon = min(gammon, too_late(_rolls_to_pass(loser, facing(HOME) - 1))) if any(loser[facing(HOME) :]) else 0.0
    return 1 - gammon, gammon - backgammon, backgammon


def _first(own_rolls: float, other_rolls: float) -> float:
    """That the player on roll gets there first. One roll or less is sure to be enough."""
    if own_rolls <= 2 / MOVES_A_ROLL:
        return 1.0
    lead = max(other_rolls, 2 / MOVES_A_ROLL) - own_rolls + 0.5
    return 0.5 + erf(lead / (SPREAD_ROLLS * sqrt(2 * (own_rolls + other_rolls)))) / 2


def _rolls_to_finish(side: Counts) -> float:
    left = sum(side) - side[OFF]
    moves = sum(ceil(point / HOME) * count for point, count in enumerate(side))
    return max(moves / MOVES_A_ROLL, (pips(side) + min(WASTED_PIPS, 1.5 * left)) / PIPS_A_ROLL)


def _rolls_to_pass(side: Counts, line: int) -> float:
    """To bring every checker to this point or beyond."""
    behind = [(point - line, count) for point, count in enumerate(side) if point > line]
    moves = sum(ceil(distance / HOME) * count for distance, count in behind)
    distance = sum((distance + WASTED_PIPS_A_CHECKER) * count for distance, count in behind)
    return max(moves / MOVES_A_ROLL, distance / PIPS_A_ROLL)


def _wait(side: Counts, opponent: Counts) -> float:
    """The rolls that are lost on the bar."""
    blocked = (sum(count > 1 for count in opponent[1 : HOME + 1]) / HOME) ** 2
    return min(MAX_WAIT_ROLLS, side[BAR] * blocked / (1.01 - blocked))
