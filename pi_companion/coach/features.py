"""What can be counted on a board. The reasons and the built-in evaluator both go by these."""

from functools import lru_cache

from pi_companion.rules import BAR, OFF, Position
from pi_companion.rules.moves import ALL_ROLLS, HOME, Counts, Dice, facing, has_contact, rearmost

WAYS: dict[Dice, int] = {(high, low): 1 if high == low else 2 for high, low in ALL_ROLLS}
"""Each roll, and the ways out of 36 that it can be thrown."""
POINTS = range(1, BAR)
BACK = 18
"""From the opponent's bar point back, a checker has yet to escape."""
MAX_OUTSIDE_AFTER_BEARING_OFF = 2
"""A side that has begun to bear off has checkers outside its home board only if they were hit."""


def made_points(own: Counts) -> set[int]:
    return {point for point in POINTS if own[point] > 1}


def anchors(own: Counts) -> set[int]:
    return {point for point in made_points(own) if point > BACK}


def prime(own: Counts, other: Counts) -> tuple[int, ...]:
    """The longest row of made points that an opposing checker has yet to pass."""
    longest: tuple[int, ...] = ()
    row: tuple[int, ...] = ()
    for point in range(facing(rearmost(other)) + 1, BAR):
        row = (*row, point) if own[point] > 1 else ()
        longest = max(longest, row, key=len)
    return longest


def back_checkers(own: Counts) -> int:
    return sum(own[BACK:])


def outside(own: Counts) -> int:
    return sum(own[HOME + 1 :])


def lacks_checkers(position: Position) -> bool:
    """Whether a side has checkers off the board that it can hardly have borne off."""

    def lacks(own: Counts) -> bool:
        return own[OFF] > 0 and outside(own) > MAX_OUTSIDE_AFTER_BEARING_OFF

    return lacks(position.mover) or lacks(position.opponent)


def pips_to_home(own: Counts) -> int:
    return sum((point - HOME) * own[point] for point in range(HOME + 1, BAR + 1))


def shots(own: Counts, other: Counts) -> int:
    """The rolls out of 36 with which the opponent could hit."""
    return sum(WAYS[dice] for dice in hitting_rolls(own, other))


@lru_cache(maxsize=256)
def hitting_rolls(own: Counts, other: Counts) -> dict[Dice, int]:
    """For each roll that lets the opponent hit, the most pips that one hit would cost.

    Sets of points are bits, in the opponent's numbering. That is fifty times quicker than listing the plays.
    """
    blots = sum(1 << facing(point) for point in POINTS if own[point] == 1)
    unblocked = sum(1 << facing(point) for point in POINTS if own[point] < 2)
    standing, waiting = sum(1 << point for point in POINTS if other[point]), other[BAR]

    def with_double(die: int) -> int:
        reached = 1 << BAR >> die & unblocked if waiting else 0
        if waiting and not reached:
            return 0
        for _ in range(4 - waiting):
            reached |= (standing | reached) >> die & unblocked
        return reached & blots

    def in_order(first: int, second: int) -> int:
        landed = (1 << BAR if waiting else standing) >> first & unblocked
        hit = landed & blots
        if waiting > 1 or not landed:
            return hit
        # A hit with one die is no shot if the rules then demand some other play of both, or of the larger.
        if hit and not (standing & ~(hit << first) | hit) >> second & unblocked:
            plays = Position(other, own).legal_plays((first, second))
            return sum({1 << move.end for play in plays for move in play.moves if move.hits})
        may_move = landed | standing if waiting else landed
        return hit | may_move >> second & blots

    if not blots or not has_contact(own, other):
        return {}
    hits = {(a, b): with_double(a) if a == b else in_order(a, b) | in_order(b, a) for a, b in ALL_ROLLS}
    return {dice: points.bit_length() - 1 for dice, points in hits.items() if points}
