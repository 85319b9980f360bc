"""Scripted matches that are seen perfectly, but for what each test takes away."""

import shutil
from dataclasses import replace
from functools import cache
from math import inf
from pathlib import Path

import msgspec
import pytest

from calibration.tracking import fitting
from calibration.tracking.grading import grade, transcribed, written_lines
from calibration.tracking.matches import WatchedMatch
from pi_companion.board.cube import CubePlace, SeenCube
from pi_companion.match.terms import Terms
from pi_companion.rules import Position
from pi_companion.rules.scoring import Cube
from pi_companion.rules.situation import Situation
from pi_companion.simulator.customs import Customs, random_customs
from pi_companion.simulator.match_script import MatchScript
from pi_companion.storage.match_files.mat_check import check_match
from pi_companion.storage.match_files.mat_reader import parse_mat
from pi_companion.storage.transcripts import DoubtKind
from pi_companion.tracking import weights
from pi_companion.tracking.weights import Weights
from tests.end_to_end.short_videos import EAGER_DOUBLERS, PLAIN
from tests.tracking.observations import die, observations_of

USUAL = Customs(dice_out_of_view=0, illegal_unnoticed=0)


@cache
def scripted(seed, length, turns, customs=USUAL):
    script = MatchScript(seed, length, customs, turns)
    return WatchedMatch(seed, script.truth, observations_of(script.actions))


def only(match, is_kept):
    return replace(match, observations=[each for each in match.observations if is_kept(each.seconds)])


def positions(transcript):
    return [turn.played.position for game in transcript.games for turn in game.turns]


def kinds_of_doubt(transcript):
    return [doubt.kind for doubt in transcript.doubts]


def test_a_match_is_written_with_its_cube_and_results_and_no_question():
    match = scripted(2, 5, 45)
    tally, notes = grade(match.truth, transcribed(match, Weights()))
    assert (notes, tally["questions"], tally["sure_turns"]) == ([], 0, 45)
    assert tally["cube_actions_right"] > 0 < tally["results_right"]


def test_a_video_that_starts_in_mid_game_loses_no_turn_and_its_first_position_is_in_doubt():
    match = scripted(3, 5, 14, PLAIN)
    plays = match.truth["games"][0]["entries"]
    transcript = transcribed(only(match, lambda seconds: seconds > plays[8]["seconds"]), Weights())
    assert positions(transcript) == [play["position"] for play in plays[9:]]
    assert kinds_of_doubt(transcript) == [DoubtKind.POSITION, DoubtKind.RESULT]


def test_a_start_that_is_given_brings_its_score_and_is_in_no_doubt():
    match = scripted(3, 5, 14, PLAIN)
    plays = match.truth["games"][0]["entries"]
    start = Situation(Position.from_id(plays[8]["position"]), score=(1, 3), length=5)
    terms = Terms(length=5, own_dice=True, start=start.xgid)
    transcript = transcribed(only(match, lambda seconds: seconds > plays[8]["seconds"]), Weights(), terms)
    assert positions(transcript) == [play["position"] for play in plays[9:]]
    assert kinds_of_doubt(transcript) == [DoubtKind.RESULT]
    assert transcript.match.games[0].score[plays[9]["player"]] == 1


def test_turns_between_two_files_are_a_gap_that_is_in_doubt():
    match = scripted(3, 5, 14, PLAIN)
    plays = match.truth["games"][0]["entries"]
    gap = only(match, lambda seconds: not plays[3]["seconds"] + 2 < seconds < plays[8]["seconds"])
    transcript = transcribed(gap, Weights())
    assert positions(transcript) == [play["position"] for play in plays[:4] + plays[9:]]
    assert kinds_of_doubt(transcript) == [DoubtKind.POSITION, DoubtKind.RESULT]


