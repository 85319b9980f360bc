"""Watches a table at which nobody says when to look: it finds the board, and observes each change."""

from collections.abc import Sequence
from math import inf

from pi_companion.arrays import Picture
from pi_companion.board.cube import CubePlace
from pi_companion.board.hint import BoardHint
from pi_companion.board.observation import Observation
from pi_companion.rules.position import OPENINGS
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.changes import NEAR_CELLS
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.motion import MotionDetector, Outline
from pi_companion.vision.observer import Observer, Reads

FINGERS_CELLS = 0.5
"""How far fingers that rest at a player's edge reach over the board."""
SEARCH_SECONDS = 1.5
"""Between two searches for the board, which are slow."""
PATIENT_SEARCHES = 4
"""For this long, a picture with a hand in it is not good enough to learn the board from."""
UNCLEAR_DIE_SECONDS = 0.3
CUBE_SECONDS = 1.0
"""A cube that has moved is looked at again after this long, to see that it stays."""
LOST_LOOKS = 5
"""After so many in a row with no board in them, it is sought afresh."""


class Watcher:
    """Is shown each preview of one camera, and then the picture if a look is due. One thread at a time may use it."""

    def __init__(self, scanner: Scanner, observer: Observer) -> None:
        self._scanner, self._observer = scanner, observer
        self.motion = MotionDetector()
        self._lost_looks, self._searches, self._searched_at = 0, 0, -inf
        self._cube_place: tuple[CubePlace, int] | None = None
        self._cube_look_at = -inf

    def look(self, picture: Picture, seconds: float, moving: Sequence[Outline], hint: BoardHint) -> Observation | None:
        """None if the board is not to be seen."""
        if self._observer.detections is None or self._lost_looks >= LOST_LOOKS:
            self._search(picture, seconds, hint)
        observation = self._observer.observe(picture, seconds, moving, reads=Reads.EVERYTHING)
        self._lost_looks = 0 if observation else self._lost_looks + 1
        detections = self._observer.detections
        if observation is None or detections is None:
            self.motion.watch_only(None, None)
            return None
        margins = (0, -FINGERS_CELLS), (NEAR_CELLS[0], 0)
        self.motion.watch_only(*(_outline(detections.geometry, margin, picture) for margin in margins))
        if self._observer.has_new_unclear_die:
            self.motion.want_look(seconds + UNCLEAR_DIE_SECONDS)
        cube = observation.cube
        if cube and (cube.place, cube.end) != self._cube_place:
            self._cube_place, self._cube_look_at = (cube.place, cube.end), seconds + CUBE_SECONDS
        if seconds < self._cube_look_at:
            self.motion.want_look(self._cube_look_at)
        return observation

    def _search(self, picture: Picture, seconds: float, hint: BoardHint) -> None:
        if seconds < self._searched_at + SEARCH_SECONDS:
            self.motion.want_look(self._searched_at + SEARCH_SECONDS)
            return
        self._searched_at, self._searches = seconds, self._searches + 1
        found = calibrate(self._scanner, picture, hint.layout, hint.corners_in(picture), OPENINGS, trusting=True)
        is_covered = found.problem is not None and found.problem.covered
        if found.detections and (not is_covered or self._searches > PATIENT_SEARCHES):
            self._observer.learn_board(found.detections)
            self._searches = 0
        elif found.detections:
            self.motion.want_look(seconds + SEARCH_SECONDS)


def _outline(geometry: Geometry, margin: tuple[float, float], picture: Picture) -> Outline:
    corners = geometry.to_picture(UNIT_CORNERS * (geometry.half_size + margin)) / picture.shape[1::-1]
    return tuple((x, y) for x, y in corners.tolist())
