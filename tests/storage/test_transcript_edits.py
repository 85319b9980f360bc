import json
import random
import re
import subprocess
from contextlib import suppress

import pytest
from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.match.game import CubeWord
from pi_companion.rules.moves import ALL_ROLLS
from pi_companion.rules.sides import Side
from pi_companion.storage import transcript_edits as edits
from pi_companion.storage import transcript_history, transcripts
from tests.storage.stored_transcript import stored_transcript
from tests.storage.test_mat import GNUBG

FIVE_TURNS = ("31 8/5 6/5", "61 13/7 8/7", "21 13/10?", "42 8/4 6/4", "53 8/3 6/3")
LIGHT_GIVES_UP, DARK_GIVES_UP = (facts.ResignationOffered(side, 1) for side in Side)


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
    after = edits.correct_turn(before, 1, 0, (3, 2), "13/8")
    assert plays(after) == ["13/8", *plays(before)[1:4], "8/5 6/5", "13/10"]
    assert doubts(after) == [None]


def test_an_illegal_play_can_be_confirmed(tmp_path):
    after = edits.correct_turn(stored_transcript(tmp_path / "a.mat", "31 13/8?"), 1, 0, (3, 1), "13/8")
    assert doubts(after) == [None]
    assert b"Illegal play" in after.mat


