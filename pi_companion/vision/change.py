"""Compares a survey with the last accepted one, so that places that did not change keep their known count."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.layout import BAR_PLACE
from pi_companion.vision import evidence
from pi_companion.vision.networks import STRIDE, sigmoid
from pi_companion.vision.survey import BLOCKS_A_CELL, Survey

UNKNOWN = -1
CHANGED_LOG_RATIO = 0.1
SAME_SPOT_CELLS = 0.08
MAX_UNTOUCHED_BLOCKS = 1
UNTOUCHED_NATS = 6.0
"""Against another count on a place whose pixels and detections are both as they were."""
SAME_PILE_NATS = 0.4
"""Just enough that a pile which may have grown unseen is a question, whichever way the other evidence leans."""
MAX_QUIET_SHARE = 0.08
"""Where more of the picture than this changed, the light did, and a change on a pile says nothing."""
SETTLED_NATS = 12.0
SAME_DETECTIONS_NATS = 2.5
TOUCHED_NATS = 1.5
"""Against a place that was handled keeping its count. Players tidy, but they more often move."""
TOUCHED_PILE_NATS = 0.7
NO_TRACE_NATS = 3.0
"""Against a new checker that not only went undetected, but changed no pixels."""
MAX_TRACE_BLOCKS = 4
STILL_UNSEEN_NATS = 1.0
MURKY_CHECKER_AREAS = 1.5
SECOND_OPINION_CHECKER_AREAS = 2.5
"""More change than this, away from any checker, is more than dice would make."""


@dataclass(frozen=True, slots=True)
class Reference:
    """An accepted picture, with light's and dark's true count on each place, or UNKNOWN."""

    survey: Survey
    counts: Array
    wary_turns: int = 0
    """For how many more turns the detector is not trusted, after missing a checker in plain view on this board."""


def weigh(survey: Survey, reference: Reference, wide_cover: Callable[[], Array]) -> tuple[Array, Array]:
    """The doubts for each place, and which places are hidden. `wide_cover` is the finder's opinion of what is."""
    before = reference.survey
    changed = changed_blocks(before.flat, survey.flat)
    regions = survey.regions(np.maximum(survey.expected.sum(axis=1), reference.counts.sum(axis=1)))
    foreign = changed & ~_near_checkers(survey, np.concatenate([_solid(survey), _solid(before)]), 0.7)
    # An ornament that passes for a cup was there before.
    nearby_change = cv2.blur(changed.astype(np.float32), (7, 7)) > 0.12
    cover = survey.cover & (nearby_change | ~before.cover)
    if foreign.sum() > SECOND_OPINION_CHECKER_AREAS * BLOCKS_A_CELL**2:
        cover |= (wide_cover() > 0.7) & nearby_change
    hidden = survey.hidden(regions, cover)
    around = cv2.boxFilter(foreign.astype(np.float32), -1, (17, 17), normalize=False) / BLOCKS_A_CELL**2
    murky = (regions * around).max(axis=(1, 2)) > MURKY_CHECKER_AREAS
    murky |= reference.wary_turns > 0
    doubts = evidence.doubts(_settled(survey, reference, changed), hidden, murky)

    full, was_full = evidence.full_rows(survey), evidence.full_rows(before)
    now, then = survey.expected, before.expected
    is_quiet = changed.mean() < MAX_QUIET_SHARE
    for place in range(BAR_PLACE + 1):
        known = reference.counts[place]
        if hidden[place] or known[0] == UNKNOWN:
            continue
        if full[place] or not was_full[place]:
            doubts[place] = _allowing_unseen(doubts[place], known - np.round(then[place]).astype(int))
        other_counts = ~np.outer(known[0] == evidence.COUNTS, known[1] == evidence.COUNTS)
        faces = np.concatenate([survey.faces[survey.members(place)], before.faces[before.members(place)]])
        area = _near_checkers(survey, faces, 0.5) | (regions[place] & ~full[place])
        untouched = (changed & area).sum() <= MAX_UNTOUCHED_BLOCKS
        drift = np.abs(now[place] - then[place]).max()
        same_spots = _same_spots(survey, before, place) and drift < (0.7 if untouched else 0.3)
        if same_spots and (untouched or not full[place]):
            doubts[place] = (doubts[place] + (UNTOUCHED_NATS if untouched else SAME_DETECTIONS_NATS)) * other_counts
        elif same_spots and not (is_quiet and _handled(survey, before, place, changed)):
            doubts[place] += SAME_PILE_NATS * other_counts
        elif not untouched and not murky[place]:
            doubts[place] += (TOUCHED_PILE_NATS if full[place] else TOUCHED_NATS) * ~other_counts
        if not (untouched or full[place] or murky[place]) and (foreign & area).sum() <= MAX_TRACE_BLOCKS:
            light, dark = np.maximum(known, np.round(now[place]))[:, None] < evidence.COUNTS
            doubts[place] += NO_TRACE_NATS * (light[:, None] | dark)
    return evidence.normalised(doubts), hidden


