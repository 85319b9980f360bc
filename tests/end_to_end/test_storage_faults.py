"""What goes wrong with the disk, met by the real `run`."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from pi_companion.coach.pupils.lessons import course
from pi_companion.match.facts import GameBegan
from pi_companion.storage.journal import Journal, journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.web.server.pairing import stored_token
from tests.end_to_end.running import Run, recorded, shown
from tests.referee.scripted_game import played_match
from tests.storage.released import killed_release


def stored(number=1, file=None):
    with closing(Journal(file or journal_file())) as journal:
        return journal.match(number)


def numbers():
    with closing(Journal(journal_file())) as journal:
        return journal.numbers()


def change(statement):
    with closing(sqlite3.connect(journal_file())) as database, database:
        database.execute(statement)


@pytest.fixture(scope="module")
def first_turns():
    table = played_match(2, length=7, names=("Ann", "Bob"), doubling=0)
    return table.facts[:40], {table.match.seals[0].hash: table.match.seals[0].seed}


@pytest.fixture
def unfinished(first_turns):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.seeds |= first_turns[1]
        journal_writer.write(first_turns[0])
    return stored()


def test_a_second_table_is_refused_while_readers_and_the_first_go_on(command, home, tmp_path):
    with Run() as run:
        run.play(4)
        assert "already using" in command.refusal("run", "--camera", "none", "--port", 0)
        assert len(command.json("matches", "list")["matches"]) == 1
        last = run.play(6)
    assert "journal" not in run.output
    shutil.copy(journal_file(), backup := tmp_path / "backup.sqlite")
    assert recorded(stored(file=backup).match) == shown(last)


def test_a_match_resumes_on_a_full_disk_and_is_saved_once_there_is_room(unfinished):
    with Run(disk_full=True) as run:
        assert shown(run.in_phase("checking")) == recorded(unfinished.match)
        last = run.play(6)
        run.heard("cannot be written")
        run.limit_files()
        run.heard("nothing was lost")
    assert (numbers(), recorded(stored().match)) == ([1], shown(last))


def test_no_match_begins_over_an_unreadable_row_and_the_old_one_resumes_once_it_is_mended(command, unfinished):
    change("UPDATE facts SET fact = 'x' || fact WHERE step = 30")
    with Run() as run:
        run.heard("The last match cannot be read")
        run.tell(event="press", seat="a", gesture="main hold")
        exported = command("matches", "export")
        assert ("  4) " in exported.stdout, "damaged from step 30" in exported.stderr) == (True, True)
        assert run.until()["table"]["phase"] == "setting_up"
        change("UPDATE facts SET fact = substr(fact, 2) WHERE step = 30")
        assert shown(run.in_phase("checking")) == recorded(unfinished.match)
    assert (numbers(), "nothing was lost" in run.output) == ([1], False)


def test_a_damaged_match_goes_on_from_its_good_rows_as_a_copy(unfinished):
    change("UPDATE facts SET fact = CAST(x'ff00' AS TEXT) WHERE step = 30")
    with Run("--resume", 1) as run:
        run.in_phase("checking")
    assert (numbers(), stored(2).facts) == ([2, 1], unfinished.facts[:30])


def test_the_menu_begins_a_new_match_though_the_last_cannot_be_read(unfinished):
    change("DELETE FROM facts WHERE step = 30")
    with Run() as run:
        run.heard("A row is missing")
        for gesture, phase in (("side hold, both", "menu"), ("main hold", "setting_up")):
            run.tell(event="press", seat="a", gesture=gesture)
            run.in_phase(phase)
        run.heard("Menu: start a new match?")
        assert run.play(3)["table"]["phase"] == "question"
    assert numbers() == [2, 1]


def test_a_new_match_that_was_asked_for_begins_though_the_last_cannot_be_read(unfinished):
    change("DELETE FROM facts WHERE step = 30")
    with Run("--new") as run:
        run.play(3)
    assert (numbers(), "A row is missing" in run.output) == ([2, 1], True)


def test_a_log_that_the_release_left_is_taken_in_even_after_a_start_on_a_full_disk(home, first_turns, tmp_path):
    killed_release(journal_file(), first_turns[0])
    with Run(disk_full=True) as run:
        assert shown(run.in_phase("checking")) == recorded(stored().match)
        run.limit_files()
        run.heard("nothing was lost")
    assert [file.name for file in home.glob("journal*")] == ["journal.sqlite"]
    assert list(stored().facts) == first_turns[0]


def test_a_damaged_log_is_reported_and_kept(home, first_turns):
    log = killed_release(journal_file(), first_turns[0])
    damaged = bytearray(log.read_bytes())
    damaged[len(damaged) * 3 // 4] ^= 1
    log.write_bytes(damaged)
    with Run() as run:
        run.heard("turns may be missing")
        run.in_phase("checking")
    assert [file.read_bytes() for file in home.glob("journal-damaged-*-wal")] == [damaged]


def test_a_lesson_needs_no_camera_and_leaves_the_unfinished_match_as_it_was(unfinished):
    with Run("--lesson", "moving") as run:
        run.tap("Go on without the camera")
        run.tap("Done")
        offered = [each["notation"] for each in run.in_phase("question")["table"]["candidates"]]
        assert not run.until()["set_up"]["unfinished"]
        lesson = course()["moving"]
        run.tell(event="answer", yes=True, candidate=offered.index("13/7 8/7"))
        run.heard(lesson.en.explanation[:30])
    assert "clear view" not in run.output
    assert stored() == unfinished


def test_a_match_that_was_left_is_taken_up_from_the_page_and_the_command_line(command, unfinished):
    with Run("--new") as run:
        second = run.play(6)
        assert ("put away" in run.output, "goes on" in run.output, "Ann" in run.output) == (True, False, False)
        run.client.post("/resume", json={"number": 1}).raise_for_status()
        assert shown(run.in_phase("checking")) == recorded(unfinished.match)
        first = run.play(8)
    with Run() as run:
        assert shown(run.in_phase("checking")) == shown(first)
    assert command.json("matches", "show")["number"] == 1
    with Run("--resume", 2) as run:
        assert shown(run.in_phase("checking")) == shown(second)
    assert command("dice", "verify", 1).returncode == 0
    assert "no match 3" in command.refusal("run", "--camera", "none", "--port", 0, "--resume", 3)


def test_a_match_that_resumes_between_games_goes_on_from_the_page_with_no_camera():
    played = played_match(2, length=7, doubling=0).facts
    second_game = [step for step, fact in enumerate(played) if isinstance(fact, GameBegan)][1]
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.write(played[:second_game])
    with Run() as run:
        run.in_phase("game_over")
        run.tap("Go on without the camera")
        run.in_phase("seating")


def test_the_pairing_token_is_shown_only_on_request(command, home):
    with Run("--host", "0.0.0.0") as run:
        run.heard("pi-companion pair")
    token = stored_token(home / "pairing.json")
    assert token not in run.output
    assert f"#{token}" in command("pair").stdout
