"""The camera's picture with what is recognised drawn on it. It is read on the page's threads."""

import base64
import threading
import time

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.layout import Layout
from pi_companion.hardware.cameras import CameraError
from pi_companion.language import _, wording
from pi_companion.messages.codec import Json
from pi_companion.messages.notices import BoardFound
from pi_companion.pictures import shrunk, size_of, to_jpeg
from pi_companion.rules import Position
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.camera_advice import advise
from pi_companion.vision.locating import choices
from pi_companion.vision.sketch import sketch
from pi_companion.web.part import Host

FRESH_SECONDS = 0.7
SHOWN_SIDE_PIXELS = 1280


class Viewfinder:
    def __init__(self, host: Host) -> None:
        self._picture: Picture | None = None
        self._host, self._lock = host, threading.Lock()
        self._latest: tuple[float, Json] = float("-inf"), {}

    @property
    def size(self) -> tuple[int, int] | None:
        """The size of the latest picture."""
        return None if self._picture is None else size_of(self._picture)

    def layout_at(self, corners: tuple[tuple[float, float], ...]) -> Layout | None:
        """The layout that is recognised at these corners of the latest picture."""
        with self._lock:
            if self._picture is None:
                return None
            pixels = np.multiply(corners, size_of(self._picture))
            found = self._host.scanner.finder.refine(self._picture, pixels, choices(None))
            return found.layout if found else None

    def view(self, board: Position) -> Json:
        """However many pages ask, one picture is read at a time, and they share it."""
        with self._lock:
            if time.monotonic() - self._latest[0] > FRESH_SECONDS:
                view = self._look(board)
                self._latest = time.monotonic(), view
            return self._latest[1]

    def _look(self, board: Position) -> Json:
        try:
            picture = self._host.photograph().result()
        except CameraError as error:
            return {"ready": False, "message": _(str(error)), "advice": []}
        hint = self._host.board_hint
        self._picture, size = picture, size_of(picture)
        corners = hint.corners_in(picture)
        found = calibrate(self._host.scanner, picture, hint.layout, corners, (board,))
        detections, wrong = found.detections, [each.place for each in found.problem.misplaced] if found.problem else []
        drawn = (
            sketch(picture, detections, detections.expected.round().astype(int), wrong, SHOWN_SIDE_PIXELS)
            if detections
            else picture
        )
        content = to_jpeg(shrunk(drawn, SHOWN_SIDE_PIXELS))
        return {
            "picture": f"data:image/jpeg;base64,{base64.b64encode(content).decode()}",
            "corners": (detections.geometry.corners / size).round(4).tolist() if detections else None,
            "ready": found.problem is None,
            "message": wording.sentence(found.problem or BoardFound(found.orientation, ())),
            "advice": [_(each.value) for each in advise(picture, detections, hint.layout)] if detections else [],
        }
