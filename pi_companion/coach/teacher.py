"""Takes a learner through a lesson, or through one of their own mistakes."""

import logging

from msgspec.structs import replace

from pi_companion.coach import course, decisions, reasons
from pi_companion.coach.engines import Engines
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.progress_store import ProgressStore
from pi_companion.errors import InputError
from pi_companion.match.terms import Level
from pi_companion.messages.advice import CubeChoice, CubeOption, LessonNews, Option, Stage
from pi_companion.messages.coaching import Study
from pi_companion.rules import Play
from pi_companion.value import Value

log = logging.getLogger(__name__)


class Teacher(Value):
    """Sets the task of one lesson or exercise, and marks the answer."""

    study: Study
    progress_store: ProgressStore

    @property
    def state(self) -> MatchState:
        return MatchState.from_id(self.study.start)

    @property
    def answer(self) -> Play | CubeChoice | None:
        found = course.lessons().get(self.study.lesson or "") or self.progress_store.exercise(self.study.start)
        return course.read_answer(self.state, found.answer) if found else None

    def news(self, stage: Stage) -> LessonNews:
        lesson, state = course.lessons().get(self.study.lesson or ""), self.state
        if lesson is None:
            return LessonNews(stage, None, state.dice, state.doubled)
        text = lesson.text
        by_stage = {
            Stage.SET_UP: f"{text.title}. {text.teaching}",
            Stage.TASK: text.task,
            Stage.RIGHT: text.explanation,
        }
        return LessonNews(stage, by_stage.get(stage, ""), state.dice, state.doubled)

    def praise(self, engines: Engines, made: Play | CubeChoice | None) -> LessonNews:
        """A lesson has an explanation of its own, and an exercise gets the coach's reasons."""
        state, news = self.state, self.news(Stage.RIGHT)

        def solution(evaluator: Evaluator) -> Option | CubeOption | None:
            if isinstance(made, Play) and state.dice:
                return reasons.justified(state.position, state.dice, evaluator.plays(state, state.dice), made)
            return decisions.cube_option(state, evaluator.evaluate(state))

        return news if news.text else replace(news, solution=engines.using(solution))

    def mark(self, engines: Engines, made: Play | CubeChoice | None) -> bool:
        """An exercise also takes any choice that is as good as its answer."""
        answer = self.answer
        right = made.result == answer.result if isinstance(made, Play) and isinstance(answer, Play) else made == answer
        if made and not right and self.study.lesson is None:
            right = engines.using(
                lambda engine: (
                    isinstance(engine, Gnubg)
                    and decisions.judge(engine, self.state, made)[1] < decisions.MISTAKE_EQUITY[Level.ADVANCED]
                )
            )
        try:
            if right and self.study.lesson:
                self.progress_store.tick_lesson(self.study.lesson)
            elif right:
                self.progress_store.tick_exercise(self.study.start)
        except InputError as error:
            log.warning("%s", error)
        return right

    def following(self) -> Study | None:
        if self.study.lesson in course.lessons():
            return course.following(self.study.lesson)
        done = self.progress_store.exercise(self.study.start)
        return next(
            (Study(each.position) for each in self.progress_store.exercises() if done and each.name == done.name), None
        )
