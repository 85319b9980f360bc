"""Shares each detected checker out among the places where it may stand."""

from dataclasses import dataclass

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE, COLUMNS, FULL_ROW, Zone, column_x
from pi_companion.vision.board.geometry import Geometry
from pi_companion.vision.networks import sigmoid

SLOP_CELLS = 0.16
"""The spread of a checker's centre about where it belongs."""
PILED_SLOP_RATIO = 1.3
"""A checker is laid on others less exactly than on its point."""
AGAINST_WALL_CELLS = (0.0, 0.55, 0.9), (0.0, 0.25, 0.0)
"""By how far outside an outer point a checker lies, how much of that is excused. Some boards have room there."""
IN_ROW_NATS = 1.0
"""A detection that continues a row is that much likelier to be real."""
MAX_DETECTION_NATS = 9.0
BAR_NATS = 1.5
BAND_NATS = 2.2
"""More than for a bar, because the fifth piece of every full row stands right beside the band."""
STRAY_NATS = 6.0
"""Against a real checker lying on the playing surface but on no point."""
OTHER_SIDE_NATS = 2.0
EARLY_PILE_NATS = 3.0
"""Against a pile on a row that still has room."""
HOLE_NATS = 1.5
"""Against a checker belonging anywhere else, if a row goes on from it and would otherwise have a hole."""
GAP_PITCHES = 1.7
"""Neighbours this far apart have room for an unseen checker between them."""


@dataclass(frozen=True, slots=True)
class Placing:
    """Which place each detected checker belongs to."""

    shares: Array
    """For each detection, the probability that it is a checker on each place."""
    gaps: Array
    """Which places have a hole in their row."""
    pitch: float
    """From one checker of a row to the next, in cells."""


def columns_x(geometry: Geometry) -> Array:
    return np.array([column_x(column, geometry.bar_width) for column in range(COLUMNS)])


def bar_zones(geometry: Geometry) -> list[Zone]:
    reach, end = max(0.05, geometry.bar_width / 2 - 0.25), geometry.height / 2
    between_halves = [Zone(x=(-reach, reach), y=(-end, end))] if geometry.bar_width > 0.15 else []
    return [*geometry.layout.bar, *between_halves]


def distance_to(zones: list[Zone], x: Array, y: Array) -> Array:
    squares = np.full(np.broadcast(x, y).shape, np.inf)
    for zone in zones:
        squares = np.minimum(squares, (x - x.clip(*zone.x)) ** 2 + (y - y.clip(*zone.y)) ** 2)
    return np.sqrt(squares)


def place(geometry: Geometry, faces: Array, logits: Array, piled: Array, light: Array, diameter: float) -> Placing:
    """`faces` are in board coordinates, `logits` say how real each is, and `light` is a logit too."""
    layout, xs = geometry.layout, columns_x(geometry)
    sure = (logits > 0.5) & ~piled
    lean = _parallax(geometry, faces, sure)
    spots = faces - lean * (1 + piled[:, None])
    offsets = np.abs(spots[:, :1] - xs)
    if not layout.is_grid:
        outwards = np.abs(spots[:, :1]) - xs[-1]
        offsets -= np.interp(outwards, *AGAINST_WALL_CELLS) * (offsets == offsets.min(axis=1, keepdims=True))
    on_bar = faces - lean * (1 if layout.is_grid else 1.7)
    to_bar = distance_to(bar_zones(geometry), *on_bar.T)
    in_row = (logits > -1) & (offsets.min(axis=1) <= 0.5) & ((to_bar > 0.05) | (not layout.is_grid))
    columns = offsets.argmin(axis=1)
    pitch = geometry.height / layout.rows if layout.rows else _pitch(spots, columns, sure & in_row, diameter)

    # From here on, arrays have a row for each detection and a column for each point.
    depths = (geometry.height / 2 + spots[:, 1:] * np.repeat([1, -1], COLUMNS)) / pitch
    middle = geometry.height / 2 / pitch
    in_column = columns[:, None] == np.arange(BAR_PLACE) % COLUMNS
    row, holes = _row_costs(depths, in_row[:, None] & in_column, light)
    row += _leaving_a_hole(depths, (in_row & sure)[:, None] & in_column & (depths < middle))
    if layout.is_grid:
        along = _slop(np.maximum(depths - FULL_ROW + 0.5, 0.5 - layout.overhang - depths)) + row.clip(max=3.5) * 0.6
    else:
        along = row + _slop(-depths * pitch) + np.clip(depths - middle + 0.3, 0, None) * 2
    standing = (logits > np.where(piled, 2, 0))[:, None] & in_column & (depths < FULL_ROW + 0.3)
    early = piled[:, None] * EARLY_PILE_NATS * np.clip(FULL_ROW - standing.sum(axis=0), 0, 1.5)
    to_bar_nats = BAND_NATS + _slop(to_bar) if layout.is_grid else BAR_NATS + _slop(to_bar * 0.8)
    costs = np.column_stack(
        [np.tile(_slop(offsets / np.where(piled, PILED_SLOP_RATIO, 1)[:, None]), 2) + along + early, to_bar_nats]
    )
    gaps = np.append(holes < min(FULL_ROW, middle - 0.4), False)

    off_surface = (np.abs(spots) > geometry.half_size + 0.05).any(axis=1) & (costs.min(axis=1) > BAND_NATS + 0.5)
    stray = np.where(off_surface, 0, STRAY_NATS)
    odds = np.exp(np.clip(logits[:, None] + IN_ROW_NATS - costs, -40, 40))
    odds[distance_to(list(layout.trays), *spots.T) == 0] = 0
    nowhere = 1 + np.exp(np.clip(logits - stray, -40, 40)) * sigmoid(2 * (costs.min(axis=1) - 3.5))
    shares = odds / (odds.sum(axis=1) + nowhere)[:, None]
    return Placing(shares.clip(0, 1 - np.exp(-MAX_DETECTION_NATS)), gaps, pitch)


