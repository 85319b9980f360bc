"""Reads the pictures of one game, and learns from those that the referee accepts."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array, Picture
from pi_companion.layout import BAR_PLACE, FULL_ROW
from pi_companion.orientation import Orientation
from pi_companion.reading import Difference, Reading, Side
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
SAME_COUNT_CHECKERS = 0.5
LIKELY_NATS = 1.0
MAX_MISMATCHED_PLACES = 2
"""With more, the picture is taken not to show the position that the players entered."""
MAX_UNDO_TURNS = 10
"""References kept for undo, at about a megabyte each. Further back, the opening picture serves."""
NO_PLACES = np.zeros(BAR_PLACE + 1, bool)


class _Memory(Value):
    reference: Reference
    tracker: Tracker
    exemplars: Exemplars | None
    recorded: Array
    """The counts last accepted. The reference has older ones if the picture did not show these."""
    disputed: Array
    """The places where the picture contradicted those counts, until the players accept another position."""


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
        self._memories = [_Memory(reference, Tracker(opening.view), exemplars, reference.counts, NO_PLACES)]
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
        if change.is_half_turned(survey, memory.reference.counts, memory.recorded):
            view, tracker_aged = memory.tracker.half_turned(picture, view), True
            changed, _ = changed_blocks(before.flat, view.flat)
            survey = self._surveyor.examine(view, memory.exemplars)
        wide_cover = partial(self._surveyor.finder.cover, picture, view.flattener)
        doubts, hidden = change.weigh(survey, memory.reference, changed, wide_cover)
        self.latest = Impression(survey, hidden, tracker_aged)
        places = {point: self.orientation.place(point) for point in range(1, BAR + 1)}
        return Reading(
            {point: doubts[place].tolist() for point, place in places.items()},
            frozenset(point for point, place in places.items() if hidden[place]),
            frozenset(point for point, place in places.items() if memory.disputed[place]),
        )

    def differences(self, board: Position) -> tuple[Difference, ...]:
        """Where the picture last read plainly does not show this position, which has light on roll."""
        if self.latest is None:
            return ()
        counts, survey = self.orientation.counts(board), self.latest.survey
        differs, seen = self._differing(self.latest, counts), evidence.likeliest(evidence.doubts(survey))
        return tuple(
            Difference(side, point, int(seen[place, column]), int(counts[place, column]))
            for column, (side, places) in enumerate(zip(Side, self.orientation.places(), strict=True))
            for point, place in reversed(list(enumerate(places, start=1)))
            if differs[place] and seen[place, column] != counts[place, column]
        )

    def accept(self, board: Position, *, stated: bool = False) -> tuple[Difference, ...]:
        """The picture last read shows this position, which has light on roll. With none, the old reference stays.

        A position that the players `stated` is not learned where the picture contradicts it, and those differences
        are returned. If they hold to it through the next acceptance, they are told once more, and it is learned.
        """
        memory, counts, look = self._memories[-1], self.orientation.counts(board), self.latest
        differences = self.differences(board) if stated or memory.disputed.any() else ()
        if look:
            differs = self._differing(look, counts) if differences else NO_PLACES
            disputed = differs & ~memory.disputed if stated else NO_PLACES
            memory = self._learned(memory, look, counts, disputed) or replace(memory, disputed=differs)
        self.latest = None
        self._memories.append(replace(memory, recorded=counts))
        if len(self._memories) > MAX_UNDO_TURNS + 1:
            self._memories[-MAX_UNDO_TURNS - 1] = self._memories[0]
        return differences

    def revert(self) -> None:
        self.latest = None
        if len(self._memories) > 1:
            self._memories.pop()

    def _differing(self, look: Impression, counts: Array) -> Array:
        """The places in view that hold other counts, but for a misreading that has been overruled."""
        survey, reference = look.survey, self._memories[-1].reference
        looks_the_same = np.abs(survey.expected - reference.survey.expected) < SAME_COUNT_CHECKERS
        overruled = (looks_the_same & (reference.counts == counts)).all(axis=1)
        nats = np.where(look.hidden | overruled, 0, evidence.against(evidence.with_any_piles(survey), counts))
        # A checker that is plainly missing lies somewhere else, though it may show less plainly there.
        return np.asarray(nats > LIKELY_NATS) if nats.max() > evidence.MAX_DOUBT_NATS else NO_PLACES

    @staticmethod
    def _learned(memory: _Memory, look: Impression, counts: Array, disputed: Array) -> _Memory | None:
        """None if the picture is too far from these counts, or shows too little of them, to learn from."""
        survey, hidden = look.survey, look.hidden
        mismatched = (np.abs(survey.expected - counts).max(axis=1) > MISMATCH_CHECKERS) & ~hidden
        mismatched &= ~evidence.full_rows(survey)
        if mismatched.sum() > MAX_MISMATCHED_PLACES or hidden.sum() > MAX_MISMATCHED_PLACES:
            return None
        unknown = hidden | disputed
        missed = (survey.expected.sum(axis=1) < np.minimum(counts.sum(axis=1), FULL_ROW) - 0.6) & ~unknown
        wary_turns = WARY_TURNS if missed[:BAR_PLACE].any() else max(0, memory.reference.wary_turns - 1)
        return _Memory(
            Reference(survey, np.where(unknown[:, None], UNKNOWN, counts), wary_turns),
            Tracker(survey.view) if look.tracker_aged else memory.tracker,
            survey.exemplars(survey.labels(counts * ~(mismatched | unknown)[:, None])) or memory.exemplars,
            counts,
            disputed,
        )
