"""Takes a pupil through one task, and remembers how it went."""

import logging
import time
from collections.abc import Callable

from msgspec.structs import replace

from pi_companion.coach import decisions, reasons
from pi_companion.coach.engines import Engines
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.pupils import guidance
from pi_companion.coach.pupils.exercises import Exercise
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.tasks import task_of
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.language.coach import explanation
from pi_companion.language.coach_reasons import compared_chances
from pi_companion.language.phrases import joined
from pi_companion.language.phrasing import IN_WORDS
from pi_companion.match.terms import Level
from pi_companion.messages.advice import CubeChoice, LessonNews, Stage
from pi_companion.messages.coaching import Study
from pi_companion.rules import Play
from pi_companion.rules.sides import Side

log = logging.getLogger(__name__)


class Teacher:
    """Sets one lesson or exercise for the chosen pupil, and marks the answer."""

    def __init__(self, study: Study, progress: ProgressStore) -> None:
        self.study, self._progress = study, progress
        self.task = task_of(study, progress)

    def news(self, stage: Stage) -> LessonNews:
        text, state = self.task.text, self.task.state
        by_stage = {
            Stage.SET_UP: joined(f"{text.title}.", *text.teaching.split("\n\n")),
            Stage.TASK: text.task,
            Stage.RIGHT: text.explanation,
        }
        return LessonNews(stage, by_stage.get(stage, ""), state.dice, state.doubled)

    def mark(self, engines: Engines, made: Play | CubeChoice | None) -> bool:
        """Whether the answer is right. The pupil's progress is brought up to date."""
        is_right = made is not None and (self._is_the_answer(made) or self._is_as_good(engines, made))
        if not is_right:
            self.note_miss()
        elif lesson := self.study.lesson:
            self._remember(lambda pupil: self._progress.tick_lesson(pupil, lesson))
        else:
            self._update(lambda exercise: exercise.solved(time.time()))
        return is_right

    def note_miss(self) -> None:
        """A wrong answer, or a hint that gives the answer away, makes an exercise start its intervals again."""
        self._update(Exercise.missed)

    def skip(self) -> None:
        self._update(lambda exercise: exercise.skipped(time.time()))

    def following(self) -> Study | None:
        return guidance.following(self.study, self.task.exercise, self._progress, time.time())

    def praise(self, engines: Engines, made: Play | CubeChoice | None) -> LessonNews:
        """A lesson has an explanation of its own. Any other task gets the coach's reasons."""
        news = self.news(Stage.RIGHT)
        if self.study.lesson:
            return news
        return replace(news, text=engines.using(lambda evaluator: self._reasons(evaluator, made)))

    def _reasons(self, evaluator: Evaluator, made: Play | CubeChoice | None) -> str:
        state, played = self.task.state, self.task.played
        if not (isinstance(made, Play) and state.dice):
            return explanation(decisions.cube_option(state, evaluator.evaluate(state)), Side.LIGHT, IN_WORDS)
        options = evaluator.plays(state, state.dice)
        by_result = {option.play.result: option for option in options}
        if isinstance(played, Play) and {made.result, played.result} <= by_result.keys():
            better, rival = by_result[made.result], _("your play in the game")
            found = reasons.explain(state.position, state.dice, better, played)
            if not found.reasons:
                return compared_chances(better.wins, by_result[played.result].wins, rival)
            return joined(
                _("This is what your play in the game missed."), explanation(found, Side.LIGHT, IN_WORDS, rival)
            )
        justified = reasons.justified(state.position, state.dice, options, made)
        return explanation(justified, Side.LIGHT, IN_WORDS) if justified and justified.reasons else ""

    def _is_the_answer(self, made: Play | CubeChoice) -> bool:
        answer = self.task.answer
        return made.result == answer.result if isinstance(made, Play) and isinstance(answer, Play) else made == answer

    def _is_as_good(self, engines: Engines, made: Play | CubeChoice) -> bool:
        """Lessons and drills ask for one thing. For an own mistake, any choice that loses next to nothing will do."""
        exercise = self.task.exercise
        if self.study.lesson or (exercise and not exercise.is_own_mistake):
            return False

        def loses_little(engine: Evaluator) -> bool:
            if not isinstance(engine, Gnubg):
                return False
            _best, loss = decisions.judge(engine, self.task.state, made)
            return loss < decisions.MISTAKE_EQUITY[Level.ADVANCED]

        return engines.using(loses_little)

    def _update(self, change: Callable[[Exercise], Exercise]) -> None:
        if exercise := self.task.exercise:
            self._remember(lambda pupil: self._progress.save_exercise(pupil, change(exercise)))

    def _remember(self, write: Callable[[str], None]) -> None:
        """A lesson goes on even if its outcome cannot be stored."""
        try:
            write(self._progress.chosen())
        except InputError as error:
            log.warning("%s", error)
