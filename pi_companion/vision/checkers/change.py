"""Turns detections into the evidence on each place, with the help of an earlier picture."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE, FULL_ROW
from pi_companion.board.observation import Checkers, Touch
from pi_companion.vision.checkers import evidence
from pi_companion.vision.checkers.detections import BLOCKS_A_CELL, Detections, blocks_in
from pi_companion.vision.checkers.detector import DetectorOutput
from pi_companion.vision.checkers.pixels import RIM_DIAMETERS, SAME_SPOT_CELLS, handled, same_spots
from pi_companion.vision.networks import STRIDE, sigmoid

MAX_UNTOUCHED_BLOCKS = 1
SETTLED_NATS = 12.0
UNSEEN_IN_PILE_NATS = {0.0: 2.4, 3.0: 0.7}
"""Against a checker joining a pile unseen, by the evidence that it was handled. With none, it takes a question."""
NO_TRACE_NATS = 3.0
"""Against a new checker that not only went undetected, but changed no pixels."""
MAX_TRACE_BLOCKS = 4
WITHIN_REACH_SHARE = 1e-4
"""A checker up to three quarters of a cell from a point may still have been meant for it."""
MURKY_CHECKER_AREAS = 1.5
OVERLOOKED_SHARE = 0.7
"""Of the square round a checker. A usual die changes less of it."""
SECOND_OPINION_CHECKER_AREAS = 2.5
"""More change than this, away from any checker, is more than dice would make."""
MIN_MOVED_CHECKERS = 0.7
MAX_TURNED_MISFIT_SHARE = 0.6
"""Of the misfit without the turn. A play among the last two checkers leaves a half, and any other leaves less."""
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
    # A row that has plainly grown was handled, even if a change of light keeps its pixels from showing it.
    has_grown = now.sum(axis=1) - then.sum(axis=1) > MIN_MOVED_CHECKERS
    in_pile = np.interp(np.where(has_grown, np.inf, handling), *np.transpose(list(UNSEEN_IN_PILE_NATS.items())))
    weighed = _astride(_settled(detections, before, changed))
    within_reach = (weighed.placing.shares > WITHIN_REACH_SHARE) & detections.solid[:, None]
    costs = evidence.costs(weighed, murky, in_pile)

    areas = regions | _round_members(detections, before)
    untouched = blocks_in(areas, changed) <= MAX_UNTOUCHED_BLOCKS
    same = ~overlooked & _as_they_lay(detections, before, within_reach)
    same &= np.abs(now - then).max(axis=1) < np.where(untouched, 0.7, 0.3)
    # A lone checker can come or go behind the near wall, and change no pixel.
    unwatched = (detections.wall.blind | before.wall.blind) & (np.maximum(now, then).sum(axis=1) < 0.5)
    same &= ~unwatched
    touched = ~untouched & ~murky & ~unwatched
    touch = np.select(
        [same & untouched, same, touched | overlooked],
        [Touch.UNTOUCHED, Touch.SAME_CHECKERS, Touch.TOUCHED],
        Touch.UNCLEAR,
    )

    full = evidence.full_rows(detections)
    # A checker that hits changes only the pixels that the blot had.
    has_lost_blot = (np.round(then.sum(axis=1)) == 1) & (now.sum(axis=1) < 0.5)
    has_lost_blot[BAR_PLACE] = False
    traceless = touched & ~full & ~has_lost_blot & (blocks_in(areas, foreign) <= MAX_TRACE_BLOCKS)
    reaching = within_reach.T.astype(int) @ np.column_stack([detections.light > 0.5, detections.light <= 0.5])
    most = np.maximum(np.round(np.maximum(now, then)), reaching)[..., None]
    light, dark = evidence.COUNTS[:, None], evidence.COUNTS
    costs += NO_TRACE_NATS * (traceless[:, None, None] & ((light > most[:, :1]) | (dark > most[:, 1:])))
    costs = evidence.normalised(costs).astype(np.float32)
    return Checkers(costs, evidence.likeliest(costs), hidden, full, touch, handling)


def shows_the_same(before: Detections, found: DetectorOutput, stirred: Array) -> bool:
    """Whether no checker has been touched, and none has come. That is so of most pictures, and spares the rest."""
    checkers = np.zeros(stirred.shape, np.uint8)
    faces = np.concatenate([before.faces[before.solid], before.ornaments.faces])
    _draw_discs([checkers] * len(faces), before, faces, RIM_DIAMETERS)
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


def is_half_turned(detections: Detections, *likely_counts: Array) -> bool:
    """Whether the checkers lie much as in one of these counts, but seen from the opposite corner of the board."""
    seen = detections.expected[:BAR_PLACE].clip(0, FULL_ROW)
    likely = np.array(likely_counts)[:, :BAR_PLACE].clip(0, FULL_ROW)
    # No play puts checkers of both sides on new points.
    both_moved = (seen - likely).clip(0).sum(axis=1).min() > MIN_MOVED_CHECKERS
    straight, turned = (np.abs(each - likely).sum(axis=(1, 2)).min() for each in (seen, seen[::-1]))
    return bool(both_moved and turned < MAX_TURNED_MISFIT_SHARE * straight)


def _hidden(
    detections: Detections,
    before: Detections,
    regions: Array,
    changed: Array,
    foreign: Array,
    wide_cover: Callable[[], Array],
) -> Array:
    """Which places are hidden. `foreign` are the blocks that changed away from any checker."""
    # An ornament that passes for a cup was there before.
    nearby_change = cv2.blur(changed.astype(np.float32), (7, 7)) > 0.12
    cover = detections.cover & (nearby_change | ~before.cover)
    hidden = detections.hidden(regions, cover)
    # Once anything is hidden, the referee wants every checker accounted for, and a second opinion adds nothing.
    if hidden.any() or foreign.sum() <= SECOND_OPINION_CHECKER_AREAS * BLOCKS_A_CELL**2:
        return hidden
    return detections.hidden(regions, cover | ((wide_cover() > 0.7) & nearby_change))


def _overlooked(detections: Detections, regions: Array, foreign: Array) -> Array:
    """The points where something as large as a checker came or went, undetected. A lone square piece can."""
    side = round(detections.diameter * BLOCKS_A_CELL)
    filled = cv2.blur(foreign.astype(np.float32), (side, side)) > OVERLOOKED_SHARE
    return np.append(blocks_in(regions[:BAR_PLACE], filled) > 0, False)


def _astride(detections: Detections) -> Detections:
    """A checker between two places is weighed on both, so each must carry only half of the odds between them."""
    shares = detections.placing.shares
    total = shares.sum(axis=1, keepdims=True)
    astride = np.minimum(shares, total - shares) > WITHIN_REACH_SHARE
    halved = shares / (shares + np.maximum(1 - total, 0) + np.sqrt(shares * (total - shares)) + 1e-12)
    return replace(detections, placing=replace(detections.placing, shares=np.where(astride, halved, shares)))


def _round_members(detections: Detections, before: Detections) -> Array:
    """For each place, the blocks that its checkers cover in either picture."""
    areas = np.zeros((BAR_PLACE + 1, *detections.cover.shape), np.uint8)
    for each in (detections, before):
        members, places = np.nonzero(each.placing.shares > 0.5)
        _draw_discs([areas[place] for place in places], detections, each.faces[members], 0.5)
    return areas.view(bool)


def _draw_discs(masks: list[Array], detections: Detections, faces: Array, diameters: float) -> None:
    radius = round(diameters * detections.diameter * BLOCKS_A_CELL * 16)
    centres = np.round(((detections.flattener.to_flat(faces) + 0.5) / STRIDE - 0.5) * 16).astype(int)
    for mask, centre in zip(masks, centres.tolist(), strict=True):
        cv2.circle(mask, centre, radius, (1,), cv2.FILLED, shift=4)


def _as_they_lay(detections: Detections, before: Detections, within_reach: Array) -> Array:
    """Where each checker of either picture has a detection, however faint, at the same spot in the other."""
    twins = same_spots(before, detections)
    came, went = within_reach[~twins.any(axis=0)], before.placing.shares[~twins.any(axis=1)] > 0.8
    return np.asarray(~np.concatenate([came, went]).any(axis=0))
