"""Makes an Observation of each picture of one table. It learns from pictures alone, and never hears a verdict."""

from collections.abc import Sequence
from functools import cached_property
from math import dist

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.cube import SeenCube
from pi_companion.board.observation import Die, Observation, Touch
from pi_companion.vision.board.geometry import Geometry
from pi_companion.vision.changes import ChangeFinder, Changes
from pi_companion.vision.checkers.detections import Detections, Scanner
from pi_companion.vision.checkers.reader import CheckerReader
from pi_companion.vision.cube.reader import SURE_CHANCE, CubeReader
from pi_companion.vision.dice.lying import LyingDice
from pi_companion.vision.motion_trigger import Outline

MIN_CUBE_CHANCE = 0.5
MAX_LOOKS_WITHOUT_CUBE = 12


class Observer:
    """Observes one table. One thread at a time may use it."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner, self._last_id = scanner, 0
        self._checkers: CheckerReader | None = None
        self._changes, self._dice = ChangeFinder(), LyingDice()
        self._cube: SeenCube | None = None
        self._cube_read_at = 0

    @property
    def geometry(self) -> Geometry | None:
        """Where the board was last seen, or None if it is not known."""
        return self._checkers.latest.geometry if self._checkers else None

    @property
    def wants_another_look(self) -> bool:
        """Whether the next picture may settle something that this one left unclear."""
        return self._dice.has_new_unclear_die

    def learn_board(self, detections: Detections | None) -> None:
        """Go on from a picture in which the board was found, or with None forget the board."""
        self._checkers = CheckerReader(self._scanner, detections) if detections else None
        self._changes, self._cube = ChangeFinder(), None

    def observe(
        self, picture: Picture, seconds: float, moving: Sequence[Outline] = (), *, dice: bool = True, cube: bool = True
    ) -> Observation | None:
        """None if the board is not to be seen. What lies within the `moving` outlines counts as hidden."""
        reader = self._checkers
        if reader is None:
            return None
        earlier = reader.checker_spots
        checkers = reader.read(picture, moving)
        if checkers is None:
            return None
        self._last_id += 1
        if not dice:
            return Observation(self._last_id, seconds, checkers)
        changes = self._changes.find(picture, reader.latest.geometry, reader.covers)
        before = self._dice.lying
        lying = self._dice.read(picture, reader.latest, np.concatenate([earlier, reader.checker_spots]), changes)
        is_explained = lying != before or bool((checkers.touch == Touch.TOUCHED).any()) or not changes.boxes
        if cube and self._cube_may_have_moved(changes, is_explained, is_clear=not checkers.hidden.any()):
            self._cube, self._cube_read_at = self._cube_reader.read(picture, reader.latest.geometry), self._last_id
        lying = tuple(die for die in lying if not _is_cube(die, self._cube))
        return Observation(self._last_id, seconds, checkers, lying, self._cube)

    @cached_property
    def _cube_reader(self) -> CubeReader:
        return CubeReader()

    def _cube_may_have_moved(self, changes: Changes, is_explained: bool, *, is_clear: bool) -> bool:
        """Looking for the cube costs as much as reading the checkers, and it seldom moves."""
        cube = self._cube
        if cube is None:
            return is_clear
        is_stale = self._last_id - self._cube_read_at >= MAX_LOOKS_WITHOUT_CUBE
        return (
            cube.chance < SURE_CHANCE
            or changes.may_include(cube.x, cube.y)
            or (is_clear and (is_stale or not is_explained))
        )


def _is_cube(die: Die, cube: SeenCube | None) -> bool:
    return cube is not None and cube.chance >= MIN_CUBE_CHANCE and dist((die.x, die.y), (cube.x, cube.y)) < cube.size
