import json
import re
import shutil
import subprocess

import pytest

from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.match.game import CubeAction, CubeWord, Edit, Ending, Turn
from pi_companion.match.match import Match
from pi_companion.rules.scoring import Cube
from pi_companion.storage.match_files.mat_check import check_file
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.referee.scripted_game import ScriptedGame, played_match

GNUBG = shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")
CLEAN = """\
; [Variation "Backgammon"]
 3 point match

 Game 1
 Väinö : 0                      Zoltán : 0
  1)                             43: 13/9 24/21
  2) 62: 24/18 18/16*            11: 25/24 6/5 6/5 24/23
  3) 31: 8/5 13/11               66: 13/7 13/7 13/7 13/7
  4)  Doubles => 2                Drops
      Wins 1 point

 Game 2
 Väinö : 1                      Zoltán : 0
  1) 65: 24/18 18/13              Doubles => 2
  2)  Takes                      21: 13/11 6/5
  3) 52:
                                  Wins 4 points and the match
"""


@pytest.fixture
def checked(tmp_path):
    def check(content):
        (tmp_path / "match.mat").write_bytes(content if isinstance(content, bytes) else content.encode())
        return check_file(tmp_path / "match.mat")[1]

    return check


DIALECTS = {
    "clean": CLEAN,
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Latin-1": CLEAN.encode("latin-1"),
    "UTF-16": CLEAN.encode("utf-16"),
    "no final newline": CLEAN.rstrip(),
    "tabs": re.sub(r"(?<=\S) {3,}", "\t", CLEAN).replace(" " * 32, "\t" * 4),
    "names for the bar": CLEAN.replace("25/24", "Bar/24"),
    "rolls with a dash": re.sub(r"(\d)(\d):", r"\1-\2:", CLEAN).replace("4-3", "4\u20133"),
    "numbers with a stop": CLEAN.replace(")", "."),
    "no stars": CLEAN.replace("*", ""),
    "joined and counted": CLEAN.replace("24/18 18/13", "24/13").replace("13/7 13/7 13/7 13/7", "13/7(4)"),
    "unknown last play": CLEAN.replace("52:", "52: ????"),
    "numbered result": CLEAN.replace("      Wins 1", "  5)  Wins 1"),
    "result on the last line": CLEAN.replace("52:\n    ", "52:"),
    "resigns": CLEAN.replace("52:", " Resign"),
    "headings with a colon": re.sub(r"(Game \d)", r"\1:", CLEAN),
    "headings with remarks": CLEAN.replace("Game 1", "Game #1 of 2 ; late").replace("Game 2", "Game 2 (last)"),
    "joined rows": CLEAN.replace("52:\n", "52:        4)  Losses 4 point"),
    "trailing comments": CLEAN + "; 31: a remark\n  ; another\n",
}


@pytest.mark.parametrize("content", DIALECTS.values(), ids=DIALECTS)
def test_dialects_read_alike(checked, content):
    first, second = checked(content)
    assert first.names == ("Väinö", "Zoltán")
    assert [(first.winner, first.points), (second.winner, second.points)] == [(0, 1), (1, 4)]
    assert [(each.line, each.turn, each.player, each.violation.fault) for each in first.illegal_plays] == [
        (8, 4, 0, "wrong_distance")
    ]
    assert not second.illegal_plays


def test_a_name_from_windows_keeps_its_apostrophe(checked):
    assert checked(CLEAN.replace("Väinö", "O\u2019Hara").encode("cp1252"))[0].names == ("O\u2019Hara", "Zoltán")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{\\rtf1\\ansi " + CLEAN, "line 1.*rich text"),
        ("", "is empty"),
        (bytes(range(256)) * 3, "line 1: this is not text"),
        (CLEAN.replace('"Backgammon"', '"Plakoto"'), "line 1: .*Plakoto"),
        (CLEAN.replace("13/9 24/21", "23/19 23/20").replace("24/18 18/16*", "23/17 23/21"), "line 7: .*Variation"),
        (CLEAN[: CLEAN.index("18/16") + 3], "line 7: .*cut off"),
        (CLEAN[: CLEAN.index("18/16") + 4], "line 7: .*cut off"),
        (CLEAN[: CLEAN.index("Zoltán")], "line 5: .*cut off"),
        (CLEAN[: CLEAN.index(" 1 point")], "line 10: .*cut off"),
        (CLEAN.replace("62:", "72:"), "line 7: 72 is not a roll"),
        (CLEAN.replace("Doubles => 2   ", ""), "line 9: .*no double"),
        (CLEAN.replace("Game 1", "Peli 1"), "line 6: play begins before any game"),
        (CLEAN.replace("21: 13/11", "21 13/11"), "line 15: .*not a roll"),
        (CLEAN.replace("Doubles => 2   ", "Beavers => 4   "), "line 9: .*no double"),
        (CLEAN + "  4) 65: 65:\n" * 500, "over 1000 turns"),
        (CLEAN + "x" * 2000, "over 1000 characters"),
        (CLEAN * 5000, "over 2 MB"),
    ],
    ids=range(17),
)
def test_a_broken_or_foreign_file_names_its_line_and_cause(checked, content, cause):
    with pytest.raises(InputError, match=cause):
        checked(content)


