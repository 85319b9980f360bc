import pytest

from pi_companion.errors import InputError
from pi_companion.reading import Side
from pi_companion.referee import facts
from pi_companion.watching import settling, transcripts
from tests.transcripts import stored_transcript


def plays(transcript):
    return [str(turn.play) for turn in transcript.match.games[0].turns]


def doubts(transcript):
    return [doubt.turn for doubt in transcript.doubts]


def test_a_correction_carries_through_to_the_turn_that_it_had_made_look_illegal(tmp_path):
    # The camera took 13/8 for 13/10 13/11, and later saw the checkers where they really were.
    before = stored_transcript(
        tmp_path / "a.mat", "32 13/10 13/11?", "61 13/7 8/7", "21 24/21", "42 13/7", "31 10/13 11/5 6/5", "21 13/10"
    )
    assert doubts(before) == [1, 5, None]
    after = settling.settle_turn(before, 1, 1, (3, 2), "13/8")
    assert plays(after) == ["13/8", *plays(before)[1:4], "8/5 6/5", "13/10"]
    assert doubts(after) == [None]


def test_an_illegal_play_can_be_confirmed(tmp_path):
    after = settling.settle_turn(stored_transcript(tmp_path / "a.mat", "31 13/8?"), 1, 1, (3, 1), "13/8")
    assert doubts(after) == [None]
    assert b"Illegal play" in after.mat


def test_a_correction_that_does_not_fit_puts_the_turn_that_shows_it_in_doubt(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", "65 24/13?", "61 13/7 8/7", "21 24/21", "42 8/4 6/4")
    assert doubts(settling.settle_turn(before, 1, 1, (6, 6), "24/18(2) 13/7(2)")) == [2, None]


@pytest.mark.parametrize("place", [(2, 1, "13/9"), (1, 0, "13/9"), (1, 2, "13/9"), (1, 1, "12/8"), (1, 1, "13/12")])
def test_a_place_or_a_play_that_cannot_be_is_refused(tmp_path, place):
    game, turn, play = place
    with pytest.raises(InputError):
        settling.settle_turn(stored_transcript(tmp_path / "a.mat", "31 8/5 6/5?"), game, turn, (3, 1), play)


@pytest.mark.parametrize("edited", [False, True])
def test_the_mat_file_follows_unless_somebody_has_edited_it(tmp_path, edited):
    file = tmp_path / "a.mat"
    before = stored_transcript(file, "31 8/5 6/5")
    if edited:
        file.write_text("mine")
    settling.store(1, settling.settle_result(before, 1, facts.ResignationOffered(Side.DARK, 2)))
    assert transcripts.load(1).match.scores()[-1] == (2, 0)
    assert file.read_text() == "mine" if edited else "Wins 2 points" in file.read_text()
