"""Does the camera work that the referee asks for. One thread at a time may use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pi_companion import notices
from pi_companion.arrays import Picture
from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.layout import Layout
from pi_companion.notices import Notice
from pi_companion.referee import events
from pi_companion.referee.events import Event
from pi_companion.rules import Position
from pi_companion.vision.advice import advise
from pi_companion.vision.opening import calibrate
from pi_companion.vision.pictures import from_jpeg, to_jpeg
from pi_companion.vision.reader import Reader
from pi_companion.vision.survey import Surveyor


@dataclass(frozen=True, slots=True)
class BoardHint:
    """What is known of the board in advance. Corners are shares of the picture's width and height."""

    layout: Layout | None = None
    corners: tuple[tuple[float, float], ...] | None = None


@dataclass(frozen=True, slots=True)
class Sighting:
    """What came of one job."""

    event: Event | None = None
    notice: Notice | None = None
    picture: Picture | None = None
    jpeg: bytes | None = None
    reader: Reader | None = None
    """From a set-up. It is used only if the referee still wants that set-up by the time that it hears of it."""
    advice: tuple[notices.CameraAdvice, ...] = ()


class Lookout:
    def __init__(self, camera: Camera, *, through_jpeg: bool = False) -> None:
        """`through_jpeg` reads each picture as a recording will hold it, so that a replay sees the same pixels."""
        self._camera, self._through_jpeg, self._surveyor = camera, through_jpeg, Surveyor()
        self._readers: list[Reader] = []

    def set_up(self, hint: BoardHint, boards: Sequence[Position]) -> Sighting:
        taken = self._capture()
        if taken.picture is None:
            return taken
        corners = np.array(hint.corners) * taken.picture.shape[1::-1] if hint.corners else None
        found = calibrate(self._surveyor, taken.picture, hint.layout, corners, boards)
        advised = advise(taken.picture, found.survey) if found.survey else []
        advice = tuple(notices.CameraAdvice(each.value) for each in advised)
        if found.problem:
            return Sighting(notice=found.problem, advice=advice)
        assert found.survey
        outline = tuple((round(x, 1), round(y, 1)) for x, y in found.survey.geometry.corners.tolist())
        return replace(
            taken,
            event=events.BoardSetUp(found.board),
            notice=notices.BoardFound(found.orientation, outline, found.survey.geometry.layout),
            reader=Reader(self._surveyor, found.survey, found.orientation, found.board),
            advice=advice,
        )

    def look(self) -> Sighting:
        taken = self._capture()
        reading = self._readers[-1].read(taken.picture) if self._readers else None
        return replace(taken, event=events.Seen(reading))

    def glance(self, event: Event) -> Sighting:
        """Look at the board that the players state by hand, to learn from it. A camera that fails is no obstacle."""
        return replace(self.look(), event=event, notice=None)

    def adopt(self, reader: Reader) -> None:
        self._readers = [*self._readers[-1:], reader]

    def accept(self, board: Position) -> None:
        for reader in self._readers[-1:]:
            reader.accept(board)

    def revert(self, *, set_up: bool) -> None:
        if set_up:
            self._readers = self._readers[:1]
        elif self._readers:
            self._readers[-1].revert()

    def _capture(self) -> Sighting:
        try:
            picture = self._camera.capture()
        except CameraError as error:
            return Sighting(notice=notices.CameraTrouble(str(error)))
        jpeg = to_jpeg(picture) if self._through_jpeg else None
        return Sighting(picture=from_jpeg(jpeg) if jpeg else picture, jpeg=jpeg)
