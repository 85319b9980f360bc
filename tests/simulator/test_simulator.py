import random

import numpy as np
import pytest

from pi_companion.rules import Fault, find_violation
from pi_companion.simulator.mistakes import break_rule
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from tests.rules.positions import played_into, position


def test_a_seed_fixes_the_picture():
    first, again, other = (SimulatedTable(load_layout("classic"), seed).camera.capture() for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert np.abs(first.astype(int) - other).mean() > 10


@pytest.mark.parametrize("fault", Fault)
def test_each_rule_can_be_broken(fault):
    rng = random.Random(1)
    scenes = [(position({24: 1, 1: 14}, {12: 2}), (6, 5))]
    scenes += [(played_into(seed, 10 + seed), (seed % 6 + 1, 2)) for seed in range(30)]
    broken = [(start, dice, board) for start, dice in scenes if (board := break_rule(start, dice, fault, rng))]
    assert {find_violation(*each).fault for each in broken} == {fault}
    if fault is Fault.HIT_NOT_ON_BAR:
        assert any(board.shared_points for *_, board in broken)
