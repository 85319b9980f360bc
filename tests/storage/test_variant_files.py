import json
import re
import subprocess

import pytest

from pi_companion.coach.gnubg_child import find_gnubg
from pi_companion.rules import Position, Variant
from pi_companion.storage.match_files.mat_check import check_match
from pi_companion.storage.match_files.mat_reader import parse_mat
from pi_companion.storage.match_files.mat_writer import write_mat
from pi_companion.storage.match_files.sgf_reader import parse_sgf
from pi_companion.storage.match_files.sgf_writer import write_sgf
from tests.referee.scripted_game import played_match

ASK_GNUBG = """
import gnubg, json
for command in ("display off", "confirm new off", "automatic game off", "automatic roll off", "player 0 human"):
    gnubg.command("set " + command)
gnubg.command("set evaluation chequerplay evaluation plies 0")
turns, answers = json.load(open("turns.json")), []
gnubg.command("new game")
for position, dice in turns:
    gnubg.command("set board " + position)
    gnubg.command("set dice %d %d" % tuple(dice))
    answers.append([each["move"] for each in gnubg.hint(4000)["hint"]])
gnubg.command("import mat match.mat")
games = gnubg.match(analysis=0, boards=1)["games"]
results = [[int(game["info"]["winner"] == "O"), game["info"]["points-won"]] for game in games]
boards = [each["board"] for game in games for each in game["game"] if each["action"] == "move"]
print("\\nANSWERS", json.dumps([answers, results, boards]), flush=True)
"""


@pytest.fixture(scope="module", params=[(Variant.NACKGAMMON, 5), (Variant.HYPERGAMMON, 21)], ids=lambda each: each[0])
def match(request):
    variant, length = request.param
    return played_match(1, variant=variant, length=length).match


def results(match):
    return [[game.seat(game.result.winner).number, match.points(index)] for index, game in enumerate(match.games)]


@pytest.mark.parametrize(("write", "parse"), [(write_mat, parse_mat), (write_sgf, parse_sgf)])
def test_every_game_begins_from_the_variants_set_up_and_its_file_checks_as_it_was_played(match, write, parse):
    assert {game.turns[0].position for game in match.games} == {Position.opening(match.terms.variant)}
    reports = check_match(parse(write(match)))
    assert [[each.winner, each.points] for each in reports] == results(match)
    assert not any(each.illegal_plays or each.warnings for each in reports)


@pytest.mark.skipif(not find_gnubg(), reason="needs gnubg")
def test_gnubg_agrees_on_the_legal_plays_the_positions_and_the_scores(match, tmp_path):
    turns = [turn for game in match.games for turn in game.turns]
    (tmp_path / "turns.json").write_text(json.dumps([[turn.position.id, turn.rolls[0]] for turn in turns]))
    (tmp_path / "match.mat").write_text(write_mat(match))
    (tmp_path / "ask.py").write_text(ASK_GNUBG)
    arguments = [find_gnubg(), "-t", "-q", "-r", "-l", "C", "-s", tmp_path, "-p", "ask.py"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL, check=True, text=True)
    plays, scores, boards = json.loads(re.search(r"ANSWERS (.*)", done.stdout)[1])
    for turn, texts in zip(turns, plays, strict=True):
        theirs = {turn.position.play(text).result for text in texts or [""]}
        assert {play.result for play in turn.position.legal_plays(turn.rolls[0])} == theirs
    assert boards == [turn.position.id for turn in turns]
    assert scores == results(match)
    assert match.terms.variant is Variant.NACKGAMMON or {game.result.level for game in match.games} == {1, 2, 3}


def test_an_illegal_play_that_sets_up_nackgammon_is_only_a_marker():
    counts = "0;-2;-2;0;0;0;4;0;3;0;0;0;-4;4;0;0;0;-3;0;-4;0;0;0;2;2;0"
    lines = [
        " 1 point match\n Game 1\n Cy : 0                              Di : 0",
        f"  1) 21: Illegal play (1;0;1;0;0;Cy;Di;0;0;0;1;0;{counts};0;0;)",
        "  2)                                 43: 23/20 24/20\n  3) 61: 23/17 24/23\n",
    ]
    (report,) = check_match(parse_mat("\n".join(lines)))
    assert (report.terms.variant, len(report.game.turns)) == (Variant.NACKGAMMON, 2)
    assert [each.play for each in report.illegal_plays] == ["23/17 24/23"]