def test_a_correction_that_does_not_fit_puts_the_turn_that_shows_it_in_doubt(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", "65 24/13?", "61 13/7 8/7", "21 24/21", "42 8/4 6/4")
    assert doubts(edits.correct_turn(before, 1, 0, (6, 6), "24/18(2) 13/7(2)")) == [2, None]


@pytest.mark.parametrize("place", [(2, 0, "13/9"), (1, -1, "13/9"), (1, 1, "13/9"), (1, 0, "12/8"), (1, 0, "13/12")])
def test_a_place_or_a_play_that_cannot_be_is_refused(tmp_path, place):
    game, entry, play = place
    with pytest.raises(InputError):
        edits.correct_turn(stored_transcript(tmp_path / "a.mat", "31 8/5 6/5?"), game, entry, (3, 1), play)


@pytest.mark.parametrize("edited", [False, True])
def test_the_mat_file_follows_unless_somebody_has_edited_it(tmp_path, edited):
    file = tmp_path / "a.mat"
    before = stored_transcript(file, "31 8/5 6/5")
    if edited:
        file.write_text("mine")
    transcript_history.store(1, edits.correct_result(before, 1, facts.ResignationOffered(Side.DARK, 2)))
    assert transcripts.load(1).match.scores()[-1] == (2, 0)
    assert file.read_text() == "mine" if edited else "Wins 2 points" in file.read_text()


def test_a_new_roll_that_does_not_fit_the_play_is_refused_unless_the_play_is_said_to_be_illegal(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", "31 8/5 6/5?")
    with pytest.raises(InputError, match="illegal with that roll"):
        edits.correct_turn(before, 1, 0, (4, 2), "8/5 6/5")
    assert b"42: Illegal play" in edits.correct_turn(before, 1, 0, (4, 2), "8/5 6/5", illegal=True).mat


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
    transcript_history.store(1, edits.correct_turn(before, 1, 0, *mistaken))
    assert transcripts.load(1).games[0].turns[1:] != before.games[0].turns[1:]
    after = edits.correct_turn(transcripts.load(1), 1, 0, (3, 2), "13/10 13/11")
    assert after.games[0].turns[1:] == before.games[0].turns[1:]
    assert 3 in doubts(after)


def test_a_mat_file_from_before_the_cube_tag_still_follows(tmp_path):
    before = stored_transcript(file := tmp_path / "a.mat", "31 8/5 6/5")
    file.write_text("".join(line for line in file.read_text().splitlines(True) if "CubeLimit" not in line))
    transcript_history.store(1, edits.correct_result(before, 1, facts.ResignationOffered(Side.DARK, 2)))
    assert "Wins 2 points" in file.read_text()


def test_a_removed_turn_leaves_a_doubt_until_it_is_put_in_again(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", *FIVE_TURNS)
    without = edits.remove_entry(before, 1, 1)
    assert plays(without) == ["8/5 6/5", "13/10", "8/4 6/4", "8/3 6/3"]
    assert [doubt.kind for doubt in without.doubts] == ["position", "play", "result"]
    after = edits.insert_turn(without, 1, 1, Side.DARK, (6, 1), "13/7 8/7")
    assert after.mat == before.mat
    assert doubts(after) == [3, None]


def test_two_turns_that_were_never_played_can_be_removed(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", *FIVE_TURNS)
    after = edits.remove_entry(edits.remove_entry(before, 1, 1), 1, 2)
    assert after.mat == stored_transcript(tmp_path / "b.mat", "31 8/5 6/5", *FIVE_TURNS[3:]).mat


def test_inserted_turns_close_a_gap_when_they_reach_its_position(tmp_path):
    whole = stored_transcript(tmp_path / "a.mat", *FIVE_TURNS)
    game = whole.games[0]
    gap = transcripts.TranscribedPosition(Side.DARK, game.turns[2].played.position, game.turns[2].scene)
    before = replace(whole, games=(replace(game, entries=(game.entries[0], gap, *game.entries[3:])),))
    half = edits.insert_turn(before, 1, 1, Side.DARK, (6, 1), "13/7 8/7")
    assert gap in edits.insert_turn(half, 1, 2, Side.LIGHT, (2, 1), "24/23 24/22").games[0].entries
    after = edits.insert_turn(half, 1, 2, Side.LIGHT, (2, 1), "13/10")
    assert (plays(after), doubts(after)) == (plays(whole), [None])


def test_an_inserted_illegal_play_needs_the_tick_too(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", "31 8/5 6/5")
    with pytest.raises(InputError, match="illegal with that roll"):
        edits.insert_turn(before, 1, 1, Side.DARK, (6, 1), "13/8")
    assert b"61: Illegal play" in edits.insert_turn(before, 1, 1, Side.DARK, (6, 1), "13/8", illegal=True).mat


def test_a_double_changes_the_score_and_stays_with_its_player(tmp_path):
    before = edits.correct_result(stored_transcript(tmp_path / "a.mat", *FIVE_TURNS), 1, DARK_GIVES_UP)
    doubled = edits.insert_double(before, 1, 2, CubeWord.TAKE)
    assert (doubled.match.scores()[-1], doubts(doubled)) == ((2, 0), [3])
    assert edits.correct_double(doubled, 1, 2, CubeWord.BEAVER).match.scores()[-1] == (4, 0)
    assert edits.remove_entry(doubled, 1, 1).match.games[0].cube == doubled.match.games[0].cube
    assert edits.remove_entry(doubled, 1, 2).games == before.games
    with pytest.raises(InputError, match="Aino may not double, because the opponent has the cube"):
        edits.insert_double(doubled, 1, 6, CubeWord.TAKE)


def test_a_pass_in_mid_game_keeps_the_later_turns_as_the_next_game_and_can_be_taken_back(tmp_path):
    before = stored_transcript(tmp_path / "a.mat", *FIVE_TURNS)
    passed = edits.insert_double(before, 1, 3, CubeWord.PASS)
    assert passed.match.scores() == [(0, 0), (0, 1), (0, 1)]
    assert [(doubt.game, doubt.kind) for doubt in passed.doubts] == [(1, "play"), (2, "position"), (2, "result")]
    assert edits.remove_result(edits.remove_entry(passed, 1, 3), 1).games == before.games


def test_a_game_that_was_missed_counts_for_whoever_had_the_winning_colour(tmp_path):
    before = edits.correct_result(stored_transcript(tmp_path / "a.mat", "31 8/5 6/5"), 1, DARK_GIVES_UP)
    added = edits.insert_game(before, 1)
    assert [(doubt.game, doubt.kind) for doubt in added.doubts] == [(2, "result")]
    won = edits.correct_result(added, 2, LIGHT_GIVES_UP)
    assert (won.match.scores()[-1], edits.swap_players(won, 2).match.scores()[-1]) == ((1, 1), (2, 0))
    assert edits.remove_game(won, 2) == before


def test_corrections_are_undone_one_by_one_and_the_mat_file_follows(tmp_path):
    first = stored_transcript(file := tmp_path / "a.mat", *FIVE_TURNS)
    transcript_history.store(1, second := edits.remove_entry(first, 1, 4))
    transcript_history.store(1, edits.insert_double(second, 1, 4, CubeWord.PASS))
    assert "Drops" in file.read_text()
    assert [transcript_history.undo(1), transcript_history.undo(1)] == [second, first]
    assert (transcripts.load(1), file.read_bytes()) == (first, first.mat)
    with pytest.raises(InputError, match="No correction"):
        transcript_history.undo(1)


def corrected_at_random(transcript, chance):
    game = chance.randint(1, len(transcript.games))
    entry = chance.randint(0, len(transcript.games[game - 1].entries))
    before, dice = transcript.matches_within(game)[entry].games[-1], chance.choice(ALL_ROLLS)
    play = str(chance.choice(before.position.legal_plays(dice)))
    answer = chance.choice([CubeWord.TAKE, CubeWord.PASS, CubeWord.BEAVER])
    resignation = facts.ResignationOffered(chance.choice(list(Side)), chance.randint(1, 3))
    edit, *arguments = chance.choice(
        [
            (edits.correct_turn, entry, dice, play),
            (edits.insert_turn, entry, before.player, dice, play),
            (edits.insert_double, entry, answer),
            (edits.correct_double, entry, answer),
            (edits.insert_result, entry, resignation),
            (edits.remove_entry, entry),
            (edits.remove_entry, entry),
            (edits.remove_result,),
            (edits.insert_game,),
            (edits.swap_players,),
        ]
    )
    with suppress(InputError):
        return edit(transcript, game, *arguments)
    return transcript


@pytest.mark.skipif(not GNUBG, reason="needs gnubg")
def test_gnubg_scores_a_transcript_the_same_after_any_corrections(tmp_path):
    first, expected = stored_transcript(tmp_path / "a.mat", *FIVE_TURNS, "65 24/13", "43 13/9 13/10"), []
    for seed in range(40):
        transcript, chance = edits.correct_terms(first, ("Aino", "Béla"), seed % 2 * 63), random.Random(seed)
        for _ in range(10):
            transcript = corrected_at_random(transcript, chance)
        for game, filmed in enumerate(transcript.games, 1):
            if filmed.stop and not filmed.resignation:
                transcript = edits.correct_result(transcript, game, LIGHT_GIVES_UP)
        (tmp_path / f"{seed}.mat").write_bytes(transcript.mat)
        match = transcript.match
        expected.append(
            [[game.seat(game.result.winner).number, match.points(at)] for at, game in enumerate(match.games)]
        )
    (tmp_path / "import.py").write_text(
        f"""
import gnubg, json
for command in ("set display off", "set confirm new off", "set jacoby off"):
    gnubg.command(command)
for seed in range({len(expected)}):
    gnubg.command(f"import mat {{seed}}.mat")
    games = [game["info"] for game in gnubg.match(analysis=0, boards=0)["games"]]
    found = [[int(game["winner"] == "O"), game.get("points-won")] for game in games]
    print("\\nRESULTS", json.dumps(found), flush=True)
"""
    )
    arguments = [GNUBG, "-t", "-q", "-r", "-l", "C", "-s", tmp_path, "-p", "import.py"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL, check=True)
    assert [json.loads(line) for line in re.findall(rb"RESULTS (.*)", done.stdout)] == expected
