import random
from collections import Counter

from pi_companion.hardware.dice import throw_dice


def test_all_36_rolls_come_up_evenly():
    counts = Counter(throw_dice() for _ in range(36_000))
    assert set(counts) == {(first, second) for first in range(1, 7) for second in range(1, 7)}
    # Fair dice exceed this about once in 10^10 runs.
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 120


def test_seeding_python_does_not_foretell_them():
    runs = []
    for _ in range(2):
        random.seed(1)
        runs.append([throw_dice() for _ in range(20)])
    assert runs[0] != runs[1]
