"""Compares a survey with the last accepted one, so that places that did not change keep their known count."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE, FULL_ROW
from pi_companion.value import Value
from pi_companion.vision.checkers import evidence
from pi_companion.vision.checkers.detections import BLOCKS_A_CELL, Detections, blocks_in
from pi_companion.vision.checkers.pixels import SAME_SPOT_CELLS, handled, same_spots
from pi_companion.vision.networks import STRIDE, sigmoid

UNKNOWN = -1
MAX_UNTOUCHED_BLOCKS = 1
UNTOUCHED_NATS = 6.0
"""Against another count on a place whose pixels and detections are both as they were."""
SETTLED_NATS = 12.0
SAME_DETECTIONS_NATS = 2.5
TOUCHED_NATS = 1.5
"""Against a place that was handled keeping its count. Players tidy, but they more often move."""
TIDY_CHANCE = 0.06
"""That a pile is handled in a turn, and keeps its count."""
UNSEEN_IN_PILE_NATS = {0.0: 2.4, 3.0: 1.0}
"""Against a checker joining a pile unseen, by the evidence that it was handled. With none, it takes a question."""
NO_TRACE_NATS = 3.0
"""Against a new checker that not only went undetected, but changed no pixels."""
MAX_TRACE_BLOCKS = 4
STILL_UNSEEN_NATS = 1.0
STILL_PILED_NATS = 0.3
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


class Reference(Value):
    """An accepted picture, with light's and dark's true count on each place, or UNKNOWN."""

    detections: Detections
    counts: Array
    wary_turns: int = 0
    """For how many more turns the detector is not trusted, after missing a checker in plain view on this board."""


def weigh(
    detections: Detections, reference: Reference, changed: Array, wide_cover: Callable[[], Array]
) -> tuple[Array, Array]:
    """The doubts for each place, and which places are hidden. `wide_cover` is the finder's opinion of what is."""
    before = reference.detections
    regions = detections.regions(np.maximum(detections.expected.sum(axis=1), reference.counts.sum(axis=1)))
    checkers = np.zeros(changed.shape, np.uint8)
    faces = np.concatenate([detections.faces[detections.solid], before.faces[before.solid]])
    _draw_discs([checkers] * len(faces), detections, faces, 0.7)
    foreign = changed & (checkers == 0)
    hidden = _hidden(detections, before, regions, changed, foreign, wide_cover)
    around = cv2.boxFilter(foreign.astype(np.float32), -1, (17, 17), normalize=False) / BLOCKS_A_CELL**2
    cluttered = blocks_in(regions, around > MURKY_CHECKER_AREAS) > 0
    overlooked = _overlooked(detections, regions, foreign) & ~cluttered
    murky = cluttered | overlooked | (reference.wary_turns > 0)
    handling = handled(before, detections)
    in_pile = np.interp(handling, list(UNSEEN_IN_PILE_NATS), list(UNSEEN_IN_PILE_NATS.values()))
    weighed = _astride(_settled(detections, reference, changed))
    within_reach = (weighed.placing.shares > WITHIN_REACH_SHARE) & detections.solid[:, None]
    costs = evidence.costs(weighed, hidden, murky, in_pile)

    known, now, then = reference.counts, detections.expected, before.expected
    compared, full = ~hidden & (known[:, 0] != UNKNOWN), evidence.full_rows(detections)
    unseen = known - np.round(then).astype(int)
    for place in np.flatnonzero(compared & unseen.any(axis=1) & (full | ~evidence.full_rows(before))):
        costs[place] = _allowing_unseen(costs[place], unseen[place], full[place])

    # A pile changes only if it was handled. A row with room shows each checker, so there the detections count too.
    piles, rows = compared & full, compared & ~full
    areas = regions | _round_members(detections, before)
    untouched = blocks_in(areas, changed) <= MAX_UNTOUCHED_BLOCKS
    same = rows & ~overlooked & _as_they_lay(detections, before, within_reach)
    same &= np.abs(now - then).max(axis=1) < np.where(untouched, 0.7, 0.3)
    touched = rows & ~untouched & ~murky
    against_pile_change = np.log(1 - TIDY_CHANCE + TIDY_CHANCE * np.exp(handling)) - handling
    against_change = np.select(
        [piles, same & untouched, same, touched | (rows & overlooked)],
        [against_pile_change, UNTOUCHED_NATS, SAME_DETECTIONS_NATS, -TOUCHED_NATS],
    )
    light, dark = evidence.COUNTS[:, None], evidence.COUNTS
    other_counts = (light != known[:, :1, None]) | (dark != known[:, 1:, None])
    costs += against_change[:, None, None] * other_counts
    costs[same] *= other_counts[same]

    traceless = touched & (blocks_in(areas, foreign) <= MAX_TRACE_BLOCKS)
    reaching = within_reach.T.astype(int) @ np.column_stack([detections.light > 0.5, detections.light <= 0.5])
    most = np.maximum(known, np.maximum(np.round(now), reaching))[..., None]
    costs += NO_TRACE_NATS * (traceless[:, None, None] & ((light > most[:, :1]) | (dark > most[:, 1:])))
    return evidence.normalised(costs), hidden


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


