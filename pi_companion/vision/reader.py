"""Reads the pictures of one game, and learns from those that the referee accepts."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE, FULL_ROW
from pi_companion.board.orientation import Orientation
from pi_companion.board.reading import Difference, Reading
from pi_companion.rules import BAR, Position
from pi_companion.rules.sides import Side
from pi_companion.value import Value
from pi_companion.vision.board.alignment import BoardAligner
from pi_companion.vision.checkers import change, evidence
from pi_companion.vision.checkers.change import UNKNOWN, Reference
from pi_companion.vision.checkers.detections import Detections, Scanner
from pi_companion.vision.checkers.detector import detect_again
from pi_companion.vision.checkers.pixels import changed_blocks
from pi_companion.vision.checkers.sides import Exemplars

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
    aligner: BoardAligner
    exemplars: Exemplars | None
    recorded: Array
    """The counts last accepted. The reference has older ones if the picture did not show these."""
    disputed: Array
    """The places where the picture contradicted those counts, until the players accept another position."""


class Impression(Value):
    """What one picture showed, kept until it is accepted."""

    detections: Detections
    hidden: Array
    aligner_aged: bool


class Reader:
    def __init__(self, scanner: Scanner, opening: Detections, orientation: Orientation, board: Position) -> None:
        """`opening` is a survey of `board`, which has light on roll."""
        self._scanner, self.orientation = scanner, orientation
        reference = Reference(opening, orientation.counts(board))
        exemplars = opening.exemplars(opening.labels(reference.counts))
        self._memories = [_Memory(reference, BoardAligner(opening.view), exemplars, reference.counts, NO_PLACES)]
        self.latest: Impression | None = None
        """What `accept` learns from. An earlier look since the last acceptance may be put back."""

    def read(self, picture: Picture | None) -> Reading | None:
        """None if there is no picture, or the board is not to be seen in it."""
        memory, self.latest = self._memories[-1], None
        if picture is None or (followed := memory.aligner.follow(picture, self._scanner.finder)) is None:
            return None
        view, aligner_aged = followed
        before = memory.reference.detections
        changed, stirred = changed_blocks(before.flat, view.flat)
        found = None
        # A detector that has missed a checker gets another chance at it in each picture.
        if view.flattener is before.flattener and not memory.reference.wary_turns:
            found = detect_again(self._scanner.detector, view.flat, before.found, stirred)
        detections = self._scanner.examine(view, memory.exemplars, found)
        if change.is_half_turned(detections, memory.reference.counts, memory.recorded):
            view, aligner_aged = memory.aligner.half_turned(picture, view), True
            changed, _ = changed_blocks(before.flat, view.flat)
            detections = self._scanner.examine(view, memory.exemplars)
        wide_cover = partial(self._scanner.finder.cover, picture, view.flattener)
        costs, hidden = change.weigh(detections, memory.reference, changed, wide_cover)
        self.latest = Impression(detections, hidden, aligner_aged)
        places = {point: self.orientation.place(point) for point in range(1, BAR + 1)}
        return Reading(
            {point: costs[place].tolist() for point, place in places.items()},
            frozenset(point for point, place in places.items() if hidden[place]),
            frozenset(point for point, place in places.items() if memory.disputed[place]),
        )

    def differences(self, board: Position) -> tuple[Difference, ...]:
        """Where the picture last read plainly does not show this position, which has light on roll."""
        if self.latest is None:
            return ()
        counts, detections = self.orientation.counts(board), self.latest.detections
        differs, seen = self._differing(self.latest, counts), evidence.likeliest(evidence.costs(detections))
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
        detections, reference = look.detections, self._memories[-1].reference
        looks_the_same = np.abs(detections.expected - reference.detections.expected) < SAME_COUNT_CHECKERS
        overruled = (looks_the_same & (reference.counts == counts)).all(axis=1)
        nats = np.where(look.hidden | overruled, 0, evidence.against(evidence.with_any_piles(detections), counts))
        # A checker that is plainly missing lies somewhere else, though it may show less plainly there.
        return np.asarray(nats > LIKELY_NATS) if nats.max() > evidence.MAX_COST_NATS else NO_PLACES

    @staticmethod
    def _learned(memory: _Memory, look: Impression, counts: Array, disputed: Array) -> _Memory | None:
        """None if the picture is too far from these counts, or shows too little of them, to learn from."""
        detections, hidden = look.detections, look.hidden
        mismatched = (np.abs(detections.expected - counts).max(axis=1) > MISMATCH_CHECKERS) & ~hidden
        mismatched &= ~evidence.full_rows(detections)
        if mismatched.sum() > MAX_MISMATCHED_PLACES or hidden.sum() > MAX_MISMATCHED_PLACES:
            return None
        unknown = hidden | disputed
        missed = (detections.expected.sum(axis=1) < np.minimum(counts.sum(axis=1), FULL_ROW) - 0.6) & ~unknown
        wary_turns = WARY_TURNS if missed[:BAR_PLACE].any() else max(0, memory.reference.wary_turns - 1)
        return _Memory(
            Reference(detections, np.where(unknown[:, None], UNKNOWN, counts), wary_turns),
            BoardAligner(detections.view) if look.aligner_aged else memory.aligner,
            detections.exemplars(detections.labels(counts * ~(mismatched | unknown)[:, None])) or memory.exemplars,
            counts,
            disputed,
        )
