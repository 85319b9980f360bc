import hashlib
import hmac
from collections import Counter

import pytest

from pi_companion.match.dice_audit import chance_of_spread
from pi_companion.match.fair_dice import derive, new_seed, seal


def test_the_recipe_is_the_documented_one_and_skips_the_bytes_that_would_bias_it():
    assert seal("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    skipped = 0
    for number in range(1, 400):
        digest = hmac.new(b"abc", f"left\nright\n{number}\n0".encode(), hashlib.sha256).digest()
        skipped += digest[0] >= 252
        assert list(derive("abc", ("left", "right"), number)) == [byte % 6 + 1 for byte in digest if byte < 252][:2]
    assert skipped


def test_all_36_rolls_come_up_evenly():
    counts = Counter(derive("seed", ("", ""), number) for number in range(36_000))
    assert len(counts) == 36
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 67


def test_seeds_do_not_repeat():
    assert len({new_seed() for _ in range(100)}) == 100


def test_the_chance_of_a_spread_is_the_chi_squared_tail():
    assert chance_of_spread([10] * 6) == 1
    assert chance_of_spread([10, 10, 10, 10, 5, 15]) == pytest.approx(0.4159, abs=1e-4)


def test_the_dice_alone_need_no_camera(command):
    rolls = command("dice", stdin=b"\n" * 30).stdout.splitlines()
    assert len(rolls) == 30
    assert 1 < len(set(rolls)) <= len({f"{a} {b}" for a in "123456" for b in "123456"} | set(rolls)) == 36
