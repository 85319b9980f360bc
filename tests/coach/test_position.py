"""From a photograph to IDs and advice."""

import pytest

from pi_companion.board.orientation import ORIENTATIONS
from pi_companion.coach.features import lacks_checkers
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.photo_position import Corner, position_in
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.picture_files import save_picture
from tests.rules.positions import played_into, position


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_position_is_found_again_on_any_board(orientation):
    board = played_into(3, 25)
    assert position_in(orientation.counts(board), orientation) == board


def test_the_two_home_boards_face_each_other():
    assert Corner.TOP_LEFT.orientation(Side.DARK) == Corner.BOTTOM_LEFT.orientation(Side.LIGHT)


def test_a_checker_that_is_missing_early_in_a_game_is_noticed():
    assert lacks_checkers(position({24: 2, 13: 4, 8: 3, 6: 5}, {6: 15}))
    assert not lacks_checkers(position({25: 1, 3: 5}, {6: 15}))


def test_read_gives_the_ids_and_the_hint_for_the_player_on_roll(command, tmp_path, monkeypatch):
    monkeypatch.setenv("PI_COMPANION_GNUBG", "")
    table = SimulatedTable(load_layout("classic"), seed=8)
    dark_on_roll = Position.opening().play("24/13").result
    table.arrange(dark_on_roll.turned)
    save_picture(table.photograph(), photo := tmp_path / "board.jpg")
    home = next(corner for corner in Corner if corner.orientation(Side.DARK) == table.orientation)
    found = command.json("read", photo, "--on-roll", "dark", "--home", home, "--roll", "31", "--hint")
    assert MatchState.from_id(found["xgid"]) == MatchState(dark_on_roll, (3, 1), length=0)
    assert MatchState.from_id(found["gnu_id"]) == MatchState.from_id(found["xgid"])
    assert (found["hint"]["plays"][0]["play"], found["lacks_checkers"]) == ("8/5 6/5", False)
    assert "give both --on-roll and --home" in command.refusal("read", photo, "--hint")