def _settled(detections: Detections, reference: Reference, changed: Array) -> Detections:
    """A detection that has not stirred since a picture that was read rightly is as certain as it turned out to be."""
    before = reference.detections
    if not len(before.faces):
        return detections
    distances = np.linalg.norm(detections.faces[:, None] - before.faces, axis=2) + (
        detections.piled[:, None] != before.piled
    )
    twins = distances.argmin(axis=1)
    verdicts = before.placing.shares > 0.5
    sides = np.column_stack([before.light > 0.5, before.light <= 0.5])
    read_rightly = (verdicts.T @ sides.astype(int) == reference.counts).all(axis=1)
    reach = round(detections.diameter * BLOCKS_A_CELL) | 1
    stirring = cv2.boxFilter(changed.astype(np.float32), -1, (reach, reach), normalize=False)
    x, y = (
        np.clip((detections.flattener.to_flat(detections.faces) + 0.5) // STRIDE, 0, np.array(changed.shape[::-1]) - 1)
        .astype(int)
        .T
    )
    still = (distances.min(axis=1) < SAME_SPOT_CELLS) & (stirring[y, x] <= MAX_UNTOUCHED_BLOCKS)
    still &= read_rightly[before.placing.shares.argmax(axis=1)][twins]
    still &= np.abs(detections.placing.shares - before.placing.shares[twins]).max(axis=1) < 0.5
    still &= np.abs(detections.light - before.light[twins]) < 0.5
    shares = np.where(still[:, None], verdicts[twins] * (1 - np.exp(-SETTLED_NATS)), detections.placing.shares)
    light = np.where(still, sigmoid(np.where(sides[twins, 0], SETTLED_NATS, -SETTLED_NATS)), detections.light)
    return replace(detections, placing=replace(detections.placing, shares=shares), light=light)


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


def _allowing_unseen(costs: Array, unseen: Array, is_pile: bool) -> Array:
    """Checkers that the detector missed or made up in the reference may well be missed or made up again."""
    allowed, most = costs, np.abs(unseen).max()
    # A pile may have lost only some of those that it hid.
    fewest, nats = (1, STILL_PILED_NATS) if is_pile else (most, STILL_UNSEEN_NATS)
    for count in range(fewest, most + 1):
        light, dark = evidence.COUNTS - unseen.clip(-count, count)[:, None]
        again = costs[np.ix_(light.clip(0, 15), dark.clip(0, 15))] + nats
        allowed = np.minimum(allowed, np.where(np.outer(light >= 0, dark >= 0), again, np.inf))
    return allowed
