"""The camera's picture with what is recognised drawn on it. It has its own networks, so verdicts never wait for it."""

import base64
import threading
import time
from functools import cached_property

import cv2
import numpy as np

from pi_companion import wording
from pi_companion.arrays import Picture
from pi_companion.hardware.cameras import CameraError
from pi_companion.language import _
from pi_companion.notices import BoardFound
from pi_companion.records.tagged import Json
from pi_companion.rules import Position
from pi_companion.vision.camera_advice import advise
from pi_companion.vision.opening import calibrate
from pi_companion.vision.pictures import to_jpeg
from pi_companion.vision.sketch import sketch
from pi_companion.vision.survey import Surveyor
from pi_companion.web.part import Host

FRESH_SECONDS = 0.7
MAX_WIDTH_PIXELS = 1280


class Viewfinder:
    def __init__(self, host: Host) -> None:
        self.picture: Picture | None = None
        self._host, self._lock = host, threading.Lock()
        self._latest: tuple[float, Json] = float("-inf"), {}

    def view(self, board: Position) -> Json:
        """However many pages ask, one picture is read at a time, and they share it."""
        with self._lock:
            if time.monotonic() - self._latest[0] > FRESH_SECONDS:
                view = self._look(board)
                self._latest = time.monotonic(), view
            return self._latest[1]

    @cached_property
    def _surveyor(self) -> Surveyor:
        return Surveyor()

    def _look(self, board: Position) -> Json:
        try:
            self.picture = picture = self._host.photograph().result()
        except CameraError as error:
            return {"ready": False, "message": _(str(error)), "advice": []}
        hint, size = self._host.hint, picture.shape[1::-1]
        corners = np.array(hint.corners) * size if hint.corners else None
        found = calibrate(self._surveyor, picture, hint.layout, corners, (board,))
        survey, wrong = found.survey, [each.place for each in found.problem.misplaced] if found.problem else []
        drawn = sketch(picture, survey, survey.expected.round().astype(int), wrong) if survey else picture
        scale = min(1, MAX_WIDTH_PIXELS / drawn.shape[1])
        content = to_jpeg(cv2.resize(drawn, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        return {
            "picture": f"data:image/jpeg;base64,{base64.b64encode(content).decode()}",
            "corners": (survey.geometry.corners / size).round(4).tolist() if survey else None,
            "ready": found.problem is None,
            "message": wording.sentence(found.problem or BoardFound(found.orientation, ())),
            "advice": [_(each.value) for each in advise(picture, survey)] if survey else [],
        }
