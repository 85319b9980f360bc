"""Does the camera work that the referee asks for. One thread at a time may use it."""

from dataclasses import dataclass

import numpy as np

from pi_companion import notices
from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.layout import Layout
from pi_companion.notices import Notice
from pi_companion.referee import events
from pi_companion.referee.events import Event
from pi_companion.rules import Position
from pi_companion.vision.opening import calibrate
from pi_companion.vision.reader import Reader
from pi_companion.vision.survey import Surveyor


@dataclass(frozen=True, slots=True)
class BoardHint:
    """What is known of the board in advance. Corners are shares of the picture's width and height."""

    layout: Layout | None = None
    corners: tuple[tuple[float, float], ...] | None = None


class Lookout:
    def __init__(self, camera: Camera) -> None:
        self._camera, self._surveyor = camera, Surveyor()
        self._reader: Reader | None = None

    def set_up(self, hint: BoardHint) -> list[Event | Notice]:
        try:
            picture = self._camera.capture()
        except CameraError as error:
            return [notices.CameraTrouble(str(error))]
        corners = np.array(hint.corners) * picture.shape[1::-1] if hint.corners else None
        found = calibrate(self._surveyor, picture, hint.layout, corners)
        if found.problem:
            return [found.problem]
        assert found.survey
        self._reader = Reader(self._surveyor, found.survey, found.orientation)
        outline = tuple((round(x, 1), round(y, 1)) for x, y in found.survey.geometry.corners.tolist())
        return [notices.BoardFound(found.orientation, outline), events.BoardSetUp()]

    def look(self) -> list[Event | Notice]:
        assert self._reader
        try:
            return [events.Seen(self._reader.read(self._camera.capture()))]
        except CameraError as error:
            self._reader.forget_picture()
            return [notices.CameraTrouble(str(error)), events.Seen(None)]

    def accept(self, board: Position, *, look_first: bool) -> list[Event | Notice]:
        assert self._reader
        if look_first:
            self.look()
        self._reader.accept(board)
        return []

    def revert(self) -> list[Event | Notice]:
        assert self._reader
        self._reader.revert()
        return []