@pytest.mark.parametrize("last_before", [6, 7])
def test_a_cube_that_changed_ends_in_a_gap_is_a_doubtful_double_by_the_right_player(last_before):
    match = scripted(5, 5, 20)
    entries = match.truth["games"][0]["entries"]
    assert [entry["kind"] for entry in entries[9:11]] == ["double", "take"]
    gap = only(match, lambda seconds: not entries[last_before]["seconds"] + 2 < seconds < entries[15]["seconds"])
    transcript = transcribed(gap, Weights())
    assert [(line.text, line.flagged) for line in cube_lines(transcript)] == [("double", True), ("take", False)]
    assert transcript.match.games[0].cube == Cube(2, entries[10]["player"])


def test_a_start_that_leaves_out_an_owned_cube_takes_it_from_the_picture_and_is_in_doubt():
    match = scripted(5, 5, 20)
    entries = match.truth["games"][0]["entries"]
    start = Situation(Position.from_id(entries[12]["position"]), length=5)
    terms = Terms(length=5, own_dice=True, start=start.xgid)
    transcript = transcribed(only(match, lambda seconds: seconds > entries[12]["seconds"]), Weights(), terms)
    assert (cube_lines(transcript), transcript.match.games[0].cube) == ([], Cube(2, entries[10]["player"]))
    assert kinds_of_doubt(transcript)[0] is DoubtKind.POSITION
    assert transcript.mat.count(b"Set Pos") == transcript.mat.count(b"set by hand") == 1


def test_a_gap_is_no_illegal_play_in_the_match_file():
    match = scripted(3, 5, 14, PLAIN)
    plays = match.truth["games"][0]["entries"]
    gap = only(match, lambda seconds: not plays[3]["seconds"] + 2 < seconds < plays[8]["seconds"])
    (report,) = check_match(parse_mat(transcribed(gap, Weights()).mat.decode()))
    assert (report.illegal_plays, len(report.warnings)) == ([], 1)
    assert report.game.position.id == plays[-1]["position"]


def test_a_pass_whose_cube_was_never_seen_leaves_the_result_in_doubt():
    match = scripted(2, 5, 45)
    blind = replace(match, observations=[msgspec.structs.replace(each, cube=None) for each in match.observations])
    assert match.truth["games"][0]["ending"] == "passed"
    assert next(line for line in written_lines(transcribed(blind, Weights())) if line.kind == "results").flagged


def with_a_die_for_the_cube(match, *, seen_from):
    """On the board it passes for any die. Beside it, it is made out only from this time on."""

    def as_seen(each):
        if each.cube and each.cube.place is CubePlace.SURFACE:
            return msgspec.structs.replace(each, cube=None, dice=(*each.dice, die(2, each.cube.x)))
        cube = each.cube and each.seconds > seen_from and msgspec.structs.replace(each.cube, pipped=True)
        return msgspec.structs.replace(each, cube=cube or None)

    return replace(match, observations=[as_seen(each) for each in match.observations])


def cube_lines(transcript):
    return [line for line in written_lines(transcript) if line.kind == "cube_actions"]


def test_a_lone_die_after_which_the_checkers_are_swept_up_is_a_double_that_was_passed():
    match = scripted(2, 5, 45)
    transcript = transcribed(with_a_die_for_the_cube(match, seen_from=inf), Weights())
    assert [line.text for line in cube_lines(transcript)][:2] == ["double", "pass"]
    assert transcript.match.points(0) == match.truth["games"][0]["points"]


@pytest.mark.parametrize("offer_shows", [True, False])
def test_a_cube_that_is_first_seen_some_turns_after_its_take_is_dated_by_its_offer_or_in_doubt(offer_shows):
    match = scripted(5, 5, 20)
    double = next(entry["seconds"] for entry in match.truth["games"][0]["entries"] if entry["kind"] == "double")
    late = with_a_die_for_the_cube(match, seen_from=double + 40)
    if not offer_shows:
        late = only(late, lambda seconds: not double - 1 < seconds < double + 6)
    written = cube_lines(transcribed(late, Weights()))[0]
    assert (written.text, written.flagged, written.seconds < double + 5) == ("double", not offer_shows, offer_shows)


