"""Keeps the list of the dice that lie on the table, reading again only where the picture has changed."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array, Picture
from pi_companion.board.observation import SAME_SPOT_CELLS, Die
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.changes import MARGIN_CELLS, Changes, is_in
from pi_companion.vision.checkers.detections import Detections
from pi_companion.vision.dice.reader import DiceReader, Region
from pi_companion.vision.dice.seen import Doubt, SeenDie

MAX_READINGS = 4
"""An unclear die is read in this many pictures, although nothing has changed."""
LOOKS_ON_BOARD_ONLY = 12
"""For this long after a roll on the board, what changes beside it is not read. It is clocks, cups and fingers."""
ON_CHECKER_DIAMETERS = 0.45
NO_FACE = (1 / 6,) * 6


class LyingDice:
    """The dice of one table."""

    def __init__(self) -> None:
        self._readings: dict[Die, int] = {}
        """Each die, with the number of times that it has been read."""
        self._new: set[Die] = set()
        self._looks_since_roll = LOOKS_ON_BOARD_ONLY

    @property
    def lying(self) -> tuple[Die, ...]:
        return tuple(self._readings)

    @property
    def has_new_unclear_die(self) -> bool:
        """Whether a die that has just been found on the board is unclear, or lacks its fellow."""
        on_board = [die for die in self._readings if die.on_board]
        return any(die in self._new and not die.hidden and (not die.clear or len(on_board) == 1) for die in on_board)

    @cached_property
    def _reader(self) -> DiceReader:
        return DiceReader()

    def read(self, picture: Picture, detections: Detections, checkers: Array, changes: Changes) -> None:
        """`checkers` are the spots where checkers lie or lately lay. A die may hide the one that it is on."""
        geometry, before = detections.geometry, self._readings
        boxes = self._worth_reading(changes, geometry)
        dice = {
            replace(die, hidden=changes.covers(die.x, die.y)): count
            for die, count in before.items()
            if changes.covers(die.x, die.y) or not any(is_in(box, die.x, die.y) for box in boxes)
        }
        for box in boxes:
            for seen in self._reader.read(picture, geometry, _region(box, geometry)):
                die = _on_table(seen, detections, checkers)
                if is_in(box, die.x, die.y) and (die.clear or not changes.covers(die.x, die.y)):
                    counts = (count for old, count in before.items() if old.distance(die) < SAME_SPOT_CELLS)
                    dice = {old: count for old, count in dice.items() if old.distance(die) >= SAME_SPOT_CELLS}
                    dice[die] = max(counts, default=0) + 1
        self._new = {die for die, count in dice.items() if count == 1 and die not in before}
        is_roll = sum(die.clear and die.on_board and die not in before for die in dice) > 1
        self._readings, self._looks_since_roll = dice, 0 if is_roll else self._looks_since_roll + 1

    def _worth_reading(self, changes: Changes, geometry: Geometry) -> list[Array]:
        boxes, half = list(changes.boxes), geometry.half_size
        if self._looks_since_roll < LOOKS_ON_BOARD_ONLY:
            boxes = [box for box in boxes if (box[0] < half).all() and (box[1] > -half).all()]
        for die, count in self._readings.items():
            is_due = die.hidden or (not die.clear and count < MAX_READINGS) or changes.may_include(die.x, die.y)
            if is_due and not changes.covers(die.x, die.y) and not any(is_in(box, die.x, die.y) for box in boxes):
                boxes.append(np.array([die.x, die.y]) + np.array([[-MARGIN_CELLS], [MARGIN_CELLS]]))
        return boxes


def _region(box: Array, geometry: Geometry) -> Region:
    corners = geometry.to_picture(box.mean(axis=0) + UNIT_CORNERS * (box[1] - box[0]) / 2)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, top, right, bottom


def _on_table(seen: SeenDie, detections: Detections, checkers: Array) -> Die:
    spot = detections.geometry.to_board(np.array([seen.x, seen.y]))
    nearest = np.linalg.norm(checkers - spot, axis=1).min(initial=np.inf)
    cocked = seen.doubt is Doubt.COCKED or bool(nearest < ON_CHECKER_DIAMETERS * detections.diameter)
    x, y = spot.tolist()
    return Die(x, y, seen.chances if seen.legible else NO_FACE, seen.clear, seen.on_board, cocked)
