import pytest

from pi_companion.rules import BAR, Position, Variant
from pi_companion.rules.situation import Situation


def three_a_side(mover, opponent):
    return Position(*(tuple(points.count(point) for point in range(BAR + 1)) for points in (mover, opponent)))


def test_nackgammon_opens_as_in_gnubg():
    assert Position.opening(Variant.NACKGAMMON).id == "4Dl4ADbgOXgANg"


@pytest.mark.parametrize(("loser", "points"), [([0, 5, 24], 1), ([4, 5, 18], 2), ([4, 5, 19], 3), ([4, 5, BAR], 3)])
def test_hypergammon_has_gammons_and_backgammons(loser, points):
    assert three_a_side(loser, [0, 0, 0]).points_lost == points
    assert three_a_side(loser, [0, 0, 2]).points_lost == 0


def test_an_id_is_read_for_the_number_of_checkers_in_play():
    opening = Position.opening(Variant.HYPERGAMMON)
    assert Position.from_id(opening.id, 3) == opening
    assert Situation.from_id("XGID=-aaa------------------AAA-:0:0:1:00:0:0:0:0:10", 3).position == opening
    with pytest.raises(ValueError, match="more than 3 checkers"):
        Position.from_id(Position.opening().id, 3)


def test_both_sides_have_as_many_checkers():
    with pytest.raises(ValueError, match="add up to 3"):
        Position(Variant.HYPERGAMMON.set_up, Variant.BACKGAMMON.set_up)
