"""Does the camera work that the referee asks for. One thread at a time may use it."""

from collections import deque
from collections.abc import Sequence
from math import inf

import cv2
import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array, Picture
from pi_companion.board.hint import BoardHint
from pi_companion.board.reading import Reading
from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.language.set_up import BLACK_PICTURE
from pi_companion.messages import events, notices, requests
from pi_companion.messages.events import Event
from pi_companion.messages.notices import Notice
from pi_companion.pictures import from_jpeg, to_jpeg
from pi_companion.rules import Position
from pi_companion.tracking.costs import cost
from pi_companion.tracking.judge import ACCUSE_NATS
from pi_companion.value import Value
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.camera_advice import advise
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.dice.observer import DiceObserver
from pi_companion.vision.networks import white_level
from pi_companion.vision.reader import Impression, Reader

REMEMBERED_LOOKS = 6
SAME_BOARD_NATS = 0.3
BLACK_LEVEL = 16
NEAR_CELLS = (4.5, 0.8)
"""How far beside the board dice may land. The players sit along the other two edges, and never keep still."""
LOST_VIEWS = 3
"""After so many in a row with no board in them, the players are told."""


class VisionResult(Value):
    """What came of one job of the vision worker."""

    event: Event | None = None
    notice: Notice | None = None
    picture: Picture | None = None
    jpeg: bytes | None = None
    reader: Reader | None = None
    """From a set-up. It is used only if the referee still wants that set-up by the time that it hears of it."""
    advice: tuple[notices.CameraAdvice, ...] = ()
    blind: bool = False
    """The camera gave no picture."""


