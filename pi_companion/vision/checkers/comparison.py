"""Turns detections into the evidence on each place, with the help of an earlier picture."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.observation import Checkers, Touch
from pi_companion.vision.checkers import evidence
from pi_companion.vision.checkers.change import (
    MAX_TRACE_BLOCKS,
    MAX_UNTOUCHED_BLOCKS,
    MURKY_CHECKER_AREAS,
    NO_TRACE_NATS,
    SETTLED_NATS,
    UNSEEN_IN_PILE_NATS,
    WITHIN_REACH_SHARE,
    _as_they_lay,
    _astride,
    _draw_discs,
    _hidden,
    _overlooked,
    _round_members,
)
from pi_companion.vision.checkers.detections import BLOCKS_A_CELL, Detections, blocks_in
from pi_companion.vision.checkers.detector import DetectorOutput
from pi_companion.vision.checkers.pixels import RIM_DIAMETERS, SAME_SPOT_CELLS, handled
from pi_companion.vision.networks import STRIDE, sigmoid

MAX_NEW_COVER_BLOCKS = 20
FAINT_LOGIT = -2.0


def compare(
    detections: Detections, before: Detections, changed: Array, moving: Array, wide_cover: Callable[[], Array]
) -> Checkers:
    """`changed` and `moving` are masks of blocks. `wide_cover` gives the finder's opinion of what is covered."""
    now, then = detections.expected, before.expected
    regions = detections.regions(np.maximum(now.sum(axis=1), then.sum(axis=1)))
    checkers = np.zeros(changed.shape, np.uint8)
    faces = np.concatenate([detections.faces[detections.solid], before.faces[before.solid]])
    _draw_discs([checkers] * len(faces), detections, faces, 0.7)
    foreign = changed & (checkers == 0) & ~moving
    hidden = _hidden(detections, before, regions, changed, foreign & ~before.cover, wide_cover) | detections.hidden(
        regions, moving
    )
    around = cv2.boxFilter(foreign.astype(np.float32), -1, (17, 17), normalize=False) / BLOCKS_A_CELL**2
    cluttered = blocks_in(regions, around > MURKY_CHECKER_AREAS) > 0
    overlooked = _overlooked(detections, regions, foreign) & ~cluttered
    murky = cluttered | overlooked
    handling = handled(before, detections)
    in_pile = np.interp(handling, list(UNSEEN_IN_PILE_NATS), list(UNSEEN_IN_PILE_NATS.values()))
    weighed = _astride(_settled(detections, before, changed))
    within_reach = (weighed.placing.shares > WITHIN_REACH_SHARE) & detections.solid[:, None]
    costs = evidence.costs(weighed, None, murky, in_pile)

    areas = regions | _round_members(detections, before)
    untouched = blocks_in(areas, changed) <= MAX_UNTOUCHED_BLOCKS
    same = ~overlooked & _as_they_lay(detections, before, within_reach)
    same &= np.abs(now - then).max(axis=1) < np.where(untouched, 0.7, 0.3)
    touched = ~untouched & ~murky
    touch = np.select(
        [same & untouched, same, touched | overlooked],
        [Touch.UNTOUCHED, Touch.SAME_CHECKERS, Touch.TOUCHED],
        Touch.UNCLEAR,
    )

    full = evidence.full_rows(detections)
    traceless = touched & ~full & (blocks_in(areas, foreign) <= MAX_TRACE_BLOCKS)
    reaching = within_reach.T.astype(int) @ np.column_stack([detections.light > 0.5, detections.light <= 0.5])
    most = np.maximum(np.round(np.maximum(now, then)), reaching)[..., None]
    light, dark = evidence.COUNTS[:, None], evidence.COUNTS
    costs += NO_TRACE_NATS * (traceless[:, None, None] & ((light > most[:, :1]) | (dark > most[:, 1:])))
    costs = evidence.normalised(costs).astype(np.float32)
    return Checkers(costs, evidence.likeliest(costs), hidden, full, touch, handling)


def shows_the_same(before: Detections, found: DetectorOutput, stirred: Array) -> bool:
    """Whether no checker has been touched, and none has come. That is so of most pictures, and spares the rest."""
    checkers = np.zeros(stirred.shape, np.uint8)
    _draw_discs([checkers] * int(before.solid.sum()), before, before.faces[before.solid], RIM_DIAMETERS)
    if (stirred & checkers.view(bool)).any() or (found.cover & ~before.cover).sum() > MAX_NEW_COVER_BLOCKS:
        return False
    now, then = (each.pixels[each.logits > FAINT_LOGIT] for each in (found, before.found))
    return now.shape == then.shape and bool(np.abs(np.sort(now, axis=0) - np.sort(then, axis=0)).max(initial=0) < 2)


def _settled(detections: Detections, before: Detections, changed: Array) -> Detections:
    """A detection that has not stirred is what it was before, so it says nothing about what has changed."""
    if not len(before.faces):
        return detections
    distances = np.linalg.norm(detections.faces[:, None] - before.faces, axis=2) + (
        detections.piled[:, None] != before.piled
    )
    twins = distances.argmin(axis=1)
    reach = round(detections.diameter * BLOCKS_A_CELL) | 1
    stirring = cv2.boxFilter(changed.astype(np.float32), -1, (reach, reach), normalize=False)
    blocks = (detections.flattener.to_flat(detections.faces) + 0.5) // STRIDE
    x, y = np.clip(blocks, 0, np.array(changed.shape[::-1]) - 1).astype(int).T
    shares, light = before.placing.shares[twins], before.light[twins]
    still = (distances.min(axis=1) < SAME_SPOT_CELLS) & (stirring[y, x] <= MAX_UNTOUCHED_BLOCKS)
    still &= np.abs(detections.placing.shares - (shares > 0.5)).max(axis=1, initial=0) < 0.3
    still &= np.abs(detections.light - (light > 0.5)) < 0.3
    shares = np.where(still[:, None], (shares > 0.5) * (1 - np.exp(-SETTLED_NATS)), detections.placing.shares)
    light = np.where(still, sigmoid(np.where(light > 0.5, SETTLED_NATS, -SETTLED_NATS)), detections.light)
    return replace(detections, placing=replace(detections.placing, shares=shares), light=light)
