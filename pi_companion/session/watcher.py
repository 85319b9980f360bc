"""Looks at the table each time that it comes to rest, for a referee that nobody tells when to look."""

from collections.abc import Sequence
from math import inf

import cv2
import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array
from pi_companion.board.hint import BoardHint
from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.messages import events, notices
from pi_companion.rules import Position
from pi_companion.session.observer import Observer, VisionResult
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.dice.observer import DiceObserver
from pi_companion.vision.motion import MotionDetector

PREVIEW_SECONDS = 0.08
IDLE_PREVIEW_SECONDS = 0.24
IDLE_AFTER_SECONDS = 3.0
"""With nothing moving for this long, fewer previews will do. No hand comes and goes between two of them."""
NEAR_CELLS = (4.5, 0.8)
"""How far beside the board dice may land. The players sit along the other two edges, and never keep still."""
SEARCH_SECONDS = 3.0
"""A board that seems wrongly set up, and is left so for this long, is worth the slow search for a better fit."""
LOST_VIEWS = 3
"""After so many in a row with no board in them, the players are told."""


class Watcher:
    """`wakes` is for the referee's thread, and the rest for the one that has the observer."""

    def __init__(self, camera: Camera, observer: Observer) -> None:
        self._camera, self._observer, self._motion = camera, observer, MotionDetector()
        self._dice = DiceObserver()
        self._woke, self._stirred, self._search_at, self._lost = -inf, -inf, inf, 0
        self._task: object = None
        self._preview_shape = (0, 0)

    def wakes(self, seconds: float) -> bool:
        """Whether it is time to call `watch` again."""
        is_idle = seconds > self._stirred + IDLE_AFTER_SECONDS
        if due := seconds >= self._woke + (IDLE_PREVIEW_SECONDS if is_idle else PREVIEW_SECONDS):
            self._woke = seconds
        return due

    def watch(
        self, seconds: float, hint: BoardHint, boards: Sequence[Position], errand: int | None
    ) -> VisionResult | None:
        """Looks for one of `boards` or, with none, at the game. A new errand gets a look though nothing has moved."""
        if self._task != (task := (hint, boards, errand)):
            self._task = task
            self._motion.forget()
        try:
            preview = self._camera.preview()
        except CameraError as error:
            return VisionResult(notice=notices.CameraTrouble(str(error)))
        self._preview_shape = preview.shape[:2]
        is_due = self._motion.is_due(preview, seconds)
        if not self._motion.is_still:
            self._stirred = seconds
        if is_due:
            self._search_at = seconds + SEARCH_SECONDS
            return self._observer.set_up(hint, boards, trusting=True) if boards else self.view()
        if boards and seconds >= self._search_at and self._motion.is_still:
            self._search_at = inf
            return self._observer.set_up(hint, boards)
        return None

    def view(self, *, last: bool = False) -> VisionResult:
        sighting, geometry = self._observer.look(remember=True), self._observer.geometry
        assert isinstance(sighting.event, events.Seen)
        reading, picture = sighting.event.reading, sighting.picture
        if reading is None or picture is None or geometry is None:
            self._lost += 1
            self._motion.board = self._motion.near = None
            lost = notices.SetUpProblem(board_found=False) if self._lost == LOST_VIEWS else None
            return VisionResult(notice=sighting.notice or lost)
        self._lost, zoom = 0, self._preview_shape[1] / picture.shape[1]
        if zoom:
            self._motion.board = self._mask(geometry, zoom, (0, 0))
            self._motion.near = self._mask(geometry, zoom, NEAR_CELLS)
        return replace(sighting, event=events.Watched(reading, self._dice.read(picture, geometry), last))

    def _mask(self, geometry: Geometry, zoom: float, margin: tuple[float, float]) -> Array:
        outline = geometry.to_picture(UNIT_CORNERS * (geometry.half_size + margin)) * zoom
        return cv2.fillConvexPoly(np.zeros(self._preview_shape, np.uint8), outline.astype(np.int32), (255,))
