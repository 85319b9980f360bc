"""Watches a table at which nobody says when to look: it finds the board, and observes each change."""

from collections.abc import Callable
from math import inf

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.board.observation import Observation
from pi_companion.value import Value
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.changes import NEAR_CELLS
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.motion_trigger import Motion, Outline
from pi_companion.vision.observer import Observer

FINGERS_CELLS = 0.5
"""How far fingers that rest at a player's edge reach over the board."""
SEARCH_SECONDS = 1.5
"""Between two searches for the board, which are slow."""
PATIENT_SEARCHES = 4
"""For this long, a picture with a hand in it is not good enough to learn the board from."""
LOST_LOOKS = 5
"""After so many in a row with no board in them, it is sought afresh."""


class View(Value):
    """One look. It has no observation if the board was not to be seen."""

    picture: Picture
    moving: tuple[Outline, ...]
    observation: Observation | None


class Watcher:
    """Is shown each preview of one camera. One thread at a time may use it."""

    def __init__(self, scanner: Scanner, observer: Observer, hint: BoardHint) -> None:
        self._scanner, self._observer, self._hint, self._motion = scanner, observer, hint, Motion()
        self._lost_looks, self._searches, self._searched_at = 0, 0, -inf

    def watch(self, preview: Picture, capture: Callable[[], Picture], seconds: float) -> View | None:
        """None unless a look was due."""
        moving = self._motion.look_due(preview, seconds)
        if moving is None:
            return None
        is_searching = self._observer.geometry is None or self._lost_looks >= LOST_LOOKS
        if is_searching and seconds < self._searched_at + SEARCH_SECONDS:
            return None
        picture = capture()
        if is_searching:
            self._search(picture, seconds)
        observation = self._observer.observe(picture, seconds, moving)
        self._lost_looks = 0 if observation else self._lost_looks + 1
        if observation and (geometry := self._observer.geometry):
            board, near = (_outline(geometry, margin, picture) for margin in ((0, -FINGERS_CELLS), (NEAR_CELLS[0], 0)))
            self._motion.watch_only(board, near)
        else:
            self._motion.watch_only(None, None)
        if self._observer.wants_another_look:
            self._motion.want_look()
        return View(picture, moving, observation)

    def _search(self, picture: Picture, seconds: float) -> None:
        hint, self._searched_at = self._hint, seconds
        self._searches += 1
        found = calibrate(self._scanner, picture, hint.layout, hint.corners_in(picture), trusting=True)
        is_covered = found.problem is not None and found.problem.covered
        if found.detections and (not is_covered or self._searches > PATIENT_SEARCHES):
            self._observer.learn_board(found.detections)
            self._searches = 0


def _outline(geometry: Geometry, margin: tuple[float, float], picture: Picture) -> Outline:
    corners = geometry.to_picture(UNIT_CORNERS * (geometry.half_size + margin)) / picture.shape[1::-1]
    return tuple((x, y) for x, y in corners.tolist())
