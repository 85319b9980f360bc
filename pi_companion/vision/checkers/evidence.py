"""Turns detections into costs: for each place, the evidence in nats against each count of light and of dark."""

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE, FULL_ROW
from pi_companion.vision.checkers.detections import Detections

COUNTS = np.arange(16)
MISSED_NATS = 7.5
"""Against each checker that stands in plain view and was not detected."""
MISSED_IN_GAP_NATS = 2.5
MISSED_IN_PILE_NATS = 2.0
"""From straight above a neat pile cannot be counted, so a full row means this many or more."""
MISSED_ON_BAR_PILE_NATS = 4.5
MISSED_BEHIND_WALL_NATS = 2.2
MISSED_IN_COST_NATS = 3.0
MAX_COST_NATS = 5.0
"""With more evidence than this against a count, the place plainly holds something else."""


def full_rows(detections: Detections) -> Array:
    """The places that may hold a pile: those with a full row, or with a pile in sight."""
    shares = detections.placing.shares
    full = shares.sum(axis=0) > FULL_ROW + detections.geometry.layout.overhang - 0.6
    full[BAR_PLACE] = False
    return full | (shares[detections.piled].sum(axis=0) > 0.6)


def costs(
    detections: Detections,
    murky: Array | None = None,
    in_pile: Array | None = None,
    on_bar: float = MISSED_ON_BAR_PILE_NATS,
) -> Array:
    """In a `murky` place, something odd may have kept a checker from the detector.

    `in_pile` is what an unseen checker costs on each place that is full, and `on_bar` on another on the bar.
    """
    present = detections.expected > 0.5
    missed = np.full((BAR_PLACE + 1, 2), MISSED_NATS)
    missed[BAR_PLACE, present[BAR_PLACE]] = on_bar
    if murky is not None:
        missed[murky] = MISSED_IN_COST_NATS
    behind_wall = detections.wall.hidden_first
    missed[(detections.placing.gaps & (behind_wall == 0))[:, None] & present] = MISSED_IN_GAP_NATS
    piles = full_rows(detections)[:, None] & (detections.expected > 1.5)
    missed = np.where(piles, MISSED_IN_PILE_NATS if in_pile is None else in_pile[:, None], missed)

    chances = np.exp(-missed[:, :1, None] * COUNTS[:, None] - missed[:, 1:, None] * COUNTS)
    lone = detections.wall.blind & ~present.any(axis=1)
    chances[lone, 1, 0] = chances[lone, 0, 1] = np.exp(-MISSED_BEHIND_WALL_NATS)
    shares = detections.placing.shares
    # A checker behind the wall is of the side whose row it starts.
    row_light = detections.light @ shares / (shares.sum(axis=0) + 1e-9)
    chances = _with_one_more(chances, behind_wall, row_light)
    surest_first = np.argsort(-shares, axis=0)[: (shares > 1e-4).sum(axis=0).max()]
    for indexes, row in zip(surest_first, np.take_along_axis(shares, surest_first, axis=0), strict=True):
        chances = _with_one_more(chances, row, detections.light[indexes])
    return normalised(-np.log(chances + 1e-300))


def _with_one_more(before: Array, real: Array, is_light: Array) -> Array:
    """The chances of each count on each place, after one more checker that may be there, and may be light."""
    share, light = real[:, None, None], is_light[:, None, None]
    chances = before * (1 - share)
    chances[:, 1:] += before[:, :-1] * (share * light)
    chances[:, :, 1:] += before[:, :, :-1] * (share * (1 - light))
    return chances


def with_any_piles(detections: Detections) -> Array:
    """The costs for a board whose past is not known, so that a full row may hide a pile of any height."""
    table, full = costs(detections), full_rows(detections)
    table[full] = np.where(
        detections.expected[full, :1, None] > 1, *(np.minimum.accumulate(table[full], axis) for axis in (1, 2))
    )
    return table


def normalised(nats: Array) -> Array:
    return nats - nats.min(axis=(-2, -1), keepdims=True)


def against(table: Array, counts: Array) -> Array:
    """The cost of given counts on each place."""
    return table[np.arange(len(table)), counts[:, 0], counts[:, 1]]


def likeliest(table: Array) -> Array:
    return np.column_stack(np.divmod(table.reshape(len(table), -1).argmin(axis=1), len(COUNTS)))
