"""GNU Backgammon's own files, read and written, with the real program on the other side."""

import base64
from pathlib import Path

import pytest

from pi_companion.coach.gnubg_child import find_gnubg
from pi_companion.errors import InputError
from pi_companion.rules.situation import MATCH_ID_WIDTHS
from pi_companion.storage.match_files.mat_check import check_file
from pi_companion.storage.match_files.sgf_writer import write_sgf
from tests.coach.command_line import inside_gnubg
from tests.coach.matches import short_match, store_in_journal
from tests.referee.scripted_game import played_match

MATCHES = [
    {"length": 5, "names": ("Åsa [x]", "B\\ob")},
    {"length": 0, "jacoby": True, "beavers": True, "doubling": 0.1},
    {"length": None},
    {"length": 3, "mishaps": 0.04},
    {"length": 7, "start": "XGID=-a----E-C---eE---c-ea---AA:1:-1:1:00:2:4:0:7:10"},
]
HEADING = "(;FF[4]GM[6]MI[length:3][game:0][ws:0][bs:0]PW[Ann]PB[Bob]"


def checked(text, encoding="utf-8"):
    return check_file(Path("match.sgf"), text.encode(encoding))[1]


def score_in(match_id):
    bits = int.from_bytes(base64.b64decode(match_id), "little") >> sum(MATCH_ID_WIDTHS[:11])
    return bits % 2**15, (bits >> 15) % 2**15


def summaries(games):
    """Each game's boards, cube and winner, by seat."""
    return [
        (
            [(game.seat(turn.player), turn.play.result, turn.is_legal) for turn in game.turns],
            game.cube,
            game.result and game.seat(game.result.winner),
        )
        for game in games
    ]


@pytest.fixture(params=MATCHES, ids=str, scope="module")
def match(request):
    return played_match(5, **request.param).match


def test_an_export_is_read_back_as_it_was_played(match):
    reports = checked(write_sgf(match, "2026-01-01T20:00:00"))
    assert summaries(report.game for report in reports) == summaries(match.games)
    assert [report.points for report in reports] == [match.points(index) for index in range(len(match.games))]
    assert [warning for report in reports for warning in report.warnings] == []


@pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
def test_gnubg_loads_an_export_with_the_same_score_and_saves_what_we_read_again(match, tmp_path):
    ours, theirs = tmp_path / "ours.sgf", tmp_path / "theirs.sgf"
    ours.write_text(write_sgf(match), encoding="utf-8")
    match_id = inside_gnubg(
        f"gnubg.command('load match {ours}')",
        "answer = gnubg.matchid()",
        "for kind in ('chequerplay', 'cubedecision'): gnubg.command(f'set analysis {kind} evaluation plies 0')",
        "gnubg.command('analyse match')",
        f"gnubg.command('save match {theirs}')",
    )
    assert score_in(match_id) == match.scores()[-1]
    assert summaries(report.game for report in check_file(theirs)[1]) == summaries(match.games)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_branches_comments_and_line_ends_change_nothing(encoding):
    text = HEADING.replace("Ann", "Åsa") + "\r\n;W[31hefe]C[a \\] and a ;B[66\\]]\r\n(;B[42qusu])(;B[21lnab]))\r\n"
    (report,) = checked(text, encoding)
    assert (report.names, [str(turn.play) for turn in report.game.turns]) == (("Åsa", "Bob"), ["8/5 6/5", "8/4 6/4"])


def test_an_illegal_play_is_found_on_its_line():
    (report,) = checked(HEADING + "\n;W[31hefe]\n;B[42qust])")
    assert [(each.line, each.player, each.violation.fault) for each in report.illegal_plays] == [
        (3, 1, "wrong_distance")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADING + "\n;W[31hefe]", "line 2: the file is cut off"),
        (HEADING + "\n;W[31he", "line 2: .* cut off"),
        (HEADING + "\n;W[71hefe])", "line 2: '71hefe' is not a play"),
        (HEADING + ";CV[3])", "not a value of the cube"),
        (HEADING + ";AE[a:y]AW" + "[a]" * 16 + ")", "too many checkers"),
        ("(;FF[4]GM[1]SZ[19];B[pd])", "another game"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        checked(text)


def test_an_empty_file_is_called_empty(tmp_path):
    (file := tmp_path / "match.sgf").touch()
    with pytest.raises(InputError, match=r"match\.sgf is empty"):
        check_file(file)


def test_the_commands_export_check_and_review_it(command, tmp_path, monkeypatch):
    monkeypatch.setenv("PI_COMPANION_GNUBG", "")
    store_in_journal(short_match())
    assert command("matches", "export", "-o", file := tmp_path / "evening.SGF").returncode == 0
    assert file.read_text() == command("matches", "export", "--format", "sgf").stdout
    assert command.json("check", file)["games"][0]["winner"] == 0
    assert command.json("review", file)["players"][1]["name"] == "Bob"