def test_a_match_that_stops_early_has_an_unfinished_game(checked):
    assert checked(CLEAN[: CLEAN.index("  3) 52")])[1].winner is None


def typed(length, score, *rows):
    lines = [f"{number:3}) {left:32}{right}" for number, (left, right) in enumerate(rows, 1)]
    return "\n".join([f" {length} point match", " Game 1", f" Ann : {score[0]:<30}Bob : {score[1]}", *lines, ""])


@pytest.mark.parametrize(
    ("rows", "cube"),
    [
        ([("Beavers => 4", "Takes")], Cube(4, 0)),
        ([("Beavers => 4", "42: 8/4 6/4")], Cube(4, 0)),
        ([("Doubles => 4", "Takes")], Cube(4, 0)),
        ([("Beavers => 4", "Raccoons => 8"), ("Takes", "42: 8/4 6/4")], Cube(8, 0)),
        ([("Beavers => 4", "Beavers => 8"), ("", "42: 8/4 6/4")], Cube(8, 0)),
        ([("Beavers => 4", "Raccoons => 8"), ("Otters => 16", "Takes")], Cube(16, 0)),
        ([("Takes", "42: 8/4 6/4"), ("Doubles => 4", "Beavers => 8"), ("Takes", "")], Cube(8, 1)),
        ([("Beavers => 4", "Drops")], Cube(2, 0)),
    ],
)
def test_the_cube_is_followed_through_beavers_and_raccoons(checked, rows, cube):
    (report,) = checked(typed(0, (0, 0), ("31: 8/5 6/5", "Doubles => 2"), *rows, (f"Wins {cube.value} points", "")))
    assert (report.game.cube, report.winner, report.points, report.warnings) == (cube, 0, cube.value, [])


def test_a_file_in_which_a_dead_cube_was_turned_is_followed_to_its_end(checked):
    rows = ("31: 8/5 6/5", "Doubles => 2"), ("Takes", "42: 8/4 6/4"), ("Doubles => 4", "Takes"), ("", "Wins 4 points")
    (report,) = checked(typed(5, (3, 4), *rows))
    assert (report.game.cube, report.winner, report.points, report.warnings) == (Cube(4, 1), 1, 4, [])


def test_a_resigned_match_may_give_its_length_as_the_points(checked):
    (report,) = checked(typed(5, (0, 1), ("31: 8/5 6/5", "42: 8/4 6/4"), ("61: ????", "Wins 5 point and the match")))
    assert (report.winner, report.warnings) == (1, [])


def test_a_name_keeps_its_joiner_and_loses_its_controls(checked):
    assert checked(CLEAN.replace("Väinö", "Ali\u200creza\x1b"))[0].names == ("Ali\u200creza", "Zoltán")


def test_check_exits_1_and_gives_the_line(command, tmp_path):
    (tmp_path / "club.mat").write_text(CLEAN, encoding="utf-8")
    done = command("check", tmp_path / "club.mat")
    assert (done.returncode, "line 8: Väinö plays 8/5 13/11 with 3-1" in done.stdout) == (1, True)
    (fault,) = json.loads(command("check", tmp_path / "club.mat", "--json").stdout)["games"][0]["illegal_plays"]
    assert fault == {"turn": 4, "player": 0, "play": "8/5 13/11", "fault": "wrong_distance", "line": 8}


NAMES = [("Ann", "Bob"), ("; Game 2 : 9", "x,1500"), ("Ő" * 40, "Ő" * 40), ("1) 31: 8/5", ":")]


