"""No line that looks like play is skipped."""

import pytest

from pi_companion.storage.match_files.contents import MatError
from pi_companion.storage.match_files.mat_reader import parse_mat

GAME = "Game 2\nAnn : 1    Bob : 0\n 1) 31: 8/5 6/5\n"


@pytest.mark.parametrize(
    "line", ["31: 8-5 6-5   64: 24-14", "31 8/5 6/5", "Ann 3-1: 8/5 6/5", "> 1) 31: 8/5 6/5", "66: bar-19(2)"]
)
def test_play_under_a_heading_that_is_not_understood_is_an_error(line):
    with pytest.raises(MatError, match="line 3: play begins before any game"):
        parse_mat(f"3 point match\nFirst game\n{line}\n{GAME}")


@pytest.mark.parametrize("line", ["Table 12 3/4/2024", "Round 11: 3-2 to Ann", "Played on 12/11 at 14:15", "1. Final"])
def test_a_remark_with_numbers_is_skipped(line):
    assert len(parse_mat(f"{line}\n3 point match\n{GAME}").games) == 1


def test_moves_with_dashes_after_a_cube_action_are_an_error():
    with pytest.raises(MatError, match=r"line 5: .* is not a roll"):
        parse_mat(f"3 point match\n{GAME} 2) Takes 13-7 8-7\n")
