"""The coach at the table: hints, the tutor, the Pi's plays and lessons."""

import time
from contextlib import suppress

from msgspec.structs import replace
from starlette.routing import Route

from pi_companion import language
from pi_companion.coach.pupils import guidance
from pi_companion.coach.pupils.lessons import LAST_RULES_LESSON, course
from pi_companion.coach.pupils.tasks import find_exercise, lesson_study
from pi_companion.coach.pupils.teacher import Teacher
from pi_companion.coach.table import TableCoach
from pi_companion.errors import InputError
from pi_companion.language import _, wording
from pi_companion.language.coach import cube_figures, engine_name, explanation
from pi_companion.language.coach_reasons import percent
from pi_companion.language.phrases import capital
from pi_companion.match.terms import Level, Manner
from pi_companion.messages import advice, events
from pi_companion.messages.advice import Engine, Option, Stage
from pi_companion.messages.announcements import Undone
from pi_companion.messages.coaching import Coach, Hint, Study
from pi_companion.messages.output import Message
from pi_companion.messages.status import Action, Phase, Status
from pi_companion.rules import Play
from pi_companion.rules.sides import Side
from pi_companion.value import Json, Value
from pi_companion.web import drawing
from pi_companion.web.part import Host, Part, posted
from pi_companion.web.table.scoreboard import phrasing_for


class _Lesson(Value):
    """A lesson's name, or else the ID of an exercise."""

    name: str


