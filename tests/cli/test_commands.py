import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pi_companion.language.set_up import TOO_UNLIKE_TO_TRUST
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.saved_boards import load_board
from pi_companion.vision.picture_files import load_picture, save_picture
from tests.rules.positions import position

OPENING = Position.opening()


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = SimulatedTable(load_layout("classic"), seed=8)
    save_picture(table.photograph(), tmp_path / "start.jpg")
    save_picture(np.full((300, 400, 3), 90, np.uint8), tmp_path / "wall.png")
    (tmp_path / "notes.jpg").write_text("Buy milk.")
    return table


def test_checking_a_match_file_does_not_load_opencv():
    match_file = Path(__file__).parents[1] / "golden/inputs/money.mat"
    command = [sys.executable, "-X", "importtime", "-m", "pi_companion", "check", match_file]
    loaded = subprocess.run(command, capture_output=True, text=True, check=False).stderr.split()
    assert "pi_companion.storage.match_files.mat_check" in loaded
    assert "cv2" not in loaded


def test_a_live_table_loads_ffmpeg_and_cryptography_only_when_it_needs_them():
    script = "import sys, pi_companion.session.live; sys.exit('av' in sys.modules or 'cryptography' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_numpy_is_not_loaded_before_main_has_set_its_threads():
    script = "import sys, pi_companion.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_read_gives_the_counts_and_draws_them(command, table, tmp_path):
    answer = command.json("read", "start.jpg", "--save", "seen.png")
    signed = (table.orientation.counts(OPENING) @ (1, -1)).tolist()
    assert (answer["status"], answer["top"], answer["bottom"], answer["bar"]) == (
        "ok",
        signed[:12],
        signed[12:24],
        [0, 0],
    )
    assert (load_picture(tmp_path / "seen.png") == (90, 230, 90)).all(axis=2).sum() > 500
    assert "15 light (O) and 15 dark (X)" in command("read", "start.jpg").stdout


def test_read_of_no_board_is_an_answer_and_not_an_error(command, table):
    assert command.json("read", "wall.png")["status"] == "no_board"


def test_calibrate_saves_a_named_board_and_a_picture(command, table, home):
    answer = command.json("calibrate", "Mökki", "--photo", "start.jpg")
    assert answer["status"] == "ok"
    assert load_board("Mökki").layout == load_layout("classic")
    assert np.array(load_board("Mökki").corners) * (960, 720) == pytest.approx(np.array(answer["corners"]), abs=0.1)
    assert load_picture(home / "boards/Mökki.jpg").shape[0] >= 720


def test_calibrate_lists_no_points_of_an_empty_board_and_says_how_to_play_on_it(command, table):
    save_picture(table.renderer.photograph([], [], [], np.random.default_rng(0))[0], Path("empty.jpg"))
    printed = command("calibrate", "my attic", "--photo", "empty.jpg").stdout
    assert "No checker is seen" in printed
    assert "needs" not in printed
    assert "pi-companion run --board 'my attic'" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("read absent.jpg", "No such file"),
        ("read notes.jpg", "not a picture"),
        ("read start.jpg --corners 100,100,800,600,800,100,100,600", "corners cross"),
        ("read start.jpg --corners 1,2,3", "eight numbers"),
        ("read start.jpg --corners 0,0,9000,0,9000,9000,0,9000", "outside the 960x720 picture"),
        ("read start.jpg --layout clasic", "one of: classic"),
        ("read start.jpg --save start.jpg", "would be lost"),
        ("read start.jpg --jsn", "--json"),
        ("calibrate --photo wall.png", "No board"),
        ("replay absent.jsonl", "No such file"),
        ("run --camera usb:77", "No USB camera"),
        ("run --camera webcam", "Give phone, pi, usb"),
        ("run --board attic", "calibrate first"),
        ("run --settings notes.jpg", "not valid TOML"),
        ("run --length 7 --jacoby", "for money play"),
        ("run --start XGID=nonsense", "not an XGID"),
        ("check notes.jpg", "line 1"),
        ("matches show", "No match is stored"),
        ("dice verify", "No match is stored"),
        ("demo --seed x", "--seed"),
    ],
)
def test_bad_input_gets_one_line(command, table, arguments, cause):
    assert cause in command.refusal(*arguments.split())


def test_replay_says_why_the_players_word_is_not_taken_for_a_set_up(command, table, tmp_path):
    table.arrange(OPENING.play("8/7(3)").result)
    save_picture(table.photograph(), tmp_path / "wrong.jpg")
    lines = [json.dumps({"event": "calibrate", "image": "wrong.jpg", "vouched": each}) for each in (False, True)]
    (tmp_path / "set-up.jsonl").write_text("\n".join(lines))
    plain, vouched = map(json.loads, command("replay", tmp_path / "set-up.jsonl").stdout.splitlines())
    assert plain["status"] == vouched["status"] == "wrong_setup"
    assert vouched["message"] == f"{plain['message']} {TOO_UNLIKE_TO_TRUST}"