class Observer:
    """Takes pictures, and turns them into events for the referee."""

    def __init__(self, camera: Camera, scanner: Scanner, *, through_jpeg: bool = False) -> None:
        """`through_jpeg` reads each picture as a recording will hold it, so that a replay sees the same pixels."""
        self._camera, self._through_jpeg, self._scanner = camera, through_jpeg, scanner
        self._readers: list[Reader | None] = [None]
        self._recent: deque[tuple[Reading, Impression]] = deque(maxlen=REMEMBERED_LOOKS)
        self._dice, self._lost_views = DiceObserver(), 0

    @property
    def knows_board(self) -> bool:
        return self._readers[-1] is not None

    @property
    def geometry(self) -> Geometry | None:
        """Where the last look found the board."""
        latest = reader.latest if (reader := self._readers[-1]) else None
        return latest.detections.geometry if latest else None

    def set_up(self, hint: BoardHint, boards: Sequence[Position], *, trusting: bool = False) -> VisionResult:
        taken = self._capture()
        if taken.picture is None:
            return taken
        if _is_black(taken.picture):
            return VisionResult(notice=notices.SetUpProblem(board_found=False, black=True))
        corners = hint.corners_in(taken.picture)
        found = calibrate(self._scanner, taken.picture, hint.layout, corners, boards, trusting=trusting)
        advised = advise(taken.picture, found.detections, hint.layout) if found.detections else []
        advice = tuple(notices.CameraAdvice(each.value) for each in advised)
        if found.problem:
            return VisionResult(notice=found.problem, advice=advice)
        assert found.detections
        outline = tuple((round(x, 1), round(y, 1)) for x, y in found.detections.geometry.corners.tolist())
        return replace(
            taken,
            event=events.BoardSetUp(found.board),
            notice=notices.BoardFound(found.orientation, outline, found.detections.geometry.layout),
            reader=Reader(self._scanner, found.detections, found.orientation, found.board),
            advice=advice,
        )

    def catch_up(self, hint: BoardHint, board: Position) -> VisionResult:
        """Learn the board in the middle of a game that began without the camera."""
        found = self.set_up(hint, (board,))
        return (
            VisionResult(notice=found.notice, reader=found.reader) if found.reader else VisionResult(blind=found.blind)
        )

    def look(self, *, remember: bool = False) -> VisionResult:
        """A watched turn is accepted some looks after the one that showed it, so those must be remembered."""
        taken = self._capture()
        picture = taken.picture
        if picture is not None and _is_black(picture):
            taken, picture = replace(taken, notice=notices.CameraTrouble(BLACK_PICTURE)), None
        reading = reader.read(picture) if (reader := self._readers[-1]) else None
        if not remember:
            self._recent.clear()
        elif reader and reading and reader.latest:
            self._recent.appendleft((reading, reader.latest))
        return replace(taken, event=events.Seen(reading))

    def watch(self, *, last: bool = False) -> VisionResult:
        """Reads the checkers and the dice of a hands-free game."""
        result = self.look(remember=True)
        assert isinstance(result.event, events.Seen)
        reading, picture, geometry = result.event.reading, result.picture, self.geometry
        if reading is None or picture is None or geometry is None:
            self._lost_views += 1
            lost = notices.SetUpProblem(board_found=False) if self._lost_views == LOST_VIEWS else None
            return VisionResult(notice=result.notice or lost)
        self._lost_views = 0
        return replace(result, event=events.Watched(reading, self._dice.read(picture, geometry), last))

    def motion_masks(self, result: VisionResult, preview: Picture) -> tuple[Array | None, Array | None]:
        """Where the playing surface lies in a preview, and all where dice may land."""
        if result.picture is None or (geometry := self.geometry) is None:
            return None, None
        zoom = preview.shape[1] / result.picture.shape[1]

        def mask(margin: tuple[float, float]) -> Array:
            outline = geometry.to_picture(UNIT_CORNERS * (geometry.half_size + margin)) * zoom
            return cv2.fillConvexPoly(np.zeros(preview.shape[:2], np.uint8), outline.astype(np.int32), (255,))

        return mask((0, 0)), mask(NEAR_CELLS)

    def hear(self, request: requests.VisionNews) -> VisionResult | None:
        """Keeps the reference picture in step with the record."""
        match request:
            case requests.Accepted(board, stated):
                return self.accept(board, stated=stated)
            case requests.Compare(recorded, presumed):
                return self.compare(recorded, presumed)
            case requests.Reverted(set_up):
                self.revert(set_up=set_up)
            case requests.Unseen():
                self.adopt(None)
        return None

    def look_before(self, event: Event) -> VisionResult:
        """Look at the board that the players state by hand, to learn from it. A camera that fails is no obstacle."""
        return replace(self.look(), event=event, notice=None)

    def adopt(self, reader: Reader | None) -> None:
        self._readers = [*self._readers[-1:], reader]
        self._recent.clear()

    def accept(self, board: Position, *, stated: bool) -> VisionResult | None:
        if (reader := self._readers[-1]) is None:
            return None
        if self._recent:
            reader.latest = self._showing(board)
        differences = reader.accept(board, stated=stated)
        return VisionResult(notice=notices.BoardDiffers(differences)) if differences else None

    def compare(self, recorded: Position, presumed: Position) -> VisionResult | None:
        """How the board differs from the recorded one. Nothing needs saying if it is the presumed one."""
        if (reader := self._readers[-1]) is None:
            return None
        self.look()
        differences = reader.differences(recorded) if reader.differences(presumed) else ()
        reader.latest = None
        return VisionResult(notice=notices.BoardDiffers(differences)) if differences else None

    def revert(self, *, set_up: bool) -> None:
        if set_up:
            self._readers = self._readers[:1]
        elif reader := self._readers[-1]:
            reader.revert()

    def _showing(self, board: Position) -> Impression | None:
        """The newest look that shows a board about as well as any does."""
        looks = [(cost(reading, board), look) for reading, look in self._recent if not reading.hidden]
        most_nats = min(ACCUSE_NATS, *(nats + SAME_BOARD_NATS for nats, _ in looks), inf)
        return next((look for nats, look in looks if nats <= most_nats), None)

    def _capture(self) -> VisionResult:
        try:
            picture = self._camera.capture()
        except CameraError as error:
            return VisionResult(notice=notices.CameraTrouble(str(error)), blind=True)
        jpeg = to_jpeg(picture) if self._through_jpeg else None
        return VisionResult(picture=from_jpeg(jpeg) if jpeg else picture, jpeg=jpeg)


def _is_black(picture: Picture) -> bool:
    return white_level(picture[::16, ::16]) < BLACK_LEVEL
