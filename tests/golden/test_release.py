"""What release 3b8bf87 stored and answered. `home/`, `inputs/` and `answers.json` are its own work: never edit them."""

import json
import shutil
from pathlib import Path
from unittest.mock import ANY

import pytest

from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.storage import transcripts
from pi_companion.storage.saved_boards import load_board
from pi_companion.storage.settings import load_settings
from pi_companion.web.server.pairing import Pairing

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "answers.json").read_bytes())
# The release blamed a player for an edit in mid-game, which is now a warning.
ANSWERS["check inputs/money.mat --json"]["lines"][0]["games"][1] |= {"illegal_plays": [], "warnings": [ANY]}
SENTENCES = ("message", "why")
"""Fields for a person to read. Their wording may improve."""
CORNER_PIXELS = 12
"""A corner behind the near wall cannot be seen, and each finder guesses it a little differently."""


@pytest.fixture(autouse=True)
def released_home(home, tmp_path, monkeypatch):
    shutil.copytree(HERE / "home", home)
    shutil.copytree(HERE / "inputs", tmp_path / "inputs")
    monkeypatch.chdir(tmp_path)


def assert_kept(then, now, path):
    """Fields may be added, and none may go or change."""
    if path[-1] in SENTENCES:
        assert isinstance(now, str) and now, path
    elif isinstance(then, dict):
        assert then.keys() <= now.keys(), path
        for key in then:
            assert_kept(then[key], now[key], (*path, key))
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for index, pair in enumerate(zip(then, now, strict=True)):
            assert_kept(*pair, (*path, index))
    elif isinstance(then, float):
        assert now == pytest.approx(then, abs=CORNER_PIXELS if "corners" in path else 1e-6), path
    else:
        assert now == then, path


@pytest.mark.parametrize("line", ANSWERS)
def test_a_command_answers_as_it_did(command, line):
    done = command(*line.split())
    answer = {"exit": done.returncode, "lines": [json.loads(each) for each in done.stdout.splitlines()]}
    assert_kept(ANSWERS[line], answer, (line,))


def test_a_stored_match_is_exported_with_the_same_games(command):
    assert command("matches", "export", 2, "-o", "again.mat").returncode == 0
    then, now = (Path(name).read_text(encoding="utf-8") for name in ("inputs/money.mat", "again.mat"))
    assert now[now.index(" 0 point match") :] == then[then.index(" 0 point match") :]


def test_the_settings_and_their_saved_board_open():
    settings = load_settings()
    assert (settings.mains_hz, settings.pins.buzzer, settings.speech.volume) == (60, 13, 40)
    assert (settings.match.length, settings.match.names, settings.match.manner) == (7, ("Aino", "Béla"), "strict")
    board = load_board(settings.board)
    assert board.layout.is_grid
    assert board.corners[0] == pytest.approx((165.4 / 960, 91.8 / 720), abs=0.01)


def test_the_transcript_opens_with_its_turns_and_doubts():
    transcript = transcripts.load(1)
    assert [str(turn.play) for turn in transcript.match.games[0].turns] == [
        "8/5 6/5",
        "24/13",
        "8/4 6/3",
        "13/11 13/8",
    ]
    assert [doubt.turn for doubt in transcript.doubts] == [2, 3, None]


def test_a_lesson_that_was_done_stays_done():
    progress = ProgressStore()
    assert progress.lessons_done(progress.chosen()) == {"moving"}


def test_a_paired_phone_stays_paired(home):
    token = json.loads((HERE / "home/pairing.json").read_bytes())["token"]
    assert Pairing(home / "pairing.json").admits(token)
