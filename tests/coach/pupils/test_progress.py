"""Whose progress a match or a lesson is, and that it counts once."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from pi_companion.coach.analysis.records import from_file, from_journal
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.reports import progress_fields
from pi_companion.errors import InputError
from pi_companion.match.match import Match
from pi_companion.messages import events
from pi_companion.storage.journal import Journal, journal_file
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.coach.matches import record_of, reviewed, short_match, store_in_journal
from tests.referee.scripted_game import ScriptedGame, played_match

RELEASED_HOME = Path(__file__).parents[2] / "golden/home"


@pytest.fixture(scope="module")
def played():
    return played_match(3, length=1, names=("Ann", "Bob"))


@pytest.fixture
def review(program, reviewer):
    return lambda record: reviewed(reviewer, record, plies=0)


def uploaded(match):
    return from_file(Path("upload.mat"), write_mat(match).encode())


def matches_of(progress):
    return {each["name"]: len(each["matches"]) for each in progress_fields(progress)["players"]}


def test_a_match_counts_once_however_often_it_is_exported_and_uploaded(played, review, progress):
    review(record_of(played))
    before = progress_fields(progress)
    review(uploaded(played.match))
    review(uploaded(Match.of(played.facts[:-12])))
    assert progress_fields(progress) == before and matches_of(progress) == {"Ann": 1, "Bob": 1}


def test_strangers_and_the_pi_in_a_file_do_not_become_pupils(played, review, progress):
    progress.choose("ann")
    progress.choose("Pi")
    for other in ("Pi", "Stranger"):
        review(uploaded(replace(played.match, terms=replace(played.match.terms, names=("Ann", other)))))
    assert (progress.pupils(), matches_of(progress)) == (["ann", "Pi"], {"ann": 1})


def test_the_command_counts_a_file_for_the_pupil_who_is_named(played, program, command, progress, tmp_path):
    (file := tmp_path / "club.mat").write_text(write_mat(played.match))
    command.json("review", file, "--plies", 0, "--pupil", "bob")
    assert matches_of(progress) == {"Bob": 1}
    assert "The players are Ann and Bob" in command.refusal("review", file, "--pupil", "Cy")
    assert "1. 20" in command("pupils").stdout
    assert command("pupils", "remove-match", "Bob", 1).returncode == 0 and matches_of(progress) == {}


def test_a_match_left_after_one_play_gives_no_rating(review, progress):
    table = ScriptedGame((3, 1), length=3, names=("Ann", "Bob"))
    table.begin()
    table.play("8/5 6/5")
    table.send(events.NewMatch(table.match.terms))
    review(record_of(table))
    assert progress.results("Ann") == []


def test_a_removed_match_takes_its_exercises_and_stays_out(played, review, progress):
    review(record_of(played))
    assert progress.exercises("Ann")
    progress.remove_result("Ann", "key")
    review(uploaded(played.match))
    assert (matches_of(progress), progress.exercises("Ann")) == ({"Bob": 1}, [])


def test_a_renamed_pupil_keeps_everything_and_their_old_name_still_counts(played, review, progress):
    progress.choose("Ann")
    progress.tick_lesson("Ann", "moving")
    progress.rename("Ann", "Anna")
    review(record_of(played))
    assert (progress.chosen(), progress.lessons_done("Anna")) == ("Anna", {"moving"})
    assert matches_of(progress) == {"Anna": 1, "Bob": 1}
    with pytest.raises(InputError, match="Merge the two"):
        progress.rename("Anna", "BOB")
    progress.choose("Ann")
    assert (progress.chosen(), progress.lessons_done("Ann")) == ("Ann", set())


def test_merged_pupils_have_the_lessons_of_both_and_a_shared_match_once(played, review, progress):
    review(record_of(played))
    progress.tick_lesson("Ann", "moving")
    progress.tick_lesson("Bob", "doubles")
    progress.merge("Bob", "Ann")
    assert (matches_of(progress), progress.lessons_done("Ann")) == ({"Ann": 1}, {"moving", "doubles"})


def test_a_deleted_pupil_does_not_return_when_a_review_is_opened_again(played, review, progress):
    review(record_of(played))
    progress.delete("Bob")
    review(record_of(played))
    assert (progress.pupils(), progress.exercises("Bob")) == (["Ann"], [])


def test_a_match_reviewed_before_its_end_is_still_new(review, reviewer):
    table = short_match()
    table.send(events.NewMatch(table.match.terms))
    store_in_journal(table)
    (record,) = reviewer.new_matches()
    review(replace(record, header=replace(record.header, is_over=False)))
    assert list(reviewer.new_matches()) == [record]
    review(record)
    assert list(reviewer.new_matches()) == []


def test_format_2_is_carried_over_whole(home):
    shutil.copytree(RELEASED_HOME, home)
    with closing(sqlite3.connect(home / "coach.sqlite")) as old, old:
        old.execute("UPDATE exercises SET solved = 1 WHERE answer = '13/4'")
        old.execute("INSERT INTO results VALUES ('left', 'Aino', '2027', 3, 0.5)")
        old.execute("INSERT INTO unfinished VALUES ('left')")
        results, exercises = (set(old.execute(f"SELECT * FROM {table}")) for table in ("results", "exercises"))
    progress = ProgressStore()
    assert progress.pupils() == ["Aino", "Béla", "Guest"]
    assert results == {
        (each.match, name, each.began, each.decisions, each.lost)
        for name in progress.pupils()
        for each in progress.results(name)
    }
    assert exercises == {
        (name, each.position, each.answer, each.loss, each.streak)
        for name in progress.pupils()
        for each in progress.exercises(name)
    }
    assert progress_fields(progress)["players"][0]["matches"][-1]["error_rate"] == round(1000 * 0.5 / 3, 1)
    assert "left" not in progress.finished_matches() and progress.lessons_done("Guest") == {"moving"}


@pytest.mark.parametrize("is_released", [False, True], ids=["no file", "format 2"])
def test_pupils_are_listed_on_a_full_disk_and_a_change_is_refused(command, home, is_released):
    if is_released:
        shutil.copytree(RELEASED_HOME, home)
    listed = command("pupils", disk_full=True)
    assert "free space" in command("pupils", "choose", "Cleo", disk_full=True).stderr
    assert (listed.returncode, listed.stdout) == (0, command("pupils").stdout)


def test_a_match_that_format_2_counted_is_not_counted_again_from_its_export(home, review, progress):
    shutil.copytree(RELEASED_HOME, home, dirs_exist_ok=True)
    with closing(Journal(journal_file())) as journal:
        stored = journal.match(1)
    assert progress.results("Aino")[0].match == from_journal(stored).header.key
    review(uploaded(stored.match))
    assert [each.match for each in progress.results("Aino")] == [stored.key]


def test_a_damaged_store_is_named_and_left_alone(tmp_path):
    (file := tmp_path / "coach.sqlite").write_text("not a database " * 20)
    with pytest.raises(InputError, match=r"coach\.sqlite cannot be used"):
        ProgressStore(tmp_path).pupils()
    assert file.read_text().startswith("not a database")
