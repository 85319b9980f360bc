import re

import pytest

from pi_companion import language
from pi_companion.coach.decisions import judge
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.pupils import guidance
from pi_companion.coach.pupils.lessons import course, load_lesson, read_answer
from pi_companion.coach.pupils.tasks import lesson_study, named_or_file_study
from pi_companion.coach.table import TableCoach
from pi_companion.errors import InputError
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.wording import sentence
from pi_companion.match import facts
from pi_companion.match.terms import Seat
from pi_companion.messages import advice
from pi_companion.messages import announcements as say
from pi_companion.messages.advice import CubeChoice, Stage
from pi_companion.messages.events import Gesture
from pi_companion.messages.notices import Misplacement, SetUpProblem
from pi_companion.messages.status import Action, Phase
from pi_companion.rules.moves import pips
from tests.coach.coached_game import kinds

GESTURES = {CubeChoice.DOUBLE: Gesture.SIDE_HOLD, CubeChoice.TAKE: Gesture.MAIN_HOLD}


def stages(heard):
    return [each.stage for each in heard if isinstance(each, advice.LessonNews)]


@pytest.mark.parametrize("name", course())
def test_the_answer_is_legal_and_is_gnubgs_choice(gnubg, name):
    lesson = course()[name]
    state = MatchState.from_id(lesson.position)
    answer = read_answer(state, lesson.answer)
    if state.dice:
        assert answer.result in [play.result for play in state.position.legal_plays(state.dice)]
    else:
        for text in (lesson.en, lesson.fi, lesson.hu):
            assert all(str(pips(side)) in text.task for side in (state.position.mover, state.position.opponent))
    assert judge(gnubg, state, answer)[1] == 0


def test_the_whole_course_by_buttons_leaves_nothing_in_the_journal(sit, progress, no_gnubg):
    table = sit(length=5)
    assert stages(table.send(lesson_study("moving", progress))) == [Stage.SET_UP]
    for lesson in course().values():
        assert table.referee.status.boards_wanted == (MatchState.from_id(lesson.position).position,)
        assert stages(table.set_up()) == [Stage.TASK]
        heard = table.play(lesson.answer) if table.game.dice else table.press(Seat.A, GESTURES[lesson.answer])
        assert stages(heard) == [Stage.RIGHT]
        heard = table.press(Seat.B)
    assert stages(heard) == [Stage.FINISHED] and table.facts == [] and say.MatchLeft not in kinds(heard)
    assert len(progress.lessons_done("Guest")) == len(course()) >= 12
    table.begin()
    assert table.facts[0].terms.length == 5


def test_a_wrong_answer_is_taken_back_and_an_illegal_one_gets_its_rule(sit, progress, no_gnubg):
    table = sit()
    table.begin()
    table.send(lesson_study("blocked", progress))
    assert isinstance(table.facts[-1], facts.MatchClosed)
    table.set_up()
    heard = table.play("13/2")
    assert (stages(heard), kinds(heard)[-1], table.phase) == ([Stage.WRONG], say.Undone, Phase.MOVING)
    assert kinds(table.side_tap()) == [advice.Movable]
    assert str(table.side_tap()[0].best.play) == "24/13"
    assert table.play("24/19 13/7")[0].violation.fault == "blocked_point"
    assert Action.OVERRULE not in table.referee.status.meanings.values()
    assert say.Question not in kinds(table.press(Seat.A, Gesture.MAIN_HOLD)) and table.phase is Phase.ILLEGAL


def test_rolling_is_the_wrong_answer_to_the_cube_lesson(sit, progress):
    table = sit(names=("Nora", "B"))
    table.send(lesson_study("cube", progress))
    assert say.PlayOn not in kinds(table.set_up())
    assert Phrasing().in_game(table.game, table.match.terms).names is None
    assert (stages(table.roll()), table.phase) == ([Stage.WRONG], Phase.BEFORE_ROLL)


def test_lessons_speak_the_tables_language(sit, progress):
    language.choose("fi")
    assert sit().send(lesson_study("doubles", progress))[0].text.startswith("Parit.")


def test_a_learner_is_guided_through_the_set_up_one_point_at_a_time(sit, progress):
    table = sit()
    problem = SetUpProblem(True, misplaced=(Misplacement(0, (0, 0), (5, 0)), Misplacement(13, (0, 3), (1, 0))))
    assert TableCoach.guided(problem, table.referee.status) == problem
    table.send(lesson_study("moving", progress))
    assert sentence(TableCoach.guided(problem, table.referee.status)) == (
        "Look at bottom row, point 2 from the left. Take 3 dark away. Put 1 light there. "
        "Then 1 more point needs putting right."
    )


def test_an_unknown_lesson_is_refused_with_the_names(progress):
    with pytest.raises(InputError, match="moving, doubles"):
        lesson_study("dancing", progress)


def test_one_pupils_tick_does_not_show_for_the_next(sit, progress, no_gnubg):
    progress.choose("Ann")
    table = sit()
    table.send(lesson_study("moving", progress))
    table.set_up()
    table.play("13/7 8/7")
    progress.choose("Bob")
    assert (progress.lessons_done("Ann"), progress.lessons_done("Bob")) == ({"moving"}, set())


def test_no_lesson_uses_notation_before_the_one_that_teaches_it():
    names = list(course())
    for name in names[: names.index("notation")]:
        lesson = course()[name]
        assert not re.search(r"\w/\w", str((lesson.en, lesson.fi, lesson.hu))), name


OWN_LESSON = """version = 1
position = "XGID=-b----E-C---eE---c-e----B-:0:0:1:53:0:0:0:0:12"
answer = "8/3 6/3"
[fi]
title = "Kolmonen"
"""


def test_a_teachers_file_is_played_like_any_lesson(sit, progress, no_gnubg, tmp_path):
    (file := tmp_path / "three.toml").write_text(OWN_LESSON)
    study = named_or_file_study(str(file), progress)
    progress.give_lesson(1, "Guest")
    assert guidance.suggestion(progress, "Guest", now=0).study == study == named_or_file_study(str(file), progress)
    table = sit()
    assert table.send(study)[0].text.startswith("Kolmonen.")
    table.set_up()
    assert stages(table.play("8/3 6/3")) == [Stage.RIGHT]
    assert guidance.suggestion(progress, "Guest", now=0).study != study


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("8/3 6/3", "8/3 6/4", "not a legal play"),
        (":53:", ":00:", "no double"),
        ("XGID=-b", "XGID=", "not an XGID"),
        ("Kolmonen", "", "title"),
    ],
)
def test_a_mistake_in_a_lessons_file_is_named(tmp_path, right, wrong, cause):
    (file := tmp_path / "three.toml").write_text(OWN_LESSON.replace(right, wrong))
    with pytest.raises(InputError, match=cause):
        load_lesson(file)


def test_a_lesson_survives_its_download(tmp_path):
    (file := tmp_path / "moving.toml").write_text(course()["moving"].as_toml(), encoding="utf-8")
    assert load_lesson(file) == course()["moving"]
