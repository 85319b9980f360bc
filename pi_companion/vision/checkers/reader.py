"""Reads the checkers in one picture after another, each place against the last picture in which it was in view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import cv2
import msgspec
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE
from pi_companion.board.observation import Checkers, Touch
from pi_companion.vision.board.alignment import BoardAligner
from pi_companion.vision.board.geometry import Flattener, View
from pi_companion.vision.checkers.change import compare, is_half_turned, shows_the_same
from pi_companion.vision.checkers.detections import Detections, Scanner
from pi_companion.vision.checkers.detector import DetectorOutput, detect, detect_again
from pi_companion.vision.checkers.pixels import HANDLED_RANGE_NATS, changed_blocks
from pi_companion.vision.checkers.sides import Exemplars
from pi_companion.vision.motion import Outline
from pi_companion.vision.networks import STRIDE

PLACES = BAR_PLACE + 1
FRESH_DETECTIONS_LOOKS = 25
"""The detector sees the whole board this often, so that a checker that it missed gets another chance."""
SURE_SIDE_CHANCE = 0.98


class CheckerReader:
    """Follows one board through its pictures."""

    def __init__(self, scanner: Scanner, first: Detections) -> None:
        """`first` shows where the board is, and which side is which."""
        self._scanner, self._aligner, self._exemplars = scanner, BoardAligner(first.view), _exemplars(first)
        self.latest = first
        self.covers: list[Array] = []
        """The outlines of what hides the table in the latest picture, in cells."""
        self._last_in_view = [first] * PLACES
        self._clear: Checkers | None = None
        """What the latest picture showed, if it hid nothing."""
        self._looks_since_fresh, self._is_first = 0, True

    @property
    def checker_spots(self) -> Array:
        """Where checkers lay when each place was last in view."""
        return np.concatenate([each.faces[each.solid] for each in self._references()])

    def read(self, picture: Picture, moving: Sequence[Outline]) -> Checkers | None:
        """None if the board is not to be seen."""
        followed = self._aligner.follow(picture, self._scanner.finder, self.latest.flattener)
        if followed is None:
            return None
        view, has_aged = followed
        self.covers = [view.flattener.geometry.to_board(np.array(each) * picture.shape[1::-1]) for each in moving]
        busy, previous = _blocks_within(self.covers, view.flattener), self.latest
        changed, stirred = changed_blocks(previous.flat, view.flat)
        found = self._detect(view, stirred)
        if self._clear and not has_aged and shows_the_same(previous, found, stirred | busy):
            self.latest = replace(previous, view=view, found=replace(previous.found, maps=found.maps))
            self._last_in_view = [self.latest] * PLACES
            untouched, unhandled = np.full(PLACES, Touch.UNTOUCHED), np.full(PLACES, HANDLED_RANGE_NATS[0])
            return msgspec.structs.replace(self._clear, touch=untouched, handled=unhandled)

        self.latest = self._scanner.examine(view, self._exemplars, found, previous.ornaments)
        if is_half_turned(self.latest, *(each.expected for each in self._references())):
            view, has_aged = self._aligner.half_turned(picture, view), True
            self.latest, changed = (
                self._scanner.examine(view, self._exemplars, None, previous.ornaments),
                changed_blocks(previous.flat, view.flat)[0],
            )
        checkers = self._compared(picture, previous, changed, busy)
        if self._is_first:
            # Nothing is known of what changed before the board was found.
            self._is_first = False
            checkers = msgspec.structs.replace(checkers, touch=np.full(PLACES, Touch.UNCLEAR), handled=np.zeros(PLACES))
        self._clear = None if checkers.hidden.any() else checkers
        if checkers.hidden.any() and not moving:
            # Each picture that is kept to compare with costs time, which a table that is watched cannot spare.
            checkers.touch[(checkers.touch == Touch.SAME_CHECKERS) & ~checkers.full] = Touch.SHADED
        passed_over = checkers.hidden | (checkers.touch == Touch.SHADED)
        self._last_in_view = [
            old if is_kept else self.latest for old, is_kept in zip(self._last_in_view, passed_over, strict=True)
        ]
        if self._clear:
            self._exemplars = _exemplars(self.latest) or self._exemplars
            self._aligner = BoardAligner(view) if has_aged else self._aligner
        else:
            # An ornament can pass for a cover, so the detector's word counts only while checkers are hidden.
            self.covers += _outlines_of(self.latest.cover, view.flattener)
        return checkers

    def _references(self) -> list[Detections]:
        return list({id(each): each for each in self._last_in_view}.values())

    def _detect(self, view: View, stirred: Array) -> DetectorOutput:
        self._looks_since_fresh += 1
        if self._looks_since_fresh < FRESH_DETECTIONS_LOOKS:
            return detect_again(self._scanner.detector, view.flat, self.latest.found, stirred)
        self._looks_since_fresh = 0
        return detect(self._scanner.detector, view.flat)

    def _compared(self, picture: Picture, previous: Detections, changed: Array, busy: Array) -> Checkers:
        now, columns = self.latest, list[Array]()
        wide_cover = cache(partial(self._scanner.finder.cover, picture, now.flattener))
        for before in self._references():
            since = changed if before is previous else changed_blocks(before.flat, now.flat)[0]
            *compared, _ = msgspec.structs.astuple(compare(now, before, since, busy, wide_cover))
            places = np.array([each is before for each in self._last_in_view])
            columns = columns or compared
            for column, values in zip(columns, compared, strict=True):
                column[places] = values[places]
        costs, counts, hidden, full, touch, handled = columns
        return Checkers(costs, counts, hidden, full, touch, handled)


def _exemplars(detections: Detections) -> Exemplars | None:
    """Checkers whose side is beyond doubt, and is that of the others on their point."""
    sure = np.abs(detections.light - 0.5) > SURE_SIDE_CHANCE - 0.5
    labels = detections.labels(np.round(detections.expected))
    return detections.exemplars(labels * (sure & (np.sign(detections.light - 0.5) == labels)))


def _blocks_within(outlines: list[Array], flattener: Flattener) -> Array:
    """The blocks of the flat picture that lie within outlines in board coordinates."""
    mask = np.zeros(np.array(flattener.size[::-1]) // STRIDE, np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [((flattener.to_flat(outline) + 0.5) // STRIDE).astype(np.int32)], (1,))
    return mask.view(bool)


def _outlines_of(blocks: Array, flattener: Flattener) -> list[Array]:
    contours, _ = cv2.findContours(blocks.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [flattener.to_board((contour[:, 0] + 0.5) * STRIDE - 0.5) for contour in contours]
