import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_companion.rules import BAR, OFF, Position
from tests.rules.positions import ON_THE_BAR, played_into, position

positions = st.builds(played_into, st.integers(0, 10_000), st.integers(0, 130))
rolls = st.tuples(st.integers(1, 6), st.integers(1, 6))


def plays(start, dice):
    return sorted(map(str, start.legal_plays(dice)))


def test_the_opening_position_has_gnubgs_id():
    assert Position.opening().id == "4HPwATDgc/ABMA"
    assert Position.from_id(" 4HPwATDgc/ABMA\n") == Position.opening()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "14 characters"),
        ("4HPwATDgc/ABM", "14 characters"),
        ("4HPwATDgc/ABMÄ", "14 characters"),
        ("//////////////", "more than 15"),
        ("AAAAAAAAAAAAAA", "no checkers"),
        (position({1: 1}, {24: 1}).id, "both sides"),
    ],
)
def test_a_wrong_id_names_its_fault(text, cause):
    with pytest.raises(ValueError, match=cause):
        Position.from_id(text)


@pytest.mark.parametrize("dice", [(0, 1), (7, 1), (1,), (1, 2, 3), (1.0, 2), (True, 2), "31"])
def test_only_two_real_dice_are_a_roll(dice):
    with pytest.raises(ValueError, match="two dice"):
        Position.opening().legal_plays(dice)


def test_a_checker_on_the_bar_enters_first():
    assert all(play.startswith("bar/22") or play == "bar/16" for play in plays(ON_THE_BAR, (6, 3)))
    assert plays(ON_THE_BAR, (6, 6)) == [""]


def test_where_only_one_die_can_be_played_it_is_the_larger():
    assert plays(position({24: 1, 1: 14}, {12: 2}), (5, 6)) == ["24/18"]


def test_a_large_die_bears_off_only_from_the_highest_point():
    assert plays(position({6: 1, 2: 1}, {1: 2}), (4, 4)) == ["6/off 2/off"]
    assert plays(position({6: 2, 2: 1}, {1: 2}), (4, 3)) == ["6/3 6/2"]


def test_the_last_checker_may_go_off_without_hitting_first():
    last = position({6: 1}, {20: 1, 1: 3})
    assert plays(last, (6, 1)) == ["6/5*/off"]
    assert sorted(map(str, last.allowed_plays((6, 1)))) == ["6/5*/off", "6/off"]


@pytest.mark.parametrize(
    ("loser", "points"),
    [({6: 14}, 1), ({24: 1, 6: 13}, 1), ({18: 1, 6: 14}, 2), ({19: 1, 6: 14}, 3), ({25: 1, 6: 14}, 3)],
)
def test_singles_gammons_and_backgammons(loser, points):
    assert position(loser, {}).points_lost == points
    assert position(loser, {1: 1}).points_lost == 0


def by_brute_force(start, dice):
    """The rules again, with no short cuts."""

    def moves(mover, opponent, die):
        for point in [BAR] if mover[BAR] else range(1, BAR):
            end = max(point - die, OFF)
            allowed = (
                opponent[BAR - end] < 2 if end else not any(mover[7:]) and (point == die or not any(mover[point + 1 :]))
            )
            if mover[point] and allowed:
                own, other = list(mover), list(opponent)
                own[point] -= 1
                own[end] += 1
                if end and other[BAR - end]:
                    other[BAR - end], other[BAR] = 0, other[BAR] + 1
                yield tuple(own), tuple(other)

    results = {(0, 0): {(start.mover, start.opponent)}}
    for order in set(itertools.permutations(dice * 2 if dice[0] == dice[1] else dice)):
        boards = results[0, 0]
        for used, die in enumerate(order, 1):
            if boards := {after for board in boards for after in moves(*board, die)}:
                results.setdefault((used, sum(order[:used])), set()).update(boards)
    return {Position(opponent, mover) for mover, opponent in results[max(results)]}


@given(positions, rolls)
def test_legal_plays_are_those_that_brute_force_finds(start, dice):
    results = [play.result for play in start.legal_plays(dice)]
    assert len(results) == len(set(results))
    assert set(results) == by_brute_force(start, dice)


@given(positions)
def test_an_id_reads_back(start):
    assert Position.from_id(start.id) == start


@given(positions, rolls)
def test_notation_reads_back(start, dice):
    for play in start.legal_plays(dice)[:25]:
        assert start.play(str(play), dice).result == play.result
        assert start.play(str(play)).result == play.result


@pytest.mark.parametrize("text", ["bar/22 13/7", "13/7, Bar/22", "25/22 13-7", " BAR / 22  13/7 "])
def test_notation_as_people_type_it(text):
    assert str(ON_THE_BAR.play(text, (6, 3))) == "bar/22 13/7"


def test_repeats_and_hits_are_written_as_gnubg_writes_them():
    start = position({13: 2, 8: 2}, {20: 1})
    assert str(start.play("8/5 8/5 13/10 13/10", (3, 3))) == "13/10(2) 8/5*(2)"


def test_a_joined_move_hits_on_the_way_only_where_it_must():
    assert str(position({24: 1}, {7: 1}).play("24/13", (6, 5))) == "24/13"
    assert str(position({24: 1}, {7: 1, 6: 2}).play("24/13", (6, 5))) == "24/18*/13"
    with pytest.raises(ValueError, match="Write the hit"):
        position({24: 1}, {7: 1, 6: 1}).play("24/13", (6, 5))


@pytest.mark.parametrize("text", ["8", "8/", "26/20", "off/3", "8/bar", "8/8", "8/5(9)", "7/4", "8/5 " * 100])
def test_notation_that_is_no_play_is_refused(text):
    with pytest.raises(ValueError, match=r"not a move|no checker|at most"):
        Position.opening().play(text)
