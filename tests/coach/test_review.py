import threading
from contextlib import closing

import pytest

from pi_companion.coach import review
from pi_companion.coach.engines import Engines
from pi_companion.coach.progress_store import ProgressStore
from pi_companion.coach.reports import progress_fields, review_fields
from pi_companion.coach.reviewer import Job, Reviewer
from pi_companion.coach.sources import from_journal, from_mat
from pi_companion.coach.table import TableCoach
from pi_companion.errors import InputError
from pi_companion.language.wording import sentence
from pi_companion.match.terms import Seat
from pi_companion.messages import events
from pi_companion.messages.advice import CubeChoice, Stage
from pi_companion.messages.coaching import Study
from pi_companion.storage.journal import StoredMatch, journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.referee.scripted_game import ScriptedGame, played_match
from tests.transcripts import stored_transcript


def record_of(table):
    return from_journal(StoredMatch(1, "key", "2026-01-01", False, tuple(table.facts), table.match))


@pytest.fixture
def short_match():
    """Ann throws away a 3-1, Bob misses a hit, and then she doubles for no reason and he passes."""
    table = ScriptedGame((3, 1), (3, 1), length=0, names=("Ann", "Bob"))
    table.begin()
    table.play("6/3 6/5")
    table.roll()
    table.play("8/5 6/5")
    table.send(events.Double(table.game.player))
    table.send(events.Pass(table.game.player.other))
    return table


def reviewed(record):
    with closing(Engines()) as engines:
        return review.review(engines, record, None, lambda done, total: None)


@pytest.mark.parametrize("terms", [{"length": 3}, {"length": 0, "jacoby": True}, {"length": None}])
def test_a_mat_file_gives_the_same_decisions_as_the_journal(tmp_path, terms):
    table = played_match(2, doubling=0.2, **terms)
    (file := tmp_path / "match.mat").write_text(write_mat(table.match))

    def told(record):
        games = [
            [
                (each.player, each.state.xgid.split(":")[:4], each.state.score, each.state.may_double, str(each.made))
                for each in game
            ]
            for game in record.games
        ]
        return games, record.winners

    assert told(from_mat(file)) == told(record_of(table))


def test_the_costliest_decisions_come_first(short_match, program):
    found = review_fields(reviewed(record_of(short_match)))
    assert [(each["name"], each["made"], each["best"]) for each in found["costliest"]][:2] == [
        ("Bob", "pass", CubeChoice.TAKE),
        ("Ann", "double", CubeChoice.ROLL),
    ]
    assert "makes the 5-point" in found["costliest"][2]["why"]
    chances = found["games"][0]["chances"]
    assert chances[0] > 0.5 > chances[1] and chances[-1] == 1
    assert all(player["luck"] > 0 and player["decisions"] == 2 for player in found["players"])


def test_without_gnubg_there_are_chances_and_luck_but_no_mistakes(short_match, no_gnubg):
    found = reviewed(record_of(short_match))
    review.remember(found, ProgressStore())
    assert (len(found.chances[1]), found.judged, progress_fields(ProgressStore())) == (3, [], {"players": []})


def test_mistakes_come_back_as_exercises_until_they_are_solved(short_match, program, sit):
    for _ in range(2):
        review.remember(reviewed(record_of(short_match)), ProgressStore())
    ann = next(each for each in progress_fields(ProgressStore())["players"] if each["name"] == "Ann")
    assert (len(ann["matches"]), len(ann["exercises"])) == (1, 2)
    table = sit()
    table.send(Study(ann["exercises"][0]))
    table.set_up()
    assert table.roll()[0].stage is Stage.RIGHT
    table.press(Seat.A)
    table.set_up()
    assert table.play("24/20")[1].stage is Stage.WRONG
    assert "Right! It makes the 5-point" in sentence(table.play("8/5 6/5")[1])
    assert table.press(Seat.A)[0].stage is Stage.FINISHED
    assert {each.name for each in ProgressStore().exercises()} == {"Bob"}


def test_a_review_waits_for_a_verdict_and_can_be_cancelled(short_match, no_gnubg):
    looking, waiting = threading.Event(), threading.Event()
    looking.set()
    reviewer = Reviewer(TableCoach(print), lambda: waiting.set() or looking.is_set(), lambda: None)
    reviewer.start([record_of(short_match)])
    assert waiting.wait(30) and reviewer.job == Job(1, 0)
    (thread,) = [each for each in threading.enumerate() if each.name == "review"]
    reviewer.cancel()
    looking.clear()
    thread.join()
    assert reviewer.job == Job(2)


