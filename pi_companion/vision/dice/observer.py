"""Reads the dice of one view after another, looking again only where the picture has changed."""

from functools import cached_property

import cv2
import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.dice import FACES, DieObservation
from pi_companion.pictures import PREVIEW_SIDE_PIXELS, shrunk
from pi_companion.vision.board.geometry import Geometry
from pi_companion.vision.dice.reader import MIN_GAP_SIDES, DiceReader, Region, SeenDie

CHANGED_LEVELS = 12
MARGIN_CELLS = 0.4
MAX_REGIONS = 10
MAX_CHANGED_SHARE = 0.4


class DiceObserver:
    def __init__(self) -> None:
        self._before: Picture | None = None
        self._dice: list[SeenDie] = []

    @cached_property
    def _reader(self) -> DiceReader:
        return DiceReader()

    def read(self, picture: Picture, geometry: Geometry) -> tuple[DieObservation, ...]:
        regions = self._changes(picture, geometry)
        dice = [
            die
            for die in self._dice
            if not any(x <= die.x <= right and y <= die.y <= foot for x, y, right, foot in regions)
        ]
        for region in regions:
            for die in self._reader.read(picture, geometry, region):
                dice = [*(other for other in dice if die.distance(other) > MIN_GAP_SIDES), die]
        self._dice = dice
        return tuple(_sight(die, geometry) for die in dice)

    def _changes(self, picture: Picture, geometry: Geometry) -> list[Region]:
        before, now = self._before, shrunk(picture, PREVIEW_SIDE_PIXELS)
        self._before, whole = now, [(0.0, 0.0, float(picture.shape[1]), float(picture.shape[0]))]
        if before is None or before.shape != now.shape:
            return whole
        zoom = picture.shape[1] / now.shape[1]
        reach = 2 * round(MARGIN_CELLS * geometry.pixels_a_cell / zoom) + 1
        difference = cv2.blur(cv2.absdiff(now, before), (3, 3))
        changed = cv2.bitwise_not(cv2.inRange(difference, np.zeros(3), np.full(3, float(CHANGED_LEVELS))))
        boxes = cv2.connectedComponentsWithStats(cv2.dilate(changed, np.ones((reach, reach), np.uint8)))[2][1:, :4]
        if len(boxes) > MAX_REGIONS or boxes[:, 2:].prod(axis=1).sum() > MAX_CHANGED_SHARE * changed.size:
            return whole
        return [(x, y, x + width, y + height) for x, y, width, height in (boxes * zoom).tolist()]


def _sight(die: SeenDie, geometry: Geometry) -> DieObservation:
    x, y = geometry.to_board(np.array([die.x, die.y])).tolist()
    return DieObservation(x, y, die.chances if die.legible else (1 / len(FACES),) * len(FACES), die.clear, die.on_board)