class CoachPart(Part):
    """The coach's share of the Table view, and the routes that ask for hints and lessons."""

    name = "coach"
    script = "coach/coach.js"

    def __init__(self, host: Host, coach: TableCoach) -> None:
        self._host, self._coach, self._status = host, coach, host.status
        self._shown: tuple[Message, object] | None = None
        """What is to be drawn, and the moment for which it holds."""
        self._lesson_news: advice.LessonNews | None = None
        self._teacher: Teacher | None = None
        self._teacher_for: tuple[Study, str] | None = None

    def routes(self) -> list[Route]:
        return [
            posted("/coach/hint", Hint, self._host.post),
            posted("/coach/levels", Coach, self._host.post),
            posted("/coach/study", _Lesson, self._study),
            posted("/coach/drill", _Lesson, self._drill),
            posted("/coach/skip", Value, self._skip),
            posted("/coach/stop", Value, self._stop),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        for message in messages:
            if isinstance(message, advice.HintNews | advice.Mistake | advice.OtherPlay):
                self._shown = message, status.moment
            elif isinstance(message, Undone | advice.PiPlay):
                self._shown = None
            elif isinstance(message, advice.LessonNews):
                self._lesson_news = message
        self._status = status

    def state(self) -> Json:
        status, order = self._status, self._status.coaching.order
        terms = status.next_terms if status.match.is_over or status.coaching.study else status.terms
        shown = self._shown[0] if self._shown and self._shown[1] == status.moment else None
        return {
            "engine": engine_name(Engine.GNUBG if self._coach.engines.child else Engine.BUILT_IN),
            "hasGnubg": self._coach.engines.child is not None,
            "levels": terms.coaching,
            "names": terms.names[: 1 if terms.pi else 2],
            "strict": terms.manner is Manner.STRICT,
            "hints": Action.HINT in status.meanings.values() and not order,
            "reviewable": status.phase is Phase.GAME_OVER
            and not status.coaching.study
            and status.terms.can_be_judged
            and (status.match.is_over or status.terms.manner is not Manner.STRICT),
            "lesson": self._lesson(status),
            "order": order and status.phase is Phase.MOVING and drawing.play_arrows(order, status.game.player),
        } | self._drawn(shown, status)

    def _drawn(self, message: Message | None, status: Status) -> Json:
        match message:
            case advice.Movable(player, moves):
                arrows = [{"side": player, "start": move.start, "end": move.end, "hits": move.hits} for move in moves]
                return {
                    "arrows": arrows,
                    "marks": [{"side": player, "point": start} for start in {m.start for m in moves}],
                }
            case advice.BestPlay(player, best):
                return {"arrows": drawing.play_arrows(best.play, player)}
            case advice.CubeHint(player, best) if best.equities and _reads_equities(player, status):
                return {"figures": cube_figures(best.equities)}
            case advice.TopPlays(player, options):
                return {"options": [_ranked(rank, each, player, status) for rank, each in enumerate(options, 1)]}
            case advice.OtherPlay(player, way_there) if order := status.coaching.order:
                arrows = drawing.correction_arrows(way_there, player)
                return {"arrows": arrows, "seen": drawing.before(drawing.checkers(order.result, player.other), arrows)}
            case advice.Mistake(player, Option(play)):
                better = _("Better: {choice}.", choice=phrasing_for(status).play(play, player))
                return {"options": [_option(play, player, better)]}
        return {}

    def _lesson(self, status: Status) -> Json | None:
        study, news = status.coaching.study, self._lesson_news
        if news and news.stage is Stage.FINISHED and status.phase in (Phase.SETTING_UP, Phase.SEATING):
            return {"finished": wording.sentence(news, phrasing_for(status))}
        teacher = study and self._teacher_of(study)
        if not (study and teacher):
            return None
        task, names, stage = teacher.task, list(course()), _stage(status)
        told = news if news and news.stage is stage is Stage.RIGHT else teacher.news(stage)
        is_task, number = stage is Stage.TASK, names.index(study.lesson) + 1 if study.lesson in names else None
        is_own_mistake = task.exercise is not None and task.exercise.is_own_mistake
        return {
            "title": f"{number}. {task.text.title}" if number else task.text.title,
            "isLesson": study.lesson is not None,
            "hasDrills": number is not None and study.lesson,
            "following": names[number] if number and number < len(names) else None,
            "endsTheRules": study.lesson == LAST_RULES_LESSON,
            "teaching": task.text.teaching,
            "stage": stage,
            "text": stage is not Stage.SET_UP and wording.sentence(told, phrasing_for(status)),
            "wrong": is_task and bool(news and news.stage is Stage.WRONG),
            "hasCube": task.state.has_cube and (is_own_mistake or not task.state.dice or task.state.cube.value > 1),
            "learner": Side.DARK if task.state.doubled else Side.LIGHT,
            "marks": [{"side": Side.LIGHT, "point": point} for point in task.marks] if is_task else [],
        }

    def _teacher_of(self, study: Study) -> Teacher | None:
        """The store is read once for each task and language, since the page's state must be quick to make."""
        if self._teacher_for != (study, language.chosen()):
            self._teacher_for, self._teacher = (study, language.chosen()), None
            with suppress(InputError):
                self._teacher = self._coach.teacher(study)
        return self._teacher

    def _study(self, form: _Lesson) -> None:
        progress = self._coach.progress_store
        is_exercise = form.name.startswith("XGID") and find_exercise(form.name, progress) is not None
        self._host.post(Study(form.name) if is_exercise else lesson_study(form.name, progress))

    def _drill(self, form: _Lesson) -> None:
        if form.name not in course():
            raise InputError(f"There are no drills for {form.name!r:.40}. Choose one of: {', '.join(course())}.")
        self._host.post(guidance.drill_study(form.name, self._coach.progress_store, time.time()))

    def _skip(self, form: Value) -> None:
        teacher = self._coach.teacher(self._study_in_hand())
        teacher.skip()
        self._host.post(teacher.following() or events.NewMatch(self._status.next_terms))

    def _stop(self, form: Value) -> None:
        self._study_in_hand()
        self._host.post(events.NewMatch(self._status.next_terms))

    def _study_in_hand(self) -> Study:
        if study := self._status.coaching.study:
            return study
        raise InputError(_("The table has moved on. Look again."))


def _stage(status: Status) -> Stage:
    if status.match.closed:
        return Stage.SET_UP
    return Stage.RIGHT if status.coaching.solved else Stage.TASK


def _reads_equities(player: Side, status: Status) -> bool:
    return not status.coaching.study and status.terms.level(status.game.seat(player)) is not Level.BEGINNER


def _ranked(rank: int, option: Option, player: Side, status: Status) -> Json:
    phrasing = phrasing_for(status)
    play = f"{rank}. {capital(replace(phrasing, spoken=True).play(option.play, player))}"
    text = _("{play}: wins {chance}.", play=play, chance=percent(option.wins))
    why = explanation(option, player, phrasing) if option.reasons else None
    return _option(option.play, player, text) | {"why": why}


def _option(play: Play, player: Side, text: str) -> Json:
    board = {"checkers": drawing.checkers(play.result, player.other), "arrows": drawing.play_arrows(play, player)}
    return board | {"player": player, "text": text}
