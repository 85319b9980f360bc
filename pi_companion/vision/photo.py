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
from pi_companion.vision.checkers import evidence
from pi_companion.vision.checkers.detections import BLOCKS_A_CELL, Detections, Scanner, flattener_for
from pi_companion.vision.locating import at_corners, choices

SURE_NATS = 1.9
"""The lead that the best board needs over the next. It is just under the cost of one more checker in a neat pile."""
SURE_COVER_CHECKER_AREAS = 4.0
FULL_SET_NATS = 1.0
"""In favour of a side showing exactly 15."""


class Status(StrEnum):
    OK = "ok"
    UNSURE = "unsure"
    OBSTRUCTED = "obstructed"
    NO_BOARD = "no_board"


class PhotoReading(Value):
    status: Status
    detections: Detections | None = None
    counts: Array = field(default_factory=lambda: np.zeros((BAR_PLACE + 1, 2), int))
    """Light's and dark's checkers on each place."""
    doubtful: tuple[int, ...] = ()
    """The places that are hidden or unclear."""


def read_photo(scanner: Scanner, picture: Picture, layout: Layout | None, corners: Array | None) -> PhotoReading:
    layouts = choices(layout)
    finder = scanner.finder
    geometry = finder.find(picture, layouts) if corners is None else finder.refine(picture, corners, layouts)
    recognised = geometry is not None
    if geometry is None:
        if corners is None:
            return PhotoReading(Status.NO_BOARD)
        geometry = at_corners(scanner, picture, corners, layouts)
    detections = scanner.scan(picture, flattener_for(geometry))
    if not recognised and detections.expected.sum() < 3:
        return PhotoReading(Status.NO_BOARD)

    hidden = hidden_places(scanner, picture, detections)
    counts, leads = likeliest_counts(_one_side_a_point(detections), evidence.full_rows(detections))
    doubtful = hidden | (leads < SURE_NATS)
    if hidden.any():
        status = Status.OBSTRUCTED
    elif doubtful.any() or not recognised or _one_short(counts):
        status = Status.UNSURE
    else:
        status = Status.OK
    return PhotoReading(status, detections, counts, tuple(np.flatnonzero(doubtful).tolist()))


def _one_short(counts: Array) -> bool:
    """Whether a side lacks just one or two checkers, and is too spread out to have borne them off."""
    quarters = counts[:BAR_PLACE].reshape(4, -1, 2).any(axis=1).sum(axis=0)
    return bool((np.isin(CHECKERS - counts.sum(axis=0), (1, 2)) & (quarters > 1)).any())


def hidden_places(scanner: Scanner, picture: Picture, detections: Detections) -> Array:
    """With no earlier picture to compare, both networks are asked what is covered."""
    wide_view = scanner.finder.cover(picture, detections.flattener)
    cover = wide_view > 0.8
    count, blobs = cv2.connectedComponents(detections.cover.astype(np.uint8))
    for blob in (blobs == label for label in range(1, count)):
        if wide_view[blob].max() > 0.3 or blob.sum() > SURE_COVER_CHECKER_AREAS * BLOCKS_A_CELL**2:
            cover |= blob
    return detections.hidden(detections.regions(np.full(BAR_PLACE + 1, FULL_ROW - 2)), cover)


def likeliest_counts(costs: Array, full_rows: Array) -> tuple[Array, Array]:
    """The best board with at most 15 a side, and each place's lead over its next best count."""
    options = [_options(costs[place]) for place in range(BAR_PLACE + 1)]
    start = np.full((CHECKERS + 1, CHECKERS + 1), np.inf)
    start[0, 0] = 0
    before = [start]
    for choices_here in options:
        before.append(np.min([_added(before[-1], *counts) + cost for counts, cost in choices_here], axis=0))
    # Going backwards, `after` is indexed by how many checkers of each side are left over.
    after = np.zeros_like(start)
    after[0, :] -= FULL_SET_NATS
    after[:, 0] -= FULL_SET_NATS
    best, leads = np.zeros((BAR_PLACE + 1, 2), int), np.zeros(BAR_PLACE + 1)
    for place in reversed(range(BAR_PLACE + 1)):
        shifted = [_added(after, *counts) + cost for counts, cost in options[place]]
        totals = np.array([(before[place] + each[::-1, ::-1]).min() for each in shifted])
        best[place] = options[place][int(totals.argmin())][0]
        rivals = [
            total
            for total, (counts, _) in zip(totals, options[place], strict=True)
            if (counts != best[place]).any() and not (full_rows[place] and (counts >= best[place]).all())
        ]
        leads[place] = min(rivals, default=np.inf) - totals.min()
        after = np.min(shifted, axis=0)
    return best, leads


def _one_side_a_point(detections: Detections) -> Array:
    """Doubts for a legal position. A row lies in one light, so its side is one judgement and not one a checker."""
    costs = evidence.costs(detections)
    totals = evidence.costs(replace(detections, light=np.ones_like(detections.light)))[:BAR_PLACE, :, 0]
    shares = detections.placing.shares[:, :BAR_PLACE]
    logits = np.log(detections.light + 1e-6) - np.log(1 - detections.light + 1e-6)
    light = (logits @ shares / (shares.sum(axis=0) + 1e-3))[:, None]
    costs[:BAR_PLACE] = np.inf
    costs[:BAR_PLACE, :, 0], costs[:BAR_PLACE, 0, :] = totals + np.maximum(-light, 0), totals + np.maximum(light, 0)
    costs[:BAR_PLACE, 0, 0] = totals[:, 0]
    return costs


def _options(costs: Array) -> list[tuple[tuple[int, int], float]]:
    worth_trying = costs < costs.min() + 20
    worth_trying[0, 0] = True
    return [((int(a), int(b)), float(costs[a, b])) for a, b in np.argwhere(worth_trying)]


def _added(table: Array, light: int, dark: int) -> Array:
    moved = np.full_like(table, np.inf)
    moved[light:, dark:] = table[: CHECKERS + 1 - light, : CHECKERS + 1 - dark]
    return moved
