"""No command replaces a file unasked."""

from contextlib import closing
from pathlib import Path

import pytest

from pi_companion.match import facts
from pi_companion.match.terms import Seat, Terms
from pi_companion.rules import Position
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.journal import journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.saved_boards import board_file
from pi_companion.vision.picture_files import load_picture, save_picture


@pytest.fixture(autouse=True)
def photographs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = SimulatedTable(load_layout("classic"), 1, (960, 720))
    all_off = (15,) + (0,) * 25
    boards = {"start": Position.opening(), "later": Position.opening().play("24/13").result}
    for name, board in (boards | {"empty": Position(all_off, all_off)}).items():
        table.arrange(board)
        save_picture(table.photograph(), Path(f"{name}.jpg"))


def test_a_demo_keeps_the_file_that_it_would_export_to(command):
    Path("club.mat").write_text("mine")
    assert "--force" in command.refusal("demo", "--headless", "--export", "club.mat")
    assert Path("club.mat").read_text() == "mine"


def test_a_reading_is_saved_over_a_picture_only_by_force(command):
    Path("seen.jpg").write_text("mine")
    assert "--force" in command.refusal("read", "start.jpg", "--save", "seen.jpg")
    assert Path("seen.jpg").read_text() == "mine"
    command.json("read", "start.jpg", "--save", "seen.jpg", "--force")
    assert load_picture(Path("seen.jpg")).size


def test_a_saved_board_is_replaced_only_by_a_good_view_or_by_force(command):
    def calibrated(*flags):
        board_file("kitchen").parent.mkdir(parents=True, exist_ok=True)
        board_file("kitchen").write_text("mine")
        answer = command.json("calibrate", "kitchen", "--photo", *flags)
        return answer["saved"], board_file("kitchen").read_text() != "mine"

    assert calibrated("later.jpg") == (False, False)
    assert calibrated("later.jpg", "--force") == calibrated("start.jpg") == calibrated("empty.jpg") == (True, True)


@pytest.mark.parametrize(("suffix", "writing"), [("jpg", "read start.jpg --save"), ("mat", "matches export -o")])
def test_a_full_disk_leaves_no_empty_file_and_keeps_the_one_to_be_replaced(command, suffix, writing):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.write([facts.MatchBegan(Terms()), facts.GameBegan(Seat.A)])
    (kept := Path(f"kept.{suffix}")).write_text("mine")
    before = set(Path().iterdir())
    for name in (kept, f"new.{suffix}"):
        assert "Cannot write" in command(*writing.split(), name, "--force", disk_full=True).stderr
    assert (set(Path().iterdir()), kept.read_text()) == (before, "mine")
