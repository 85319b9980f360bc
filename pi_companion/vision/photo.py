"""Reads one photograph, with no earlier knowledge of the board."""

from dataclasses import replace
from enum import StrEnum

import cv2
import numpy as np
from msgspec import field

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE, FULL_ROW, Layout
from pi_companion.rules.moves import CHECKERS
from pi_companion.value import Value
from pi_companion.vision.board.geometry import Flattener
from pi_companion.vision.checkers import evidence
from pi_companion.vision.checkers.counting import best_guess, likeliest_counts, unexplained_shortfall
from pi_companion.vision.checkers.detections import BLOCKS_A_CELL, Detections, Scanner
from pi_companion.vision.locating import at_corners, choices, find_board
from pi_companion.vision.networks import FINDER_PIXELS_A_CELL, STRIDE

SURE_NATS = 1.9
"""The lead that the best board needs over the next. It is just under the cost of one more checker in a neat pile."""
THICK_SIDE_NATS = 2.0
"""The most of a pile's evidence that is passed over, if the pile would be a side's sixteenth checker."""
NOWHERE_TO_HIDE_NATS = 4.0
"""With this lead on every place there is no faint checker, gap in a row, pile on the bar or wall to hide one."""
SURE_COVER_CHECKER_AREAS = 4.0
ON_BAR_PILE_NATS = 1.95
"""With no earlier picture, a neat pile on the bar is about as likely as one on a full row."""
ARM_CELLS = 1.5


class Status(StrEnum):
    """How well a photograph could be read."""

    OK = "ok"
    UNSURE = "unsure"
    OBSTRUCTED = "obstructed"
    NO_BOARD = "no_board"


class PhotoReading(Value):
    """What one photograph shows, with no earlier knowledge of the board."""

    status: Status
    detections: Detections | None = None
    counts: Array = field(default_factory=lambda: np.zeros((BAR_PLACE + 1, 2), int))
    """Light's and dark's checkers on each place."""
    doubtful: tuple[int, ...] = ()
    """The places that are hidden or unclear."""


def read_photo(scanner: Scanner, picture: Picture, layout: Layout | None, corners: Array | None) -> PhotoReading:
    layouts = choices(layout)
    geometry = (
        find_board(scanner, picture, layouts) if corners is None else scanner.finder.refine(picture, corners, layouts)
    )
    recognised = geometry is not None
    if geometry is None:
        if corners is None:
            return PhotoReading(Status.NO_BOARD)
        geometry = at_corners(scanner, picture, corners, layouts)
    detections = scanner.scan_afresh(picture, geometry)
    if not recognised and detections.expected.sum() < 3:
        return PhotoReading(Status.NO_BOARD)

    # The status goes by what is seen. That a side should have 15 only improves a guess.
    costs = _one_side_a_point(detections)
    full_rows = evidence.full_rows(detections)
    seen, leads = likeliest_counts(costs, full_rows)
    is_short = unexplained_shortfall(seen, is_plain=leads.min() > NOWHERE_TO_HIDE_NATS and not full_rows.any()).any()
    is_complete = (seen.sum(axis=0) == CHECKERS).all()
    hidden = hidden_places(scanner, picture, detections)
    if is_complete and hidden.any() and not _is_reached_into(scanner, picture, detections):
        hidden[:] = False
    counts = best_guess(costs, seen) if is_short and not hidden.any() else seen
    # No game has a single faint checker, so on a board with no plain one they are its pattern.
    doubtful = hidden | ((leads < SURE_NATS) & seen.any()) | (counts != seen).any(axis=1)
    # With more than 15 in view, leaving out the faintest is a guess too, unless it may be a thick checker's side.
    on_top = detections.placing.shares[detections.piled].clip(max=1 - np.exp(-THICK_SIDE_NATS)).max(axis=0, initial=0)
    doubtful |= evidence.against(evidence.normalised(costs), seen) > SURE_NATS - np.log(1 - on_top)
    doubtful |= detections.of_other_side(counts) > 0
    # A side that is bearing off may have taken a checker off, or have it in a pile.
    doubtful |= full_rows & (seen[:, seen.sum(axis=0) < CHECKERS] > 0).any(axis=1)
    if not is_complete:
        doubtful |= detections.wall.blind & ~counts.any(axis=1)
    if hidden.any():
        status = Status.OBSTRUCTED
    elif doubtful.any() or not recognised or is_short:
        status = Status.UNSURE
    else:
        status = Status.OK
    return PhotoReading(status, detections, counts, tuple(np.flatnonzero(doubtful).tolist()))


def _is_reached_into(scanner: Scanner, picture: Picture, detections: Detections) -> bool:
    """Whether a cover goes on well beyond the board, as an arm does and a cup does not. A hand may hold a checker."""
    geometry = detections.geometry
    wide = Flattener(geometry, FINDER_PIXELS_A_CELL, (ARM_CELLS + 0.5, ARM_CELLS + 0.5))
    beyond = (np.abs(wide.lattice(STRIDE)) - geometry.half_size).max(axis=2)
    outside = (beyond > ARM_CELLS) | cv2.dilate((~wide.in_view(picture)).astype(np.uint8), np.ones((3, 3))).view(bool)
    # A cuff can part the hand from the sleeve.
    cover = (scanner.finder.cover(picture, wide) > 0.3).astype(np.uint8)
    _, blobs = cv2.connectedComponents(cv2.morphologyEx(cover, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))
    return bool(set(blobs[outside]) & set(blobs[beyond < 0]) - {0})


def hidden_places(scanner: Scanner, picture: Picture, detections: Detections) -> Array:
    """With no earlier picture to compare, both networks are asked what is covered."""
    wide_view = scanner.finder.cover(picture, detections.flattener)
    cover = wide_view > 0.8
    count, blobs = cv2.connectedComponents(detections.cover.astype(np.uint8))
    for blob in (blobs == label for label in range(1, count)):
        if wide_view[blob].max() > 0.3 or blob.sum() > SURE_COVER_CHECKER_AREAS * BLOCKS_A_CELL**2:
            cover |= blob
    return detections.hidden(detections.regions(np.full(BAR_PLACE + 1, FULL_ROW - 2)), cover)


def _one_side_a_point(detections: Detections) -> Array:
    """The costs of counts with one side a point. A row lies in one light, so its side is judged once for all."""
    costs = evidence.costs(detections, on_bar=ON_BAR_PILE_NATS)
    totals = evidence.costs(replace(detections, light=np.ones_like(detections.light)))[:BAR_PLACE, :, 0]
    shares = detections.placing.shares[:, :BAR_PLACE]
    logits = np.log(detections.light + 1e-6) - np.log(1 - detections.light + 1e-6)
    light = (logits @ shares / (shares.sum(axis=0) + 1e-3))[:, None]
    costs[:BAR_PLACE] = np.inf
    costs[:BAR_PLACE, :, 0], costs[:BAR_PLACE, 0, :] = totals + np.maximum(-light, 0), totals + np.maximum(light, 0)
    costs[:BAR_PLACE, 0, 0] = totals[:, 0]
    return costs