def test_replay_answers_every_event(command, table, tmp_path):
    (tmp_path / "game").mkdir()
    for name, play in {"legal": "8/5 6/5", "short": "8/5"}.items():
        table.arrange(OPENING.play(play).result.turned)
        save_picture(table.photograph(), tmp_path / f"game/{name}.jpg")
    made = OPENING.play("8/5 6/5").result.id
    almost_won = position({1: 1}, {6: 15}).id
    script = [
        ({"event": "version", "version": 1}, {"status": "ok"}),
        ({"event": "calibrate", "image": "../wall.png", "layout": "classic"}, {"status": "no_board"}),
        ({"event": "calibrate", "image": "legal.jpg", "layout": "classic"}, {"status": "wrong_setup"}),
        ({"event": "calibrate", "image": str(tmp_path / "start.jpg"), "layout": "classic"}, {"status": "ok"}),
        ({"event": "roll", "player": Side.LIGHT, "dice": [6, 1]}, {"status": "ok"}),
        ({"event": "roll", "player": Side.LIGHT, "dice": [3, 1]}, {"status": "ok"}),
        ({"event": "done", "image": "../start.jpg"}, {"verdict": "unchanged"}),
        ({"event": "done", "image": "../wall.png"}, {"verdict": "obstructed"}),
        ({"event": "done", "image": "short.jpg"}, {"verdict": "illegal", "fault": "die_unplayed"}),
        ({"event": "done", "image": "legal.jpg"}, {"verdict": "legal", "play": "8/5 6/5", "position": made}),
        ({"event": "undo"}, {"status": "ok"}),
        ({"event": "enter", "position": made, "image": "legal.jpg"}, {"verdict": "legal", "play": "8/5 6/5"}),
        ({"event": "undo"}, {"status": "ok"}),
        ({"event": "enter", "position": "nonsense"}, {"verdict": None, "status": None}),
        ({"event": "enter", "position": almost_won}, {"verdict": "illegal"}),
        ({"event": "enter", "position": almost_won, "force": True}, {"verdict": "legal"}),
        ({"event": "double", "player": Side.DARK}, {"cube": 2}),
        ({"event": "take", "player": Side.LIGHT}, {"status": "ok"}),
        ({"event": "roll", "player": Side.DARK, "dice": [1, 1]}, {"status": "ok"}),
        ({"event": "enter", "play": "1/off"}, {"result": {"winner": "dark", "points": 4}, "score": [0, 4]}),
        ({"event": "undo"}, {"status": "ok"}),
    ]
    text = "\r\n\r\n".join(json.dumps(event) for event, _ in script)
    (tmp_path / "game/events.jsonl").write_text(text, encoding="utf-8-sig")
    answers = map(json.loads, command("replay", "game/events.jsonl").stdout.splitlines())
    for answer, (event, expected) in zip(answers, script, strict=True):
        assert {key: answer.get(key) for key in expected} == expected, event


def test_replay_refuses_bad_events_and_goes_on(command, table):
    causes = {
        b"{oops": "not valid JSON",
        b"[" * 50_000: "not valid JSON",
        b"\xff\xfe\x00": "not valid JSON",
        b"x" * 3_000_000: "over 1 MB",
        b"[1]": "names no event",
        b'{"event": "dance"}': "not an event",
        b'{"event": "version", "version": 9}': "Upgrade",
        b'{"event": "roll", "player": "light", "dice": [7, 1]}': "from 1 to 6",
        b'{"event": "roll", "player": "white", "dice": [2, 1]}': "'light' or 'dark'",
        b'{"event": "roll", "player": "light", "dice": [2, 1]}': "No game",
        b'{"event": "done"}': "'image' is missing",
        b'{"event": "done", "imgae": "start.jpg"}': "Did you mean 'image'",
        b'{"event": "done", "image": "notes.jpg"}': "not a picture",
        b'{"event": "match", "length": 5, "jacoby": true}': "for money play",
        b'{"event": "match", "lenght": 5}': "Did you mean 'length'",
        b'{"event": "resume", "facts": [{"fact": "undone"}]}': "impossible order",
        b'{"event": "take", "player": "dark"}': "no such offer",
        b'{"event": "undo"}': "no play to take back",
    }
    done = command("replay", "-", stdin=b"\n".join([*causes, b'{"event": "calibrate", "image": "start.jpg"}']))
    *refusals, last = map(json.loads, done.stdout.splitlines())
    for refusal, cause in zip(refusals, causes.values(), strict=True):
        assert cause in refusal["error"]
    assert (last["status"], done.returncode, done.stderr) == ("ok", 0, "")