def test_a_die_of_the_roll_that_passes_for_the_cube_is_no_double():
    match = scripted(3, 5, 14, PLAIN)
    observations, rolled = [], ()
    for each in match.observations:
        if each.dice == rolled != () and each.seconds > match.truth["games"][0]["entries"][5]["seconds"]:
            mistaken = SeenCube(rolled[0].x, rolled[0].y, 0.5, CubePlace.SURFACE, 0.0)
            observations.append(msgspec.structs.replace(each, dice=rolled[1:], cube=mistaken))
        else:
            observations.append(msgspec.structs.replace(each, cube=None))
        rolled = each.dice
    assert any(each.cube for each in observations)
    assert cube_lines(transcribed(replace(match, observations=observations), Weights())) == []


@pytest.mark.parametrize(("chance", "in_doubt"), [(0.6, True), (0.95, False)])
def test_a_double_whose_cube_was_only_faintly_seen_is_in_doubt(chance, in_doubt):
    match = scripted(2, 5, 45)
    seen = [
        msgspec.structs.replace(each, cube=msgspec.structs.replace(each.cube, chance=chance))
        if each.cube and each.cube.place is CubePlace.SURFACE
        else each
        for each in match.observations
    ]
    lines = written_lines(transcribed(replace(match, observations=seen), Weights()))
    assert {line.flagged for line in lines if line.text == "double"} == {in_doubt}


def test_a_video_that_ends_on_a_long_lead_with_contact_leaves_the_match_in_doubt():
    assert kinds_of_doubt(transcribed(scripted(3, 1, 14, PLAIN), Weights())) == [DoubtKind.RESULT]


def test_a_last_result_that_leaves_the_match_unfinished_is_in_doubt():
    match = scripted(97, 5, 4, EAGER_DOUBLERS)
    passed = match.truth["games"][0]["entries"][-1]["seconds"]
    transcript = transcribed(only(match, lambda seconds: seconds < passed + 10), Weights())
    assert (transcript.match.points(0), kinds_of_doubt(transcript)) == (2, [DoubtKind.UNREAD])
    assert transcript.doubts[0].scene.odd_score


def test_a_cube_that_is_turned_again_where_it_lies_is_a_doubtful_beaver():
    match = scripted(1, 0, 2, replace(EAGER_DOUBLERS, beaver=1, pace=1))
    lines = [line for line in written_lines(transcribed(match, Weights())) if line.kind == "cube_actions"]
    assert [(line.text, line.flagged) for line in lines] == [("double", False), ("take", False), ("beaver", True)]


def test_a_cube_that_is_put_away_between_games_is_offered_twice_on_one_spot():
    match = scripted(206, 0, 60, random_customs(206))
    assert not random_customs(206).cube_starts_in_view
    assert [game["ending"] for game in match.truth["games"][:2]] == ["passed", "passed"]
    tally, _ = grade(match.truth, transcribed(match, Weights()))
    assert tally["cube_actions_right"] == tally["cube_actions"]


def test_a_wrong_turn_that_was_called_sure_is_counted():
    match = scripted(3, 5, 14, PLAIN)
    (game,) = match.truth["games"]
    other = game | {"entries": [game["entries"][0] | {"dice": [6, 6]}, *game["entries"][1:]]}
    tally, notes = grade(match.truth | {"games": [other]}, transcribed(match, Weights()))
    assert (tally["turns_right"], tally["turns_wrong_unflagged"], tally["sure_turns_wrong"], len(notes)) == (
        13,
        1,
        1,
        1,
    )


def test_fitting_mends_a_weight_that_makes_needless_questions_and_writes_it(tmp_path):
    too_wary = Weights(sure=13.0)
    *_, (best, loss) = steps = list(fitting.fitted([scripted(3, 1, 3, PLAIN)], too_wary, ["sure"]))
    assert best.sure < too_wary.sure
    assert loss < steps[0][1]
    fitting.write_weights(best, source := Path(shutil.copy(weights.__file__, tmp_path)))
    changed = set(source.read_text().splitlines()) - set(Path(weights.__file__).read_text().splitlines())
    assert changed == {f"    sure: float = {best.sure}"}
