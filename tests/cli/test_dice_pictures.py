import json
from dataclasses import replace
from pathlib import Path

import pytest

from pi_companion.rules import Position
from pi_companion.simulator.drawing.objects import Die
from pi_companion.vision.picture_files import load_picture, save_picture
from tests.vision.thrown_dice import table_with

THREE_ONE = [Die(2.2, 0.1, 3, 0.3), Die(4.4, -0.2, 1, 1.1)]
SIX_FOUR = [Die(-2.4, 0.1, 6, 0.8), Die(-4.2, 0.0, 4, 0.1)]
STAND_IN = Die(3.3, 0.1, 2)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_read_gives_the_dice_with_or_without_the_board(command, tmp_path):
    save_picture(table_with(THREE_ONE).photograph(), tmp_path / "roll.jpg")
    assert command.json("read", "roll.jpg", "--dice-only", "--save", "seen.png") == {"dice": [3, 1], "dice_doubts": []}
    assert (load_picture(tmp_path / "seen.png") == (90, 230, 90)).all(axis=2).sum() > 20
    assert "Dice, from the left: 3, 1." in command("read", "roll.jpg").stdout


def test_read_does_not_guess_a_cocked_die(command, tmp_path):
    save_picture(table_with([replace(THREE_ONE[0], tip=0.65), THREE_ONE[1]]).photograph(), tmp_path / "cocked.jpg")
    answer = command.json("read", "cocked.jpg")
    assert (answer["dice"], answer["dice_doubts"]) == ([1], ["cocked"])


def test_replay_reads_rolls_and_passes_over_dice_that_were_left_lying(command, tmp_path):
    table = table_with([STAND_IN])
    save_picture(table.photograph(), tmp_path / "start.jpg")
    table.arrange(Position.opening().play("8/5 6/5").result.turned)
    for name, dice in {"first": THREE_ONE, "second": THREE_ONE + SIX_FOUR}.items():
        table.lying = [STAND_IN, *dice]
        save_picture(table.photograph(), tmp_path / f"{name}.jpg")
    script = [
        ({"event": "roll", "player": "light", "image": "first.jpg"}, {"status": None, "dice": None}),
        ({"event": "calibrate", "image": "start.jpg", "layout": "classic"}, {"status": "ok"}),
        ({"event": "roll", "player": "light", "image": "start.jpg"}, {"status": "unsure", "dice": None}),
        ({"event": "roll", "player": "light", "image": "first.jpg"}, {"status": "ok", "dice": [3, 1]}),
        ({"event": "done", "image": "first.jpg"}, {"play": "8/5 6/5", "inferred_dice": None}),
        ({"event": "roll", "player": "dark", "image": "first.jpg"}, {"status": "unsure"}),
        ({"event": "roll", "player": "light", "image": "second.jpg"}, {"status": None, "dice": None}),
        ({"event": "roll", "player": "dark", "image": "second.jpg"}, {"status": "ok", "dice": [6, 4]}),
        ({"event": "undo"}, {"status": "ok"}),
        ({"event": "roll", "player": "light", "image": "first.jpg"}, {"status": "ok", "dice": [3, 1]}),
    ]
    done = command("replay", "-", stdin="\n".join(json.dumps(event) for event, _ in script).encode())
    for line, (event, wanted) in zip(done.stdout.splitlines(), script, strict=True):
        assert {key: json.loads(line).get(key) for key in wanted} == wanted, (event, line)


def test_two_rows_of_checkers_are_not_a_six(command):
    opening = Path(__file__).parents[1] / "golden/inputs/opening.jpg"
    assert command.json("read", str(opening), "--dice-only") == {"dice": [], "dice_doubts": []}