@pytest.fixture(scope="module")
def matches():
    played = [played_match(seed, length=5, names=NAMES[seed % 4], mishaps=0.1 * (seed % 2)) for seed in range(6)]
    played += [
        played_match(seed, length=7, start=f"XGID=-a----E-C---eE---c-ea---AA:1:{owner}:1:52:2:4:0:7:10")
        for seed, owner in enumerate((1, -1, 1, -1))
    ]
    matches = [each.match for each in (*played, played_match(3, length=0, beavers=True, doubling=0.3))]
    table = ScriptedGame((3, 1), length=0, beavers=True)
    table.begin()
    table.play("8/5 6/5")
    raccoon = facts.Doubled(), facts.Taken(), facts.Beavered(), facts.Raccooned()
    resignation = facts.ResignationOffered(table.game.player, 1), facts.ResignationAnswered(True)
    matches.append(Match.of([*table.facts, *raccoon, *resignation]))
    games = [game for match in matches for game in match.games]
    entries = [entry for game in games for entry in game.entries]
    assert {game.result.ending for game in games} == {Ending.BORNE_OFF, Ending.PASSED, Ending.RESIGNED}
    assert {entry.word for entry in entries if isinstance(entry, CubeAction)} == set(CubeWord)
    assert any(game.crawford for game in games)
    assert any(isinstance(entry, Edit) for entry in entries)
    assert {game.seat(turn.player) for game in games for turn in game.turns if turn.fault} == {"a", "b"}
    return matches


def results(match):
    return [[game.seat(game.result.winner).number, match.points(index)] for index, game in enumerate(match.games)]


def test_an_exported_match_checks_as_it_was_played(checked, matches):
    for match in matches:
        reports = checked(write_mat(match))
        assert [[each.winner, each.points] for each in reports] == results(match)
        for report, game in zip(reports, match.games, strict=True):
            flagged = {each.turn for each in report.illegal_plays}
            condoned = {number for number, turn in enumerate(game.turns, 1) if turn.fault}
            after_edits = {
                1 + sum(isinstance(each, Turn) for each in game.entries[:at])
                for at, entry in enumerate(game.entries)
                if isinstance(entry, Edit)
            }
            assert flagged - after_edits == condoned - after_edits
            assert flagged & after_edits <= {1}
            assert all("set by hand" in warning for warning in report.warnings)
            assert len(report.warnings) <= len(after_edits)


@pytest.mark.skipif(not GNUBG, reason="needs gnubg")
def test_gnubg_imports_exported_matches_without_a_warning_and_agrees_on_every_score(tmp_path, matches):
    for number, match in enumerate(matches):
        (tmp_path / f"{number}.mat").write_text(write_mat(match, "2026-01-31T20:00"), encoding="utf-8")
    (tmp_path / "import.py").write_text(
        f"""
import gnubg, json
for command in ("set display off", "set confirm new off", "set jacoby off"):
    gnubg.command(command)
for number in range({len(matches)}):
    gnubg.command(f"import mat {{number}}.mat")
    games = gnubg.match(analysis=0, boards=0)["games"]
    found = [[int(game["info"]["winner"] == "O"), game["info"]["points-won"]] for game in games]
    print("\\nRESULTS", json.dumps(found), flush=True)
"""
    )
    arguments = [GNUBG, "-t", "-q", "-r", "-l", "C", "-s", tmp_path, "-p", "import.py"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL, check=True)
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert not re.findall(r"(?i).*(?:warning|unrecognised|invalid|illegal|error|doesn't).*", said)
    assert [json.loads(line) for line in re.findall(r"RESULTS (.*)", said)] == [results(match) for match in matches]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (("  3) 31", "  9) 31"), "line 8: move 9 follows move 2"),
        (("Wins 1 point", "Wins 2 points"), "line 10: the file gives 2 points, but the game was worth 1"),
        (("Wins 4 points", "Wins 1 point"), "line 17: no resignation is worth 1"),
        (("Doubles => 2", "Doubles => 4"), "line 9: the file turns the cube to 4, but it goes to 2"),
        (("Väinö : 1", "Väinö : 2"), "line 12: the score does not follow"),
    ],
)
def test_what_does_not_add_up_is_a_warning(checked, change, warning):
    assert not any(report.warnings for report in checked(CLEAN))
    assert any(warning in each for report in checked(CLEAN.replace(*change)) for each in report.warnings)
