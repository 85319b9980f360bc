"""The Coach tab's pupils: who is learning, their lessons and progress, and what they should do next."""

import time
from collections.abc import Callable
from typing import Annotated, TypeVar

from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.coach.match_state import MatchState
from pi_companion.coach.pupils import guidance
from pi_companion.coach.pupils.lessons import Lesson, course, rules_lessons
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.reports import pupil_fields
from pi_companion.coach.pupils.schema import GUEST
from pi_companion.coach.pupils.tasks import drill_exercises, find_lesson, own_name
from pi_companion.language import _
from pi_companion.rules.moves import HOME
from pi_companion.rules.sides import Side
from pi_companion.value import Json, Value
from pi_companion.web import drawing
from pi_companion.web.part import Part, posted

WAY_ROUND = ((24, 20), (20, 16), (16, 13), (13, 12), (12, 9), (9, 5), (5, 2))
"""The arrows that show the first lesson's reader which way to move."""

T = TypeVar("T")


class _Pupil(Value):
    pupil: str


class _Naming(Value):
    pupil: str
    name: str


class _Match(Value):
    pupil: str
    match: str


class _OwnLesson(Value):
    number: Annotated[int, Meta(ge=1, le=10**12)]


class _Giving(_OwnLesson):
    pupil: str


class PupilsPart(Part):
    """The routes that show and change what the coach knows of each pupil."""

    name = "coach_pupils"
    script = "coach/pupils.js"

    def __init__(self, progress: ProgressStore) -> None:
        self._progress = progress
        self._revision = 0

    def routes(self) -> list[Route]:
        progress = self._progress
        return [
            Route("/coach/pupil", self._overview),
            Route("/coach/lessons/{name}.toml", self._lesson_file),
            Route("/coach/lessons/{name}", self._lesson),
            self._edit("/coach/pupils/choose", _Pupil, lambda form: progress.choose(form.pupil)),
            self._edit("/coach/pupils/rename", _Naming, lambda form: progress.rename(form.pupil, form.name)),
            self._edit("/coach/pupils/merge", _Naming, lambda form: progress.merge(form.pupil, form.name)),
            self._edit("/coach/pupils/delete", _Pupil, lambda form: progress.delete(form.pupil)),
            self._edit(
                "/coach/pupils/remove-match", _Match, lambda form: progress.remove_result(form.pupil, form.match)
            ),
            self._edit("/coach/own/give", _Giving, self._give),
            self._edit("/coach/own/delete", _OwnLesson, lambda form: progress.delete_own_lesson(form.number)),
        ]

    def state(self) -> Json:
        """Every phone loads the pupil again when the revision changes."""
        return {"revision": self._revision}

    def _edit(self, path: str, form: type[T], change: Callable[[T], None]) -> Route:
        def act(given: T) -> None:
            change(given)
            self._revision += 1

        return posted(path, form, act)

    def _give(self, form: _Giving) -> None:
        self._progress.give_lesson(form.number, self._progress.existing(form.pupil))

    def _overview(self, request: Request) -> Response:
        progress, now = self._progress, time.time()
        pupil = progress.chosen()
        done, tried, given = progress.lessons_done(pupil), progress.exercises(pupil), progress.own_lessons(pupil)
        suggestion = guidance.suggestion(progress, pupil, now)
        due = guidance.due_exercises(tried, now)
        lessons = [
            {
                "name": name,
                "title": lesson.text.title,
                "done": name in done,
                "isRule": name in rules_lessons(),
                "drillsDone": sum(each.streak > 0 for each in drill_exercises(name, tried)),
                "drills": len(drill_exercises(name, tried)),
            }
            for name, lesson in course().items()
        ]
        own_lessons = [
            {
                "number": number,
                "name": own_name(number),
                "title": lesson.text.title,
                "done": own_name(number) in done,
                "given": number in given,
            }
            for number, lesson in progress.own_lessons().items()
        ]
        study = suggestion.study
        return JSONResponse(
            {
                "pupil": pupil,
                "isGuest": pupil == GUEST,
                "pupils": [
                    [each, _("Guest") if each == GUEST else each] for each in dict.fromkeys([*progress.pupils(), pupil])
                ],
                "next": {
                    "title": suggestion.title,
                    "why": suggestion.why,
                    "lesson": study and study.lesson,
                    "position": study and study.start,
                },
                "lessons": lessons,
                "ownLessons": own_lessons,
                "due": [each.position for each in due],
                "matches": pupil_fields(progress, pupil)["matches"],
                "knowsNotation": bool(guidance.knows_notation(progress, pupil)),
            }
        )

    def _lesson(self, request: Request) -> Response:
        lesson = self._asked_for(request)
        state = MatchState.from_id(lesson.position)
        board: Json = {"checkers": drawing.checkers(state.position), "dice": state.dice}
        shows_the_way = lesson is next(iter(course().values()))
        if shows_the_way:
            board["dice"] = None
            board["arrows"] = [{"side": Side.LIGHT, "start": start, "end": end} for start, end in WAY_ROUND]
            board["marks"] = [{"side": Side.LIGHT, "point": point} for point in range(1, HOME + 1)]
        teaching = lesson.text.teaching.split("\n\n")
        return JSONResponse(
            {"title": lesson.text.title, "teaching": teaching, "board": board, "showsTheWay": shows_the_way}
        )

    def _lesson_file(self, request: Request) -> Response:
        headers = {"Content-Disposition": 'attachment; filename="lesson.toml"'}
        return Response(self._asked_for(request).as_toml(), media_type="text/plain", headers=headers)

    def _asked_for(self, request: Request) -> Lesson:
        if lesson := find_lesson(request.path_params["name"], self._progress):
            return lesson
        raise HTTPException(404)
