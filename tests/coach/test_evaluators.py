import os
import random
import signal
from contextlib import closing
from dataclasses import replace

import pytest

from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.gnubg_child import GnubgChild
from pi_companion.coach.heuristic import Heuristic
from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import CubeChoice
from pi_companion.rules import Position
from pi_companion.rules.scoring import Cube
from tests.coach.command_line import command_line_hints, inside_gnubg
from tests.rules.positions import played_into, position

OPENING = MatchState(Position.opening(), length=0)
START = "4HPwATDgc/ABMA"


def any_state(seed):
    rng = random.Random(seed)
    length, dice = rng.choice([0, 5, 7]), (rng.randint(1, 6), rng.randint(1, 6))
    score = (rng.randrange(length), rng.randrange(length - 1)) if length else (0, 0)
    cube = rng.choice([Cube(), Cube(2, 0), Cube(2, 1)])
    return MatchState(played_into(seed, rng.randrange(90)), dice, cube, False, score, length, jacoby=not length)


@pytest.mark.parametrize("seed", range(20))
def test_a_match_state_survives_its_xgid(seed):
    state = replace(any_state(seed), has_cube=seed % 3 > 0)
    assert MatchState.from_id(state.xgid) == state


def test_hints_agree_with_the_command_line(gnubg):
    states = [state for state in map(any_state, range(8)) if state.position.legal_plays(state.dice)[0].moves]
    for state, (text, equity) in zip(states, command_line_hints(states), strict=True):
        options = gnubg.plays(state, state.dice)
        assert options[0].play.result == state.position.play(text).result
        assert options[0].equity == pytest.approx(equity, abs=0.001)
        assert {each.play for each in options} == set(state.position.legal_plays(state.dice))
        assert options == sorted(options, key=lambda each: -each.equity)


def test_gnubg_knows_the_score(gnubg):
    after_crawford = replace(OPENING, length=7, score=(3, 6))
    assert gnubg.evaluate(OPENING).best(answering=False) is CubeChoice.ROLL
    assert gnubg.evaluate(after_crawford).best(answering=False) is CubeChoice.DOUBLE


def test_money_play_does_not_leak_into_the_last_game_of_a_match(gnubg):
    gnubg.plays(OPENING, (5, 2))
    assert abs(gnubg.plays(replace(OPENING, length=1), (5, 2))[0].equity) < 0.05


def test_matches_and_cubes_beyond_gnubgs_tables_are_rated(gnubg):
    huge = replace(OPENING, length=999, score=(900, 900), cube=Cube(4096, 0))
    assert str(replace(gnubg, plies=0).plays(huge, (3, 1))[0].play) == "8/5 6/5"


def test_a_hung_gnubg_is_replaced(program):
    with closing(GnubgChild(program, answer_seconds=5)) as child:
        before, hung = Gnubg(child, 0).evaluate(OPENING), child.process
        os.kill(hung.pid, signal.SIGSTOP)
        assert Gnubg(child, 0).evaluate(OPENING) == before
        assert hung.returncode == -signal.SIGKILL


def test_the_built_in_evaluator_loses_little(gnubg):
    states = [replace(state, length=0, score=(0, 0)) for state in map(any_state, range(100, 140))]
    quick = replace(gnubg, plies=0)
    lost = [quick.compare(state, state.dice, Heuristic().plays(state, state.dice)[0].play).loss for state in states]
    assert sum(lost) / len(lost) < 0.05


def test_luck_is_what_a_roll_gains_over_the_average(gnubg):
    last_roll = MatchState(position({1: 4}, {1: 2}), length=0, has_cube=False)

    def luck(evaluator, dice):
        return evaluator.best_equity(last_roll, dice) - evaluator.before_roll(last_roll)[1]

    for evaluator in (gnubg, Heuristic()):
        assert luck(evaluator, (2, 2)) > 0.5 > 0 > luck(evaluator, (6, 5))
    assert luck(gnubg, (2, 2)) == pytest.approx(5 / 3, abs=0.01)


def test_a_cube_hint_gives_the_equities_and_says_too_good(command, program):
    closed_out = MatchState(position({6: 3, 5: 3, 4: 3, 3: 2, 2: 2, 1: 2}, {25: 4, 13: 6, 6: 5}), length=0)
    cube = command.json("hint", closed_out.xgid)["cube"]
    equities = cube["equities"]
    assert (cube["action"], cube["too_good"]) == ("no double", True)
    assert equities["double_take"] > equities["no_double"] > equities["double_pass"] == 1
    assert equities["wins_gammon"] > 0.8 > 0.01 > equities["loses_gammon"]
    assert "Cube: too good to double." in command("hint", closed_out.xgid).stdout


def test_a_sure_win_with_no_gammon_is_doubled(command, program):
    sure_win = MatchState(position({2: 2, 1: 2}, {6: 14}), length=0)
    assert command.json("hint", sure_win.xgid)["cube"]["action"] == "double"


def test_a_gnu_id_is_the_one_that_gnubg_gives(program):
    states = [*map(any_state, range(10)), replace(OPENING, length=5, score=(4, 1), crawford=True)]
    lines = [f"gnubg.command('set xgid {state.xgid}'); answer.append(gnubg.gnubgid())" for state in states]
    theirs = inside_gnubg(
        "gnubg.command('set player 0 human')", "gnubg.command('set confirm new off')", "answer = []", *lines
    )
    assert [state.gnu_id for state in states] == theirs


def test_hint_with_gnubg(command, program):
    answer = command.json("hint", START, "31")
    assert (answer["engine"], answer["plays"][0]["play"], len(answer["plays"])) == ("gnubg", "8/5 6/5", 16)
    assert answer["plays"][0]["position"] == Position.opening().play("8/5 6/5").result.id
    assert "makes the 5-point" in answer["plays"][0]["why"]


def test_hint_without_gnubg_takes_each_kind_of_id(command, no_gnubg):
    xgid = command.json("hint", "-a----E-C---eE---c-ea---AA:1:-1:1:52:2:4:0:7:10")
    assert xgid == command.json("hint", "0OfgAyDgc/ABUA:QYnqAEAAEAAE")
    assert xgid["engine"] == "built-in" and xgid["plays"][0]["play"].startswith("bar/20*")
    stuck = position({25: 1, 6: 14}, {6: 15})
    assert command("hint", stuck.id, "6-6").stdout.startswith("No checker can move")


@pytest.mark.parametrize(
    ("xgid", "cause"),
    [
        (
            "XGID=-A------------------eee---:0:0:1:00:6:2:1:7:10",
            "Crawford game. You win about 100% of games from here. You have 1 step ",
        ),
        ("XGID=-b----E-C---eE---c-e----B-:1:-1:1:00:0:0:0:7:10", "your opponent owns the cube"),
    ],
)
def test_hint_gives_no_cube_advice_to_one_who_may_not_double(command, no_gnubg, xgid, cause):
    printed = command("hint", xgid).stdout
    assert cause in printed and "Cube:" not in printed
    assert command.json("hint", xgid)["cube"]["action"] is None


def test_a_wrong_path_to_gnubg_is_named(command, monkeypatch):
    monkeypatch.setenv("PI_COMPANION_GNUBG", "/nonexistent")
    done = command("hint", START, "31")
    assert "built-in" in done.stdout and "PI_COMPANION_GNUBG is '/nonexistent'" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((START, "71"), "not a roll"),
        (("4HPwATDgc", "31"), "not a Position ID"),
        ((START, "31", "--jsno"), "no option '--jsno'"),
    ],
)
def test_hint_refuses_bad_input(command, arguments, cause):
    assert cause in command.refusal("hint", *arguments)
