"""Shows a person who is aiming the camera what is recognised in its picture."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from math import inf

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.board.layout import Layout
from pi_companion.messages.notices import BoardFound, SetUpProblem
from pi_companion.pictures import shrunk, size_of, to_jpeg
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice
from pi_companion.value import Value
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.camera_advice import Advice, advise
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.dice.photo import dice_in_photo
from pi_companion.vision.dice.reader import DiceReader
from pi_companion.vision.dice.seen import roll_of
from pi_companion.vision.locating import choices
from pi_companion.vision.photo import PhotoReading, read_photo
from pi_companion.vision.sketch import sketch

FRESH_SECONDS = 0.7
SHOWN_SIDE_PIXELS = 1280


class MarkedPicture(Value):
    """The camera's picture with what is recognised drawn on it."""

    jpeg: bytes
    verdict: BoardFound | SetUpProblem
    corners: list[list[float]] | None = None
    """As shares of the picture's width and height."""
    advice: tuple[Advice, ...] = ()


class Viewfinder:
    """Reads pictures on a thread of its own, so that aiming holds up no verdict. Any thread may use it."""

    def __init__(self, capture: Callable[[], Picture], scanner: Scanner) -> None:
        self._capture, self._scanner = capture, scanner
        self._thread = ThreadPoolExecutor(1, "viewfinder")
        self._picture: Picture | None = None
        self._marked: MarkedPicture | None = None
        self._marked_at = -inf

    @property
    def size(self) -> tuple[int, int] | None:
        """The size of the latest picture."""
        return None if self._picture is None else size_of(self._picture)

    def marked_picture(self, hint: BoardHint, board: Position) -> "Future[MarkedPicture]":
        """However many ask, one picture is read at a time, and they share it."""
        return self._thread.submit(self._fresh, hint, board)

    def layout_at(self, corners: Sequence[tuple[float, float]]) -> "Future[Layout | None]":
        """The layout that is recognised at these corners of the latest picture."""
        return self._thread.submit(self._recognise, corners)

    def read_photo(self, photo: Picture) -> "Future[tuple[PhotoReading, Dice | None]]":
        """The checkers and the roll in any photograph."""
        return self._thread.submit(self._read, photo, BoardHint())

    def read_table(self, hint: BoardHint) -> "Future[tuple[PhotoReading, Dice | None]]":
        """The checkers and the roll under the camera now, whatever the game expects."""
        return self._thread.submit(lambda: self._read(self._capture(), hint))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _read(self, picture: Picture, hint: BoardHint) -> tuple[PhotoReading, Dice | None]:
        reading = read_photo(self._scanner, picture, hint.layout, hint.corners_in(picture))
        if reading.detections is None:
            return reading, None
        return reading, roll_of(dice_in_photo(DiceReader(), picture, reading.detections))

    def _recognise(self, corners: Sequence[tuple[float, float]]) -> Layout | None:
        if self._picture is None:
            return None
        found = self._scanner.finder.refine(self._picture, np.multiply(corners, size_of(self._picture)), choices(None))
        return found.layout if found else None

    def _fresh(self, hint: BoardHint, board: Position) -> MarkedPicture:
        if self._marked is None or time.monotonic() > self._marked_at + FRESH_SECONDS:
            self._picture = self._capture()
            self._marked = self._mark(self._picture, hint, board)
            self._marked_at = time.monotonic()
        return self._marked

    def _mark(self, picture: Picture, hint: BoardHint, board: Position) -> MarkedPicture:
        found = calibrate(self._scanner, picture, hint.layout, hint.corners_in(picture), (board,))
        verdict = found.problem or BoardFound(found.orientation, ())
        if (detections := found.detections) is None:
            return MarkedPicture(to_jpeg(shrunk(picture, SHOWN_SIDE_PIXELS)), verdict)
        wrong = [each.place for each in found.problem.misplaced] if found.problem else []
        drawn = sketch(picture, detections, detections.expected.round().astype(int), wrong, SHOWN_SIDE_PIXELS)
        corners = (detections.geometry.corners / size_of(picture)).round(4).tolist()
        advice = tuple(advise(picture, detections, hint.layout))
        return MarkedPicture(to_jpeg(shrunk(drawn, SHOWN_SIDE_PIXELS)), verdict, corners, advice)
