"""What a pupil is asked to do: a lesson, a drill, or one of their own mistakes."""

from pathlib import Path

from pi_companion.coach.match_state import MatchState
from pi_companion.coach.pupils.drills import TASKS, drills
from pi_companion.coach.pupils.exercises import Exercise
from pi_companion.coach.pupils.lessons import Lesson, Text, course, load_lesson, read_answer
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.language.coach import CUBE_CHOICES
from pi_companion.language.coach_positions import score_and_cube
from pi_companion.language.phrases import capital, colour, joined
from pi_companion.language.phrasing import IN_WORDS
from pi_companion.messages.advice import CubeChoice
from pi_companion.messages.coaching import Study
from pi_companion.rules import Play
from pi_companion.rules.moves import pips
from pi_companion.rules.sides import Side
from pi_companion.value import Value

OWN_PREFIX = "own-"
"""A teacher's own lesson is named by this and its number."""


class Task(Value):
    """A position with its answer and its words. It has an `exercise` unless it is a lesson."""

    state: MatchState
    answer: Play | CubeChoice | None
    text: Text
    marks: tuple[int, ...] = ()
    exercise: Exercise | None = None

    @property
    def played(self) -> Play | CubeChoice | None:
        """What the pupil chose in their game."""
        if not (self.exercise and self.exercise.played):
            return None
        played = self.exercise.played
        return self.state.position.play(played) if self.state.dice else CubeChoice(played)


def own_name(number: int) -> str:
    return f"{OWN_PREFIX}{number}"


def find_lesson(name: str, progress: ProgressStore) -> Lesson | None:
    if not name.startswith(OWN_PREFIX):
        return course().get(name)
    return next((lesson for number, lesson in progress.own_lessons().items() if own_name(number) == name), None)


def lesson_study(name: str, progress: ProgressStore) -> Study:
    """The event that starts a built-in or stored lesson."""
    if lesson := find_lesson(name, progress):
        return Study(lesson.position, name)
    raise InputError(f"There is no lesson {name!r:.40}. Give a lesson's file, or one of: {', '.join(course())}.")


def named_or_file_study(name: str, progress: ProgressStore) -> Study:
    """For the command line. A file's lesson joins the teachers' own, so that it can be ticked and given to pupils."""
    file = Path(name)
    if name not in course() and (file.suffix or len(file.parts) > 1):
        name = own_name(progress.add_own_lesson(load_lesson(file)))
    return lesson_study(name, progress)


def task_of(study: Study, progress: ProgressStore) -> Task:
    state = MatchState.from_id(study.start)
    if lesson := find_lesson(study.lesson or "", progress):
        return Task(state, read_answer(MatchState.from_id(lesson.position), lesson.answer), lesson.text, lesson.marks)
    exercise = find_exercise(study.start, progress)
    if exercise is None:
        return Task(state, None, Text(_("Exercise")))
    task = Task(state, read_answer(state, exercise.answer), Text(""), exercise=exercise)
    text = _mistake_text(task) if exercise.is_own_mistake else _drill_text(state, exercise)
    return Task(state, task.answer, text, exercise=exercise)


def find_exercise(position: str, progress: ProgressStore) -> Exercise | None:
    """The chosen pupil's exercise at this position, or else a drill that they have yet to try."""
    tried = progress.exercises(progress.chosen())
    untried = (each for skill in drills() for each in drill_exercises(skill, []))
    return next((each for each in (*tried, *untried) if each.position == position), None)


def drill_exercises(skill: str, tried: list[Exercise]) -> list[Exercise]:
    """A skill's drills, with what a pupil has made of those that they have tried."""
    known = {each.position: each for each in tried}
    return [known.get(each.position, Exercise(each.position, each.answer, skill=skill)) for each in drills()[skill]]


def _drill_text(state: MatchState, drill: Exercise) -> Text:
    assert drill.skill
    lesson, position = course()[drill.skill].text, state.position
    task = _(TASKS[drill.skill], play=drill.answer, own=pips(position.mover), other=pips(position.opponent))
    return Text(_("Drill: {title}", title=lesson.title), lesson.teaching, task)


def _mistake_text(task: Task) -> Text:
    state, played = task.state, task.played
    sentences = [score_and_cube(state, *(capital(colour(side)) for side in Side), has_cube=state.has_cube)]
    if isinstance(played, Play):
        sentences.append(_("In the game you moved {play}.", play=IN_WORDS.play(played, Side.LIGHT)))
    elif played:
        sentences.append(_("In the game you chose: {choice}.", choice=_(CUBE_CHOICES[played])))
    if state.dice:
        sentences.append(_("Find the best play."))
    else:
        sentences.append(_("Do you take, or pass?") if state.doubled else _("Would you double?"))
    return Text(_("Exercise"), _("Here is a position from one of your games."), joined(*sentences))
