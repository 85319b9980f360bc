import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_companion.rules import BAR, OFF, Correction, Fault, Position, find_violation
from pi_companion.rules.moves import facing, shifted
from tests.rules.positions import ON_THE_BAR, played_into, position

OPENING = Position.opening()


@pytest.mark.parametrize(
    ("start", "dice", "play", "fault", "points"),
    [
        (position({24: 1, 1: 14}, {12: 2}), (6, 5), "24/19", Fault.LARGER_DIE, (24, 19)),
        (OPENING, (3, 1), "8/5", Fault.DIE_UNPLAYED, (8, 5)),
        (OPENING, (2, 2), "6/4(3)", Fault.DIE_UNPLAYED, (6, 4)),
        (ON_THE_BAR, (6, 3), "13/7 13/10", Fault.BAR_FIRST, (BAR,)),
        (position({25: 2, 13: 2}, {6: 2}), (3, 1), "bar/22 13/12", Fault.BAR_FIRST, (BAR,)),
        (OPENING, (6, 1), "6/off 8/7", Fault.BEAR_OFF_EARLY, (24, 13, 8, 7)),
        (OPENING, (5, 2), "24/19 13/11", Fault.BLOCKED_POINT, (19,)),
        (position({24: 1, 13: 2}, {7: 2, 6: 2}), (6, 5), "24/13", Fault.BLOCKED_POINT, (18,)),
        (OPENING, (3, 1), "8/11 6/5", Fault.WRONG_DIRECTION, (11, 8)),
        (position({13: 1, 6: 1}, {1: 2}), (1, 1), "6/7 13/10", Fault.WRONG_DIRECTION, (7, 6)),
        (OPENING, (3, 1), "13/9 6/5", Fault.WRONG_DISTANCE, (13, 9, 6, 5)),
        (position({6: 2, 2: 1}, {1: 2}), (4, 3), "2/off 6/3", Fault.WRONG_DISTANCE, (6, 3, 2, OFF)),
        (position({13: 2}, {17: 1}), (3, 1), "13/8*", Fault.WRONG_DISTANCE, (13, 8)),
    ],
)
def test_the_broken_rule_is_named(start, dice, play, fault, points):
    violation = find_violation(start, dice, start.play(play).result)
    assert (violation.fault, violation.points) == (fault, points)


@pytest.mark.parametrize("left_at", [{20: 1}, {}, {3: 1}], ids=["on its point", "off the board", "elsewhere"])
def test_a_hit_checker_belongs_on_the_bar(left_at):
    start = position({8: 1, 6: 1}, {20: 1, 6: 2})
    violation = find_violation(start, (3, 1), position({6: 2} | left_at, {5: 2}))
    assert (violation.fault, violation.points) == (Fault.HIT_NOT_ON_BAR, (5,))


def test_the_opponents_checker_is_put_back_too():
    result = OPENING.play("8/5 6/5").result
    violation = find_violation(OPENING, (3, 1), Position(shifted(result.mover, 8, 7), result.opponent))
    assert violation.fault is Fault.OPPONENT_MOVED
    assert set(violation.way_back) == {Correction(True, 5, 8), Correction(True, 5, 6), Correction(False, 18, 17)}


def test_a_blot_that_was_only_pushed_aside_is_not_sought_on_the_bar():
    start = position({13: 1, 6: 1}, {15: 1, 6: 2})
    violation = find_violation(start, (3, 1), position({14: 1, 6: 2}, {12: 1, 3: 1}))
    assert (violation.fault, set(violation.points)) == (Fault.OPPONENT_MOVED, {10, 11})


@given(st.integers(0, 10_000), st.integers(0, 120))
def test_any_board_is_either_legal_or_has_a_way_back(seed, turns):
    rng, start = random.Random(seed), played_into(seed, turns)
    dice = rng.randint(1, 6), rng.randint(1, 6)
    result = rng.choice(start.legal_plays(dice)).result
    assert find_violation(start, dice, result) is None
    sides = [result.opponent, result.mover]
    for _ in range(rng.randint(1, 3)):
        which = rng.random() < 0.3
        sides[which] = shifted(sides[which], rng.choices(range(BAR + 1), sides[which])[0], rng.randint(OFF, BAR))
    spoiled = Position(*sides).turned
    violation = find_violation(start, dice, spoiled)
    assert (violation is None) == any(play.result == spoiled for play in start.allowed_plays(dice))
    if violation:
        for step in violation.way_back:
            ends = [point if step.own or point in (OFF, BAR) else facing(point) for point in (step.start, step.end)]
            sides[not step.own] = shifted(sides[not step.own], *ends)
        assert Position(*sides) == start
