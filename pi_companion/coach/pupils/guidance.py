"""What a pupil should do next, and why."""

from collections import Counter

from pi_companion.coach.pupils.exercises import Exercise
from pi_companion.coach.pupils.lessons import course, rules_lessons
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.tasks import drill_exercises, lesson_study, own_name
from pi_companion.language import _, ngettext
from pi_companion.messages.coaching import Study
from pi_companion.value import Value

NOTATION_LESSON = "notation"
SETTLED_STREAK = 2
"""A mistake that has been put right this often in a row no longer marks its skill as weak."""
WEAK_SKILL_MISTAKES = 2


class Suggestion(Value):
    """The next thing to do, with the reason. With no `study` it is a game against the Pi."""

    title: str
    why: str
    study: Study | None = None


def suggestion(progress: ProgressStore, pupil: str, now: float) -> Suggestion:
    """The teacher's lessons come first, then the rules, the pupil's own mistakes, and the rest of the course."""
    done, exercises, has_played = progress.lessons_done(pupil), progress.exercises(pupil), _has_played(progress, pupil)
    for number, lesson in progress.own_lessons(pupil).items():
        if own_name(number) not in done:
            why = _("Your teacher made this lesson for you.")
            return Suggestion(lesson.text.title, why, Study(lesson.position, own_name(number)))
    rules_left = [name for name in rules_lessons() if name not in done]
    if rules_left and (done or not has_played):
        if not done:
            return _lesson(rules_left[0], _("New to backgammon? This lesson starts from nothing."), progress)
        why = ngettext(
            "{count} lesson on the rules is left.",
            "{count} lessons on the rules are left.",
            len(rules_left),
        )
        return _lesson(rules_left[0], why, progress)
    if due := due_exercises(exercises, now):
        why = ngettext(
            "{count} position that you got wrong is due again. Each comes back less often as you get it right.",
            "{count} positions that you got wrong are due again. Each comes back less often as you get it right.",
            len(due),
        )
        return Suggestion(_("Practise your mistakes"), why, Study(due[0].position))
    if weak := _for_weak_skill(progress, done, exercises, now):
        return weak
    if not has_played:
        return _game(_("You know the rules. Play a game and review it, and your mistakes become exercises."))
    if left := [name for name in course() if name not in done and name not in rules_lessons()]:
        return _lesson(left[0], _("This is the next lesson on playing well."), progress)
    return _game(_("Nothing is due today. Another game will show what to work on."))


def due_exercises(exercises: list[Exercise], now: float) -> list[Exercise]:
    """The positions that the pupil has got wrong and that are due again, costliest first."""
    return [each for each in exercises if (each.is_own_mistake or each.misses) and each.is_due(now)]


def next_drill(skill: str, tried: list[Exercise], now: float) -> Exercise | None:
    return next((each for each in drill_exercises(skill, tried) if each.is_due(now)), None)


def drill_study(skill: str, progress: ProgressStore, now: float) -> Study:
    """Once no drill of a skill is due, the one that has rested longest is given again."""
    tried = progress.exercises(progress.chosen())
    drill = next_drill(skill, tried, now) or min(drill_exercises(skill, tried), key=lambda each: each.due)
    return Study(drill.position)


def following(study: Study, exercise: Exercise | None, progress: ProgressStore, now: float) -> Study | None:
    """What "Next one" leads to: more of the same kind, or None when there is no more."""
    names = list(course())
    if study.lesson in names:
        later = names[names.index(study.lesson) + 1 :]
        return lesson_study(later[0], progress) if later else None
    pupil = progress.chosen()
    if study.lesson:
        passed = progress.lessons_done(pupil) | {study.lesson}
        given = (own_name(number) for number in progress.own_lessons(pupil))
        return next((lesson_study(name, progress) for name in given if name not in passed), None)
    tried = progress.exercises(pupil)
    candidates = due_exercises(tried, now)
    if exercise and exercise.skill and not exercise.is_own_mistake:
        candidates = [each for each in drill_exercises(exercise.skill, tried) if each.is_due(now)]
    return next((Study(each.position) for each in candidates if each.position != study.start), None)


def knows_notation(progress: ProgressStore, pupil: str) -> bool | None:
    """Whether a pupil has had the lesson on notation. None for one who is not following the course."""
    done = progress.lessons_done(pupil)
    return NOTATION_LESSON in done if done else None


def _has_played(progress: ProgressStore, pupil: str) -> bool:
    return bool(progress.results(pupil)) or any(each.is_own_mistake for each in progress.exercises(pupil))


def _for_weak_skill(progress: ProgressStore, done: set[str], tried: list[Exercise], now: float) -> Suggestion | None:
    skills = (each.skill for each in tried if each.is_own_mistake and each.streak < SETTLED_STREAK)
    for skill, count in Counter(filter(None, skills)).most_common():
        if count < WEAK_SKILL_MISTAKES:
            break
        why = ngettext("{count} of your mistakes was about this.", "{count} of your mistakes were about this.", count)
        if skill not in done:
            return _lesson(skill, why, progress)
        if drill := next_drill(skill, tried, now):
            return Suggestion(_("Drill: {title}", title=course()[skill].text.title), why, Study(drill.position))
    return None


def _lesson(name: str, why: str, progress: ProgressStore) -> Suggestion:
    return Suggestion(course()[name].text.title, why, lesson_study(name, progress))


def _game(why: str) -> Suggestion:
    return Suggestion(_("Play against the Pi"), why)
