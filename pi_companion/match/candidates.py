"""A board that a turn may have left, with its legal play or the rule that it breaks."""

from collections.abc import Sequence

from pi_companion.rules import Fault, Play, Position, Violation, find_violation
from pi_companion.rules.moves import Dice
from pi_companion.value import Value


class Candidate(Value):
    """A board that the picture may show, with the opponent on roll. It has a play if it is legal."""

    result: Position
    rolls: tuple[Dice, ...]
    """The rolls that allow the play, or the one that best explains the violation."""
    play: Play | None = None
    violation: Violation | None = None


def candidate(position: Position, rolls: Sequence[Dice], result: Position) -> Candidate:
    """Explain `result` as a legal play with one of these rolls, or else by the rule that it breaks."""
    by_roll = {dice: play for dice in rolls for play in position.allowed_plays(dice) if play.result == result}
    if by_roll:
        return Candidate(result, tuple(by_roll), next(iter(by_roll.values())))
    violations = {dice: violation for dice in rolls if (violation := find_violation(position, dice, result))}
    # With the roll unknown, some roll can always explain a board by a hidden backward move.
    precedence = [*(fault for fault in Fault if fault is not Fault.WRONG_DIRECTION), Fault.WRONG_DIRECTION]
    dice = min(violations, key=lambda dice: precedence.index(violations[dice].fault))
    return Candidate(result, (dice,), violation=violations[dice])


def can_stand(result: Position) -> bool:
    """Whether a game can go on from this board, however illegal the play that left it."""
    return not result.shared_points and not result.turned.points_lost
