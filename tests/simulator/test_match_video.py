from collections import Counter
from dataclasses import replace
from itertools import pairwise

import av
import numpy as np
import pytest

from pi_companion.rules import OFF, Position
from pi_companion.simulator.actions import ActionKind, Landing
from pi_companion.simulator.customs import Customs, random_customs
from pi_companion.simulator.drawing.renderer import Renderer
from pi_companion.simulator.looks import random_light
from pi_companion.simulator.match_script import MatchScript
from pi_companion.simulator.strategy import is_closed_out, points_to_concede
from pi_companion.simulator.video import Conditions, MatchVideo
from pi_companion.simulator.video.still import Still
from pi_companion.storage.layouts import load_layout
from tests.rules.positions import position

CLASSIC = load_layout("classic")


@pytest.fixture(scope="module")
def matches():
    careless = {
        "parks_dice": True,
        "beaver": 1.0,
        "doubling": 0.6,
        "illegal_unnoticed": 0.02,
        "changing_colours": 0.4,
        "changing_direction": 0.4,
    }
    return [MatchScript(seed, (5, 5, 3, 0)[seed % 4], replace(random_customs(seed), **careless)) for seed in range(8)]


def games_of(matches):
    return [game for match in matches for game in match.truth["games"]]


def test_the_true_record_follows_the_rules_except_where_it_says_not(matches):
    for game in games_of(matches):
        board, last_player = Position.opening(), None
        for play in (entry for entry in game["entries"] if entry["kind"] == "play"):
            if play["player"] == last_player:
                assert is_closed_out(board)
                board = board.turned
            assert not is_closed_out(board)
            assert (play["position"] in {each.result.id for each in board.legal_plays(play["dice"])}) == play["legal"]
            board, last_player = Position.from_id(play["position"]), play["player"]
        cube = 2 ** sum(entry["kind"] in ("take", "beaver") for entry in game["entries"])
        multiple = {"played": board.points_lost, "passed": 1, "conceded": points_to_concede(board)}[game["ending"]]
        assert game["points"] == cube * multiple > 0


def test_a_few_matches_hold_every_cube_action_and_ending(matches):
    games = games_of(matches)
    assert {entry["kind"] for game in games for entry in game["entries"]} == {
        "play",
        "double",
        "take",
        "pass",
        "beaver",
    }
    assert {game["ending"] for game in games} == {"played", "passed", "conceded"}
    assert {game["light"] for game in games} == {0, 1}
    assert {die.landing for match in matches for action in match.actions for die in action.state.dice} == set(Landing)


def test_a_match_ends_when_it_is_won_and_its_crawford_game_has_no_cube(matches):
    crawford_games = 0
    for match in (match for match in matches if match.truth["length"]):
        score, length = Counter({0: 0}), match.truth["length"]
        for game in match.truth["games"]:
            assert max(score.values()) < length
            if game["crawford"]:
                crawford_games += 1
                first, last = game["entries"][0]["seconds"], game["entries"][-1]["seconds"]
                assert length - 1 in score.values()
                assert not any(action.state.cube for action in match.actions if first < action.start < last)
            score[game["winner"]] += game["points"]
        assert max(score.values()) >= length
    assert crawford_games


@pytest.mark.parametrize(
    ("own", "other", "points"),
    [
        ({6: 5, 5: 5, OFF: 5}, {1: 2, OFF: 13}, 1),
        ({13: 5, 6: 10}, {1: 2, OFF: 13}, 2),
        ({7: 1, 6: 14}, {1: 4, OFF: 11}, 0),
        ({2: 4, OFF: 11}, {1: 2, OFF: 13}, 0),
    ],
)
def test_only_a_hopeless_race_with_a_plain_result_is_conceded(own, other, points):
    assert points_to_concede(position(own, other)) == points


def test_redrawing_what_changed_gives_the_picture_that_drawing_all_does():
    video = MatchVideo(CLASSIC, 4, max_turns=6)
    renderer = Renderer(video.look, video.view, random_light(np.random.default_rng(0)))
    still = Still(renderer, video.things[0])
    first = still.picture.astype(int)
    for things in video.things:
        still.show(things)
    afresh = Still(renderer, video.things[-1]).picture.astype(int)
    assert (np.abs(first - afresh) > 25).sum() > 5000
    assert (np.abs(still.picture - afresh) > 25).sum() < 100


def test_no_checker_is_put_on_a_die_or_on_the_cube():
    video = MatchVideo(CLASSIC, 1, customs=Customs(cocked_die=0))
    for action, things in zip(video.actions, video.things, strict=True):
        spots = np.array([(piece.x, piece.y) for piece in things.pieces])
        for block in () if action.state.swept else things.blocks:
            assert np.linalg.norm(spots - (block.x, block.y), axis=1).min() > 0.6


def test_a_seed_fixes_the_video_and_a_rough_table_is_never_still(tmp_path):
    rough = Conditions(clock=True, drumming=True, cups=True, sway=0.008)
    video, again = (MatchVideo(CLASSIC, 2, conditions=rough, size=(480, 272), rate=4, max_turns=1) for _ in range(2))
    frames = [picture for _, picture in video.frames()]
    assert all(np.array_equal(one, other) for one, (_, other) in zip(frames, again.frames(), strict=True))
    assert video.actions[0].kind is ActionKind.WAIT
    assert all((np.abs(one.astype(int) - other) > 30).any() for one, other in pairwise(frames))
    video.write(tmp_path / "match.mp4")
    with av.open(tmp_path / "match.mp4") as file:
        assert file.duration / 1e6 == pytest.approx(video.truth["seconds"], abs=0.5)
