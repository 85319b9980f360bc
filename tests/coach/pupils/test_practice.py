"""Drills, a pupil's own mistakes, and what the coach suggests next."""

import time
from itertools import pairwise

import pytest

from pi_companion.coach.decisions import judge
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.pupils import guidance
from pi_companion.coach.pupils.drills import drills
from pi_companion.coach.pupils.exercises import DAY_SECONDS, Exercise
from pi_companion.coach.pupils.lessons import course, read_answer, rules_lessons
from pi_companion.language.wording import sentence
from pi_companion.match.terms import Seat
from pi_companion.messages.advice import Stage
from pi_companion.messages.coaching import Hint, HintStep, Study
from tests.coach.matches import record_of, reviewed, short_match

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{}:0:0:0:0:12"


@pytest.mark.parametrize("skill", course())
def test_every_drills_answer_is_gnubgs_choice(gnubg, skill):
    assert len(drills()[skill]) == 8
    for drill in drills()[skill]:
        state = MatchState.from_id(drill.position)
        assert judge(gnubg, state, read_answer(state, drill.answer))[1] == 0, drill


def test_a_mistake_comes_back_with_its_score_and_what_was_played(program, reviewer, progress, sit):
    reviewed(reviewer, record_of(short_match()))
    progress.choose("Ann")
    table = sit()
    table.send(guidance.suggestion(progress, "Ann", time.time()).study)
    assert "Money play. The cube is in the middle, at 1. In the game you chose: double." in table.set_up()[-1].text
    assert table.roll()[0].stage is Stage.RIGHT
    table.press(Seat.A)
    assert "you moved from the 6-point to the 5-point and from the 6-point to the 3" in table.set_up()[-1].text
    assert table.play("24/20")[1].stage is Stage.WRONG
    praise = sentence(table.play("8/5 6/5")[1])
    assert "It makes the 5-point yours" in praise and "where your play in the game allows" in praise
    assert table.press(Seat.A)[0].stage is Stage.FINISHED
    tomorrow = time.time() + DAY_SECONDS
    assert len(guidance.due_exercises(progress.exercises("Ann"), tomorrow)) == 2
    assert {each.streak for each in progress.exercises("Bob")} == {0}


def test_the_rests_grow_until_a_mistake_is_learnt_and_a_miss_starts_them_again():
    exercise, days = Exercise(OPENING.format(31), "8/5 6/5", loss=0.2), []
    while not exercise.is_learnt:
        days.append(exercise.due / DAY_SECONDS)
        exercise = exercise.solved(exercise.due)
        assert exercise.solved(exercise.due - 1) == exercise
    assert [later - earlier for earlier, later in pairwise(days)] == [1, 3, 7, 21, 60]
    assert exercise.missed().is_due(0) and exercise.missed().solved(0).due == DAY_SECONDS


def test_a_skipped_mistake_waits_a_day(no_gnubg, progress, sit):
    for dice, answer in ((31, "8/5 6/5"), (42, "8/4 6/4")):
        progress.save_exercise("Guest", Exercise(OPENING.format(dice), answer, loss=0.2))
    teacher = sit().coach.teacher(Study(OPENING.format(31)))
    teacher.skip()
    assert teacher.following() == Study(OPENING.format(42))
    due = [len(guidance.due_exercises(progress.exercises("Guest"), time.time() + wait)) for wait in (0, DAY_SECONDS)]
    assert due == [1, 2]


def test_only_a_drill_that_needed_the_answer_comes_back(no_gnubg, progress, sit):
    first, second, third, *_ = drills()["hitting"]
    table = sit()
    table.send(guidance.drill_study("hitting", progress, time.time()))
    assert "Hit a lone dark checker" in table.set_up()[-1].text
    assert table.play(first.answer)[1].stage is Stage.RIGHT
    table.press(Seat.A)
    table.set_up()
    table.send(Hint(HintStep.BEST))
    table.play(second.answer)
    due = guidance.due_exercises(progress.exercises("Guest"), time.time() + DAY_SECONDS)
    assert [each.position for each in due] == [second.position]
    assert guidance.drill_study("hitting", progress, time.time()) == Study(third.position)


def test_the_suggestions_lead_through_the_rules_to_a_game_and_then_to_the_weakest_skill(progress):
    def suggested():
        return guidance.suggestion(progress, "Ann", now=0)

    for name in rules_lessons():
        assert suggested().study.lesson == name
        progress.tick_lesson("Ann", name)
    assert suggested().study is None
    for dice in (43, 54):
        progress.save_exercise("Ann", Exercise(OPENING.format(dice), "", loss=0.1, skill="anchors", streak=1, due=1))
    assert (suggested().study.lesson, suggested().why) == ("anchors", "2 of your mistakes were about this.")
    progress.tick_lesson("Ann", "anchors")
    assert suggested().study == Study(drills()["anchors"][0].position)
