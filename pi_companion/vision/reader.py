"""Reads the pictures of one game, and learns from those that the referee accepts."""

from functools import partial

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.layout import BAR_PLACE, FULL_ROW
from pi_companion.orientation import Orientation
from pi_companion.reading import Reading
from pi_companion.rules import BAR, Position
from pi_companion.value import Value
from pi_companion.vision import change, evidence
from pi_companion.vision.change import UNKNOWN, Reference
from pi_companion.vision.detector import detect_again
from pi_companion.vision.pixels import changed_blocks
from pi_companion.vision.sides import Exemplars
from pi_companion.vision.survey import Survey, Surveyor
from pi_companion.vision.tracking import Tracker

WARY_TURNS = 10
MISMATCH_CHECKERS = 0.9
MAX_MISMATCHED_PLACES = 2
"""With more, the picture is taken not to show the position that the players entered."""
MAX_UNDO_TURNS = 10
"""References kept for undo, at about a megabyte each. Further back, the opening picture serves."""


class _Memory(Value):
    reference: Reference
    tracker: Tracker
    exemplars: Exemplars | None


class Impression(Value):
    """What one picture showed, kept until it is accepted."""

    survey: Survey
    hidden: Array
    tracker_aged: bool


class Reader:
    def __init__(self, surveyor: Surveyor, opening: Survey, orientation: Orientation, board: Position) -> None:
        """`opening` is a survey of `board`, which has light on roll."""
        self._surveyor, self.orientation = surveyor, orientation
        reference = Reference(opening, orientation.counts(board))
        exemplars = opening.exemplars(opening.labels(reference.counts))
        self._memories = [_Memory(reference, Tracker(opening.view), exemplars)]
        self.latest: Impression | None = None
        """What `accept` learns from. An earlier look since the last acceptance may be put back."""

    def read(self, picture: Picture | None) -> Reading | None:
        """None if there is no picture, or the board is not to be seen in it."""
        memory, self.latest = self._memories[-1], None
        if picture is None or (followed := memory.tracker.follow(picture, self._surveyor.finder)) is None:
            return None
        view, tracker_aged = followed
        before = memory.reference.survey
        changed, stirred = changed_blocks(before.flat, view.flat)
        found = None
        # A detector that has missed a checker gets another chance at it in each picture.
        if view.flattener is before.flattener and not memory.reference.wary_turns:
            found = detect_again(self._surveyor.detector, view.flat, before.found, stirred)
        survey = self._surveyor.examine(view, memory.exemplars, found)
        wide_cover = partial(self._surveyor.finder.cover, picture, view.flattener)
        doubts, hidden = change.weigh(survey, memory.reference, changed, wide_cover)
        self.latest = Impression(survey, hidden, tracker_aged)
        places = {point: self.orientation.place(point) for point in range(1, BAR + 1)}
        return Reading(
            {point: doubts[place].tolist() for point, place in places.items()},
            frozenset(point for point, place in places.items() if hidden[place]),
        )

    def accept(self, board: Position) -> None:
        """The picture last read shows this position, which has light on roll. With none, the old reference stays."""
        memory = self._memories[-1]
        if self.latest:
            memory = self._learned(memory, self.latest, self.orientation.counts(board))
        self.latest = None
        self._memories.append(memory)
        if len(self._memories) > MAX_UNDO_TURNS + 1:
            self._memories[-MAX_UNDO_TURNS - 1] = self._memories[0]

    def revert(self) -> None:
        self.latest = None
        if len(self._memories) > 1:
            self._memories.pop()

    @staticmethod
    def _learned(memory: _Memory, look: Impression, counts: Array) -> _Memory:
        survey, hidden = look.survey, look.hidden
        mismatched = (np.abs(survey.expected - counts).max(axis=1) > MISMATCH_CHECKERS) & ~hidden
        mismatched &= ~evidence.full_rows(survey)
        if mismatched.sum() > MAX_MISMATCHED_PLACES or hidden.sum() > MAX_MISMATCHED_PLACES:
            return memory
        missed = (survey.expected.sum(axis=1) < np.minimum(counts.sum(axis=1), FULL_ROW) - 0.6) & ~hidden
        wary_turns = WARY_TURNS if missed[:BAR_PLACE].any() else max(0, memory.reference.wary_turns - 1)
        return _Memory(
            Reference(survey, np.where(hidden[:, None], UNKNOWN, counts), wary_turns),
            Tracker(survey.view) if look.tracker_aged else memory.tracker,
            survey.exemplars(survey.labels(counts * ~(mismatched | hidden)[:, None])) or memory.exemplars,
        )