def test_the_command_reviews_the_latest_match_and_plots_progress(command, short_match, program):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.write(short_match.facts)
    printed = command("review").stdout
    assert all(part in printed for part in ("Ann's chance of winning", "Bob (O) to take or pass", "GNU Backgammon"))
    assert "Exercises waiting on the page for Ann: 2" in command("review", "--progress").stdout
    assert "no game 2" in command.refusal("review", "1", "--game", "2")


def test_a_damaged_progress_store_is_named_and_left_alone(tmp_path):
    (file := tmp_path / "coach.sqlite").write_text("not a database " * 20)
    with pytest.raises(InputError, match=r"coach\.sqlite cannot be used"):
        ProgressStore(tmp_path).results()
    assert file.read_text().startswith("not a database")


def mat_file(folder, *lines):
    rows = [f"{number:3}) {left:32}{right}" for number, (left, right) in enumerate(lines, 1)]
    (file := folder / "typed.mat").write_text(
        "\n".join([" 3 point match", "", " Game 1", f"{' Ann : 0':37}Bob : 0", *rows, ""])
    )
    return file


@pytest.mark.parametrize(("later", "known"), [("10/4 6/4", 1), ("9/3 6/4", 6)], ids=["mistyped", "condoned"])
def test_no_turn_is_judged_on_a_board_that_a_typing_error_made(tmp_path, command, no_gnubg, later, known):
    lines = [("32: 13/9 13/11", "31: 8/5 6/5"), ("61: 13/7 8/7", "42: 8/4 6/4"), (f"62: {later}", "21: 13/10")]
    file = mat_file(tmp_path, *lines)
    assert len(from_mat(file).games[0]) == known
    told = "Game 1: 5 turns were skipped, as the board is not known after line 5."
    assert (told in command("review", str(file)).stdout) == (known == 1)


def test_a_transcripts_doubtful_turns_and_its_unseen_cube_are_not_judged(tmp_path, program):
    plays = "65 24/13", "31 6/3 6/5?", "66 24/18 13/7(3)", "21 6/4 6/5?", "31 8/5 6/5", "21 8/6 6/5?", "42 8/4 6/4"
    stored_transcript(file := tmp_path / "video.mat", *plays)
    judged = reviewed(from_mat(file)).judged
    assert [each.turn for each in judged] == [1, 3, 5, 7]
    assert not any(each.decision.state.has_cube for each in judged)


def test_a_play_whose_roll_is_not_known_is_not_judged_after_an_export(tmp_path):
    file = mat_file(tmp_path, ("51: 13/7", "31: 8/5 6/5"))
    file.write_text("; In game 1, turn 1: dice inferred as 5-1 or 4-2\n" + file.read_text())
    assert [each.made is not None for each in from_mat(file).games[0]] == [False, True]


def test_a_double_that_was_not_allowed_is_not_judged(tmp_path):
    file = mat_file(tmp_path, ("31: 8/5 6/5", "Doubles => 2"), ("Takes", "42: 8/4 6/4"))
    assert len(from_mat(file).games[0]) == 4
    file.write_text(file.read_text().replace("Bob : 0", "Bob : 2"))
    assert [str(each.made) for each in from_mat(file).games[0]] == ["8/5 6/5", "8/4 6/4"]


def test_hint_takes_an_id_that_is_pasted_with_its_labels_and_no_quotes(command, no_gnubg):
    words = ["GNU", "Backgammon", "Position", "ID:", "4HPwATDgc/ABMA", "Match", "ID", ":", "cAkAAAAAAAAA"]
    assert command("hint", *words, "31").stdout == command("hint", "4HPwATDgc/ABMA:cAkAAAAAAAAA", "31").stdout != ""


def test_a_match_reviewed_before_its_end_is_still_new(short_match, program):
    review.remember(reviewed(record_of(short_match)), ProgressStore())
    assert ProgressStore().results() and not ProgressStore().reviewed()
    short_match.send(events.NewMatch(short_match.match.terms))
    review.remember(reviewed(record_of(short_match)), ProgressStore())
    assert (ProgressStore().reviewed(), len(ProgressStore().results())) == ({"key"}, 2)
