"""“This was wrong”: saves a report of the latest verdict, and shows the players all that it holds."""

import threading
from collections.abc import Callable

import cv2
import numpy as np
from msgspec import to_builtins
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.messages import announcements as say
from pi_companion.messages.notices import SetUpProblem
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.pictures import from_jpeg, to_jpeg
from pi_companion.rules.moves import CHECKERS
from pi_companion.storage.reports import Counts, Report, load_report, report_file, report_numbers, save_report
from pi_companion.value import Json, Value
from pi_companion.vision.board.geometry import UNIT_CORNERS, homography
from pi_companion.web.part import Part, jpeg, posted

FLAT_SIZE = (780, 560)
DISPUTABLE = (say.LegalPlay, say.IllegalPlay, say.Question, say.Unchanged, say.Obstructed, SetUpProblem)


class _Number(Value):
    number: int


class _Label(Value):
    number: int
    counts: Counts


class FaultReports(Part):
    """The reports in the home folder. They leave it only as a download to a paired phone."""

    name = "fault_report"
    script = "device/fault_report.js"

    def __init__(self, make_report: Callable[[], Report]) -> None:
        self._make_report = make_report
        self._lock = threading.Lock()
        self._saved = report_numbers()
        self._is_offered = False

    def routes(self) -> list[Route]:
        return [
            posted("/report", Value, self._save),
            posted("/report/label", _Label, self._label),
            posted("/report/delete", _Number, self._delete),
            Route("/report/{number:int}", self._describe),
            Route("/report/{number:int}/file", self._download),
            Route("/report/{number:int}/flat", self._flat_picture),
            Route("/report/{number:int}/picture/{name}", self._picture),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        self._is_offered |= any(isinstance(message, DISPUTABLE) for message in messages)

    def state(self) -> Json:
        return {"isOffered": self._is_offered, "saved": self._saved}

    def _save(self, _form: Value) -> int:
        with self._lock:
            number = max(report_numbers(), default=0) + 1
            save_report(self._make_report(), report_file(number))
            self._saved = report_numbers()
        return number

    def _label(self, form: _Label) -> None:
        points, bar = (*form.counts.top, *form.counts.bottom), form.counts.bar
        for sign, on_bar in zip((1, -1), bar, strict=True):
            if on_bar + sum(max(0, sign * count) for count in points) > CHECKERS:
                raise InputError(_("One side has more than 15 checkers. Count again."))
        with self._lock:
            if (report := self._load(form.number)).about.corners is None:
                raise InputError("No board was found in this report's picture, so it cannot be labelled.")
            save_report(report.labelled(form.counts), report_file(form.number))

    def _delete(self, form: _Number) -> None:
        with self._lock:
            if form.number in self._saved:
                report_file(form.number).unlink(missing_ok=True)
            self._saved = report_numbers()

    def _load(self, number: int) -> Report:
        if number not in self._saved:
            raise HTTPException(404)
        return load_report(report_file(number))

    def _describe(self, request: Request) -> Response:
        report = self._load(request.path_params["number"])
        pictures = sorted(name for name in report.files if name.endswith(".jpg"))
        return JSONResponse(to_builtins(report.about) | {"pictures": pictures})

    def _download(self, request: Request) -> Response:
        self._load(number := request.path_params["number"])
        return FileResponse(report_file(number), filename=report_file(number).name)

    def _picture(self, request: Request) -> Response:
        content = self._load(request.path_params["number"]).files.get(request.path_params["name"])
        if content is None:
            raise HTTPException(404)
        return jpeg(content)

    def _flat_picture(self, request: Request) -> Response:
        """The board seen from straight above, so that each count can stand beside its point."""
        report = self._load(request.path_params["number"])
        if report.about.corners is None:
            raise HTTPException(404)
        to_flat = homography(np.array(report.about.corners), (UNIT_CORNERS + 1) / 2 * FLAT_SIZE)
        return jpeg(to_jpeg(cv2.warpPerspective(from_jpeg(report.files[report.about.picture]), to_flat, FLAT_SIZE)))
