"""Any position, read from a photograph or the table's camera: its IDs, a hint, or a teacher's lesson made of it."""

import tempfile
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from starlette.routing import Route

from pi_companion import language
from pi_companion.arrays import Picture
from pi_companion.coach.features import lacks_checkers
from pi_companion.coach.hint_report import hint_fields
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.photo_position import Corner, position_in
from pi_companion.coach.pupils.guidance import knows_notation
from pi_companion.coach.pupils.lessons import Lesson, Text
from pi_companion.coach.table import TableCoach
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError
from pi_companion.language import _
from pi_companion.language.coach import engine_name
from pi_companion.language.phrasing import IN_WORDS, WRITTEN
from pi_companion.match.terms import Manner
from pi_companion.messages.advice import CubeChoice
from pi_companion.rules import Position
from pi_companion.rules.scoring import MAX_CUBE, MAX_LENGTH, Cube
from pi_companion.rules.sides import Side
from pi_companion.value import Json, Value
from pi_companion.vision.photo import Status
from pi_companion.vision.picture_files import load_picture
from pi_companion.web import drawing
from pi_companion.web.part import Host, Part, posted

MAX_PHOTO_BYTES = 30 * 2**20
"""For a photograph of 20 MB in Base64."""
TOP_PLAYS = 5

Die = Annotated[int, Meta(ge=1, le=6)]
Points = Annotated[int, Meta(ge=0, le=MAX_LENGTH)]
Counts = Annotated[tuple[Annotated[int, Meta(ge=0, le=15)], ...], Meta(min_length=26, max_length=26)]


class _Photo(Value):
    name: Annotated[str, Meta(max_length=255)]
    content: bytes
    """In Base64."""


class _Checkers(Value):
    light: Counts
    dark: Counts

    def position(self, on_roll: Side) -> Position:
        try:
            position = Position(self.light, self.dark)
        except ValueError as error:
            raise InputError(str(error)) from None
        if position.shared_points:
            raise InputError(_("Light and dark cannot share a point. Move one of them."))
        return position if on_roll is Side.LIGHT else position.turned


class _Situation(Value):
    """A position as the page describes it. The score is light's and then dark's."""

    checkers: _Checkers
    on_roll: Side
    dice: tuple[Die, Die] | None = None
    cube: Annotated[int, Meta(ge=1, le=MAX_CUBE)] = 1
    cube_owner: Side | None = None
    length: Points = 0
    score: tuple[Points, Points] = (0, 0)
    crawford: bool = False

    def state(self, *, doubled: bool = False) -> MatchState:
        position = self.checkers.position(self.on_roll)
        if position.points_lost or position.turned.points_lost:
            raise InputError(_("One side has no checkers left, so that game is over."))
        if self.length and max(self.score) >= self.length:
            raise InputError(_("Both scores must be below the length of the match."))
        owner = {None: None, self.on_roll: 0, self.on_roll.other: 1}[self.cube_owner]
        light, dark = self.score if self.length else (0, 0)
        score = (light, dark) if self.on_roll is Side.LIGHT else (dark, light)
        is_crawford = self.crawford and self.length > 0 and max(score) == self.length - 1
        return MatchState(position, self.dice, Cube(self.cube, owner), doubled, score, self.length, is_crawford)


class _NewLesson(Value):
    """`answer` is the board after the play, or a cube action."""

    situation: _Situation
    answer: _Checkers | CubeChoice
    title: Annotated[str, Meta(min_length=1, max_length=60)]
    sentence: Annotated[str, Meta(max_length=1000)]
    pupil: str


class PositionPart(Part):
    """The routes that read a position, give advice on it, and make a lesson of it."""

    name = "coach_position"
    script = "coach/position.js"

    def __init__(self, host: Host, coach: TableCoach) -> None:
        self._host, self._coach = host, coach
        self._lessons_made = 0

    def routes(self) -> list[Route]:
        return [
            posted("/coach/position/photo", _Photo, lambda form: self._read(_picture(form)), max_bytes=MAX_PHOTO_BYTES),
            posted("/coach/position/camera", Value, lambda form: self._read(None)),
            posted("/coach/position/hint", _Situation, self._hint),
            posted("/coach/position/lesson", _NewLesson, self._make_lesson),
        ]

    def state(self) -> Json:
        return {"revision": self._lessons_made}

    def _read(self, picture: Picture | None) -> Json:
        """The checkers, for each corner that light's home board may be in. With no picture, the camera takes one."""
        viewfinder = self._host.viewfinder
        try:
            job = viewfinder.read_table(self._host.board_hint) if picture is None else viewfinder.read_photo(picture)
            reading, dice = job.result()
        except CameraError as error:
            raise InputError(_(str(error))) from None
        if reading.status is Status.NO_BOARD:
            raise InputError(_("No board was found. Take the picture from above, with the whole board in view."))
        positions = {corner: position_in(reading.counts, corner.orientation(Side.LIGHT)) for corner in Corner}
        return {
            "sure": reading.status is Status.OK,
            "checkers": {corner: drawing.checkers(position) for corner, position in positions.items()},
            "dice": dice,
        }

    def _hint(self, form: _Situation) -> Json:
        status, progress = self._host.status, self._coach.progress_store
        if status.match.in_play and status.terms.manner is Manner.STRICT:
            raise InputError(_("There is no coaching in a strict match."))
        state = form.state()
        phrasing = IN_WORDS if knows_notation(progress, progress.chosen()) is False else WRITTEN
        hint = self._coach.engines.using(lambda evaluator: hint_fields(evaluator, state, TOP_PLAYS, phrasing))
        for each in hint["plays"]:
            play = state.position.play(each["play"])
            each |= {"text": phrasing.play(play, form.on_roll), "arrows": drawing.play_arrows(play, form.on_roll)}
        return hint | {
            "xgid": state.xgid,
            "gnuId": state.gnu_id,
            "engine": engine_name(hint["engine"]),
            "notation": phrasing.notation,
            "lacksCheckers": lacks_checkers(state.position),
        }

    def _make_lesson(self, form: _NewLesson) -> None:
        progress = self._coach.progress_store
        pupil = progress.existing(form.pupil)
        state = form.situation.state(doubled=form.answer in (CubeChoice.TAKE, CubeChoice.PASS))
        text = Text(form.title, teaching=form.sentence)
        answer = _answer(state, form)
        try:
            lesson = Lesson(version=1, position=state.xgid, answer=answer, **{language.chosen(): text})  # type: ignore[arg-type]
        except ValueError as error:
            raise InputError(str(error)) from None
        progress.give_lesson(progress.add_own_lesson(lesson), pupil)
        self._lessons_made += 1


def _answer(state: MatchState, form: _NewLesson) -> str:
    if isinstance(form.answer, CubeChoice):
        if not state.may_double:
            raise InputError(_("The player on roll may not double here. Choose a roll."))
        return form.answer
    result = form.answer.position(form.situation.on_roll.other)
    plays = state.position.allowed_plays(state.dice) if state.dice else []
    if play := next((each for each in plays if each.result == result and each.moves), None):
        return str(play)
    raise InputError(_("That is not a legal play of this roll. Check the dice, and play the answer again."))


def _picture(form: _Photo) -> Picture:
    with tempfile.NamedTemporaryFile() as upload:
        upload.write(form.content)
        upload.flush()
        try:
            return load_picture(Path(upload.name))
        except InputError as error:
            raise InputError(str(error).replace(upload.name, form.name)) from None
