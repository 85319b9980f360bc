"""Just enough backgammon sense for the scripted players' games to look like games."""

from pi_companion.rules import BAR, OFF, Play, Position
from pi_companion.rules.moves import HOME, pips


def appeal(play: Play) -> float:
    """Make points, hit, avoid blots and tall stacks, and come home."""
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
