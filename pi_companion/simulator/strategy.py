"""Just enough backgammon sense for the scripted players' games to look like games."""

from pi_companion.rules import BAR, OFF, Play, Position
from pi_companion.rules.moves import HOME, pips

HOPELESS_LEAD = -0.3


def play_score(play: Play) -> float:
    """Higher for a play that makes points, hits, avoids blots and tall stacks, and comes home."""
    own, other = play.result.opponent, play.result.mover
    points = own[1:BAR]
    return (
        0.8 * sum(count > 1 for count in points[2:])
        - 0.8 * points.count(1)
        - 0.4 * sum(max(0, count - 4) for count in points)
        + 1.2 * other[BAR]
        + 3 * own[OFF]
        - 0.12 * sum(count * (point - HOME) for point, count in enumerate(own) if point > HOME)
    )


def lead(position: Position) -> float:
    """How far the player on roll is ahead in the race, as a share of their own pips."""
    return (pips(position.opponent) - pips(position.mover)) / (pips(position.mover) + 10)


def is_closed_out(position: Position) -> bool:
    """Whether the player on roll is on the bar against a closed board, and so does not throw."""
    return position.mover[BAR] > 0 and all(count > 1 for count in position.opponent[1 : HOME + 1])


def points_to_concede(position: Position) -> int:
    """What the player on roll would give up in a hopeless race: 1, 2 for a gammon, or 0 if it is worth playing on."""
    own, other = position.mover, position.opponent
    own_last, other_last = (max(point for point, count in enumerate(side) if count) for side in (own, other))
    if other_last > HOME or own_last >= BAR - HOME:
        return 0
    other_rolls = -(-sum(other[1:]) // 2)
    if own[OFF]:
        return int(other_rolls + 2 <= sum(own[1:]) // 2 and lead(position) < HOPELESS_LEAD)
    moves_to_save = 1 + sum(count * ((point - 1) // HOME) for point, count in enumerate(own) if point > HOME)
    return 2 if moves_to_save > 4 * other_rolls else 0
