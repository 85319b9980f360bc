"""Makes an Observation of each picture of one table. It learns from pictures alone, and never hears a verdict."""

from collections.abc import Callable, Sequence
from copy import copy
from enum import Enum, auto
from functools import cached_property, partial
from math import dist

import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array, Picture
from pi_companion.board.cube import MIN_CUBE_CHANCE, SURE_CUBE_CHANCE, SeenCube
from pi_companion.board.observation import Die, Observation, Touch
from pi_companion.vision.changes import ChangeFinder, Changes
from pi_companion.vision.checkers.borne_off import BorneOffCounter, may_leave_a_pile
from pi_companion.vision.checkers.detections import Detections, Scanner
from pi_companion.vision.checkers.reader import CheckerReader
from pi_companion.vision.cube.reader import CubeReader
from pi_companion.vision.dice.lying import LyingDice
from pi_companion.vision.motion import Outline

MAX_LOOKS_WITHOUT_CUBE = 12
MAX_HIDDEN_BY_FINGERS = 4
"""A hand that rests on the edge may hide so many places for a whole game, and the cube is still looked for."""


class Reads(Enum):
    """What a look reads."""

    CHECKERS = auto()
    DICE = auto()
    """The checkers and the dice."""
    EVERYTHING = auto()
    ONLY_DICE = auto()
    """The picture is given for a roll alone, so the next one's checkers are compared with the one before it."""


class Observer:
    """Observes one table. One thread at a time may use it."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner, self._last_id = scanner, 0
        self._checkers: CheckerReader | None = None
        self._changes, self._dice = ChangeFinder(), LyingDice()
        self._borne_off = BorneOffCounter(scanner.detector)
        self._unread: Callable[[], Changes] | None = None
        """Reads the dice of the last picture, if that was left undone."""
        self._cube: SeenCube | None = None
        self._cube_read_at = 0

    @property
    def detections(self) -> Detections | None:
        """Those of the last picture that showed the board, or None if it has not been found."""
        return self._checkers.latest if self._checkers else None

    @property
    def has_new_unclear_die(self) -> bool:
        return self._dice.has_new_unclear_die

    def learn_board(self, detections: Detections) -> None:
        """Go on from a picture in which the board was found."""
        self._checkers = CheckerReader(self._scanner, detections)
        self._changes, self._unread, self._cube = ChangeFinder(), None, None

    def observe(
        self, picture: Picture, seconds: float, moving: Sequence[Outline] = (), *, reads: Reads = Reads.CHECKERS
    ) -> Observation | None:
        """None if the board is not to be seen. What lies within the `moving` outlines counts as hidden."""
        reader = copy(self._checkers) if reads is Reads.ONLY_DICE else self._checkers
        if reader is None:
            return None
        earlier_spots = reader.checker_spots
        checkers = reader.read(picture, moving)
        if checkers is None:
            return None
        self._last_id += 1
        # Hands-free play has many more looks, and later pictures settle its piles.
        if reads in (Reads.CHECKERS, Reads.DICE) and may_leave_a_pile(checkers):
            checkers = replace(checkers, beside=self._borne_off.count(picture, reader.latest))
        spots = np.concatenate([earlier_spots, reader.checker_spots])
        read_dice = partial(self._read_dice, picture, reader.latest, spots, reader.covers)
        if reads is Reads.CHECKERS:
            self._unread = read_dice
            return Observation(self._last_id, seconds, checkers)

        earlier_dice = None
        if self._unread:
            self._unread()
            self._unread, earlier_dice = None, self._dice.lying
        before, changes = self._dice.lying, read_dice()
        is_explained = self._dice.lying != before or (checkers.touch == Touch.TOUCHED).any() or not changes.boxes
        is_clear = checkers.hidden.sum() <= MAX_HIDDEN_BY_FINGERS
        if reads is Reads.EVERYTHING and self._cube_may_have_moved(changes, is_explained, is_clear=is_clear):
            self._cube, self._cube_read_at = self._cube_reader.read(picture, reader.latest.geometry), self._last_id
        cube = self._cube if reads is Reads.EVERYTHING else None
        dice = tuple(die for die in self._dice.lying if not _is_cube(die, self._cube))
        return Observation(self._last_id, seconds, checkers, dice, cube, earlier_dice)

    def _read_dice(
        self, picture: Picture, detections: Detections, checker_spots: Array, covers: list[Array]
    ) -> Changes:
        changes = self._changes.find(picture, detections.geometry, covers)
        self._dice.read(picture, detections, checker_spots, changes)
        return changes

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
            cube.chance < SURE_CUBE_CHANCE
            or changes.may_include(cube.x, cube.y)
            or (is_clear and (is_stale or not is_explained))
        )


def _is_cube(die: Die, cube: SeenCube | None) -> bool:
    return cube is not None and cube.chance >= MIN_CUBE_CHANCE and dist((die.x, die.y), (cube.x, cube.y)) < cube.size