def _slop(distance: Array) -> Array:
    """The cost of lying this many cells from where a checker belongs. Far off, it grows only in proportion."""
    spread = np.maximum(distance, 0) / SLOP_CELLS
    return np.where(spread < 3.5, spread**2 / 2, 3.5 * spread - 6.125)


def _parallax(geometry: Geometry, faces: Array, sure: Array) -> Array:
    """How far each face appears from its foot. Faces are raised, so they all lean away from the camera."""
    terms = np.column_stack([np.ones(len(faces)), faces / geometry.half_size])
    lean = np.zeros_like(faces)
    lines = [columns_x(geometry)]
    if geometry.layout.is_grid:
        lines.append(np.arange(geometry.height) + 0.5 - geometry.height / 2)
    usable = sure & (np.abs(faces) < geometry.half_size).all(axis=1)
    for axis, centres in enumerate(lines):
        for _ in range(4):
            feet = faces[:, axis] - lean[:, axis]
            error = feet - centres[np.abs(feet[:, None] - centres).argmin(axis=1)]
            weighted = terms.T * usable / (1 + (error / SLOP_CELLS) ** 2) ** 2
            lean[:, axis] = terms @ np.linalg.solve(weighted @ terms + np.eye(3), weighted @ (error + lean[:, axis]))
    return lean


def _pitch(spots: Array, columns: Array, used: Array, diameter: float) -> float:
    order = np.lexsort((spots[used, 1], columns[used]))
    steps = np.diff(spots[used, 1][order])[np.diff(columns[used][order]) == 0]
    steps = steps[(steps > 0.7 * diameter) & (steps < 1.45 * diameter)]
    return float(np.median([diameter, *steps]))


def _leaving_a_hole(depths: Array, members: Array) -> Array:
    """Against each detection standing on each point, when its own row needs it."""
    is_fellow = members @ members.T & ~np.eye(len(members), dtype=bool)
    own_depths = (depths * members).sum(axis=1)
    steps = own_depths - own_depths[:, None]
    is_followed, is_doubled = ((is_fellow & (np.abs(steps - pitches) < 0.45)).any(axis=1) for pitches in (1, 0))
    return HOLE_NATS * ((is_followed & ~is_doubled)[:, None] & ~members)


def _row_costs(depths: Array, members: Array, light: Array) -> tuple[Array, Array]:
    """Against each detection continuing each row, which starts at depth 0, and the depth of each row's first hole."""

    def link(step: Array) -> Array:
        slack = np.maximum(step - 1.25, 0)
        return np.minimum(2.5 * slack, 2 + 0.6 * slack)

    costs = link(depths + 0.5)
    member_depths = np.where(members & (depths > -0.2), depths, np.inf)
    nearest_first = member_depths.argsort(axis=0)[: np.isfinite(member_depths).sum(axis=0).max()]
    rows = np.arange(depths.shape[1])
    reached, holes = np.full(len(rows), -0.5), np.full(len(rows), np.inf)
    for member in nearest_first:
        depth = member_depths[member, rows]
        holes = np.where(depth > reached + GAP_PITCHES, np.minimum(holes, depth), holes)
        reached = depth
        other_side = OTHER_SIDE_NATS * sigmoid(-light[:, None] * np.tanh(light[member]))
        through = costs[member, rows] + link(depths - reached) + other_side
        costs = np.where(depths > reached, np.minimum(costs, through), costs)
    return costs, holes
