import pytest

from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.rules.sides import Side
from pi_companion.storage import transcript_edits, transcripts
from tests.storage.stored_transcript import stored_transcript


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
    after = transcript_edits.settle_turn(before, 1, 1, (3, 2), "13/8")
    assert plays(after) == ["13/8", *plays(before)[1:4], "8/5 6/5", "13/10"]
    assert doubts(after) == [None]


def test_an_illegal_play_can_be_confirmed(tmp_path):
    after = transcript_edits.settle_turn(stored_transcript(tmp_path / "a.mat", "31 13/8?"), 1, 1, (3, 1), "13/8")
    assert doubts(after) == [None]
    assert b"Illegal play" in after.mat


def test_a_correction_that_does_not_fit_puts_the_turn_that_shows_it_in_doubt(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", "65 24/13?", "61 13/7 8/7", "21 24/21", "42 8/4 6/4")
    assert doubts(transcript_edits.settle_turn(before, 1, 1, (6, 6), "24/18(2) 13/7(2)")) == [2, None]


@pytest.mark.parametrize("place", [(2, 1, "13/9"), (1, 0, "13/9"), (1, 2, "13/9"), (1, 1, "12/8"), (1, 1, "13/12")])
def test_a_place_or_a_play_that_cannot_be_is_refused(tmp_path, place):
    game, turn, play = place
    with pytest.raises(InputError):
        transcript_edits.settle_turn(stored_transcript(tmp_path / "a.mat", "31 8/5 6/5?"), game, turn, (3, 1), play)


@pytest.mark.parametrize("edited", [False, True])
def test_the_mat_file_follows_unless_somebody_has_edited_it(tmp_path, edited):
    file = tmp_path / "a.mat"
    before = stored_transcript(file, "31 8/5 6/5")
    if edited:
        file.write_text("mine")
    transcript_edits.store(1, transcript_edits.settle_result(before, 1, facts.ResignationOffered(Side.DARK, 2)))
    assert transcripts.load(1).match.scores()[-1] == (2, 0)
    assert file.read_text() == "mine" if edited else "Wins 2 points" in file.read_text()


def test_a_new_roll_that_does_not_fit_the_play_is_refused_unless_the_play_is_said_to_be_illegal(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", "31 8/5 6/5?")
    with pytest.raises(InputError, match="illegal with that roll"):
        transcript_edits.settle_turn(before, 1, 1, (4, 2), "8/5 6/5")
    assert b"42: Illegal play" in transcript_edits.settle_turn(before, 1, 1, (4, 2), "8/5 6/5", illegal=True).mat


@pytest.mark.parametrize(
    ("mistaken", "later"),
    [
        (((6, 6), "24/18(2) 13/7(2)"), ["61 13/7 8/7?", "21 24/21?", "42 8/4 6/4"]),
        (((3, 2), "13/8"), ["61 13/7 8/7", "31 10/13 11/5 6/5", "21 13/10"]),
    ],
    ids=["doubtful turns", "a turn that looked illegal"],
)
def test_a_correction_that_is_put_back_leaves_later_turns_and_their_doubts_as_they_were(tmp_path, mistaken, later):
    before = stored_transcript(tmp_path / "a.mat", "32 13/10 13/11", *later)
    transcript_edits.store(1, transcript_edits.settle_turn(before, 1, 1, *mistaken))
    assert transcripts.load(1).games[0].turns[1:] != before.games[0].turns[1:]
    after = transcript_edits.settle_turn(transcripts.load(1), 1, 1, (3, 2), "13/10 13/11")
    assert after.games[0].turns[1:] == before.games[0].turns[1:]
    assert 3 in doubts(after)


def test_a_mat_file_from_before_the_cube_tag_still_follows(tmp_path):
    before = stored_transcript(file := tmp_path / "a.mat", "31 8/5 6/5")
    file.write_text("".join(line for line in file.read_text().splitlines(True) if "CubeLimit" not in line))
    transcript_edits.store(1, transcript_edits.settle_result(before, 1, facts.ResignationOffered(Side.DARK, 2)))
    assert "Wins 2 points" in file.read_text()