def _handled(survey: Survey, before: Survey, place: int, changed: Array) -> bool:
    """Whether a row's own checkers changed, and not just the edge that a neighbour's shadow reaches."""
    neighbours = [
        each.faces[np.delete(each.placing.shares, place, axis=1).sum(axis=1) > 0.5] for each in (survey, before)
    ]
    own = _near_checkers(survey, survey.faces[survey.members(place)], 0.55)
    return bool((changed & own & ~_near_checkers(survey, np.concatenate(neighbours), 0.9)).sum() > MAX_UNTOUCHED_BLOCKS)


def _settled(survey: Survey, reference: Reference, changed: Array) -> Survey:
    """A detection that has not stirred since a picture that was read rightly is as certain as it turned out to be."""
    before = reference.survey
    if not len(before.faces):
        return survey
    distances = np.linalg.norm(survey.faces[:, None] - before.faces, axis=2) + (survey.piled[:, None] != before.piled)
    twins = distances.argmin(axis=1)
    verdicts = before.placing.shares > 0.5
    sides = np.column_stack([before.light > 0.5, before.light <= 0.5])
    read_rightly = (verdicts.T @ sides.astype(int) == reference.counts).all(axis=1)
    reach = round(survey.diameter * BLOCKS_A_CELL) | 1
    stirring = cv2.boxFilter(changed.astype(np.float32), -1, (reach, reach), normalize=False)
    x, y = (
        np.clip((survey.flattener.to_flat(survey.faces) + 0.5) // STRIDE, 0, np.array(changed.shape[::-1]) - 1)
        .astype(int)
        .T
    )
    still = (distances.min(axis=1) < SAME_SPOT_CELLS) & (stirring[y, x] <= MAX_UNTOUCHED_BLOCKS)
    still &= read_rightly[before.placing.shares.argmax(axis=1)][twins]
    still &= np.abs(survey.placing.shares - before.placing.shares[twins]).max(axis=1) < 0.5
    still &= np.abs(survey.light - before.light[twins]) < 0.5
    shares = np.where(still[:, None], verdicts[twins] * (1 - np.exp(-SETTLED_NATS)), survey.placing.shares)
    light = np.where(still, sigmoid(np.where(sides[twins, 0], SETTLED_NATS, -SETTLED_NATS)), survey.light)
    return replace(survey, placing=replace(survey.placing, shares=shares), light=light)


def changed_blocks(before: Picture, after: Picture) -> Array:
    """Where two aligned flat pictures differ by more than the light, or a slight misalignment, explains."""
    levels = np.log(np.arange(256, dtype=np.float32) + 20)
    old, new = (
        cv2.LUT(cv2.resize(each, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), levels)
        for each in (before, after)
    )
    old, new = cv2.GaussianBlur(old, (3, 3), 0), cv2.GaussianBlur(new, (3, 3), 0)
    ratio = new - old
    coarse = cv2.resize(ratio, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    light = cv2.medianBlur(np.clip(coarse * 80 + 128.5, 0, 255).astype(np.uint8), 13)
    ratio -= (cv2.resize(light, ratio.shape[1::-1]).astype(np.float32) - 128) / 80
    slack = 0.1 * cv2.morphologyEx(old, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    blue, green, red = cv2.split(np.abs(ratio) - slack)
    excess = cv2.dilate(np.maximum(np.maximum(blue, green), red), np.ones((2, 2), np.uint8), anchor=(0, 0))
    return excess[:: STRIDE // 2, :: STRIDE // 2] > CHANGED_LOG_RATIO


def _solid(survey: Survey) -> Array:
    return survey.faces[survey.placing.shares.sum(axis=1) > 0.5]


def _near_checkers(survey: Survey, faces: Array, diameters: float) -> Array:
    mask = np.zeros(survey.cover.shape, np.uint8)
    radius = round(diameters * survey.diameter * BLOCKS_A_CELL * 16)
    for x, y in ((survey.flattener.to_flat(faces) + 0.5) / STRIDE - 0.5) * 16:
        cv2.circle(mask, (round(x), round(y)), radius, (1,), cv2.FILLED, shift=4)
    return mask > 0


def _same_spots(survey: Survey, before: Survey, place: int) -> bool:
    """Whether each clear detection of either picture has one, however faint, at the same spot in the other."""
    for one, other in ((survey, before), (before, survey)):
        faces = one.faces[(one.placing.shares[:, place] > 0.8)]
        distances = np.linalg.norm(faces[:, None] - other.faces, axis=2)
        if (distances.min(axis=1, initial=np.inf) > SAME_SPOT_CELLS).any():
            return False
    return True


def _allowing_unseen(doubts: Array, unseen: Array) -> Array:
    """Checkers that the detector missed or made up in the reference may well be missed or made up again."""
    light, dark = evidence.COUNTS - unseen[:, None]
    again = doubts[np.ix_(light.clip(0, 15), dark.clip(0, 15))] + STILL_UNSEEN_NATS
    return np.minimum(doubts, np.where(np.outer(light >= 0, dark >= 0), again, np.inf))
