"""Settles where the board is, from given corners, the finder, or the checkers themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import COLUMNS, FULL_ROW, Layout
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.board.finder import four_corners, upright
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry, homography, transform
from pi_companion.vision.checkers.detections import Scanner, flattener_for
from pi_companion.vision.checkers.detector import detect
from pi_companion.vision.checkers.placing import columns_x

SHAPES = ("classic", "joompex", "joompex-14x10", "joompex-12x12")
"""The built-in layouts that a picture can tell apart."""
SEARCH_SIZES_PIXELS = (640, 896, 448)
MIN_OPENING_CHECKERS = 26
CERTAIN_AGREEMENT = 0.95
"""A wrong layout can come near this: ten rows of a grid of twelve reach 0.9."""
MAX_MISFIT_SHARE = 0.6
"""To replace a given layout, another may leave only this share of what the given one lacks of full agreement."""


def choices(layout: Layout | None) -> list[Layout]:
    return [layout] if layout else [load_layout(name) for name in SHAPES]


def other_shape(scanner: Scanner, picture: Picture, layout: Layout, fitted: Geometry | None) -> Geometry | None:
    """The board, if the picture shows it to be of another shape than `layout`, whose best outline is `fitted`."""
    finder, shapes = scanner.finder, choices(None)
    agreement = finder.agreement(picture, fitted) if fitted else 0.0
    if agreement >= CERTAIN_AGREEMENT:
        return None
    found = [find_board(scanner, picture, shapes), finder.refine(picture, fitted.corners, shapes) if fitted else None]
    misfits = {geometry: 1 - finder.agreement(picture, geometry) for geometry in found if geometry}
    shown = min(misfits, key=misfits.__getitem__, default=None)
    if shown is None or _shape(shown.layout) == _shape(layout):
        return None
    return shown if misfits[shown] <= MAX_MISFIT_SHARE * (1 - agreement) else None


def _shape(layout: Layout) -> tuple[int | None, float | None] | None:
    """What a picture of the empty board shows of its layout. All boards with triangles are alike."""
    return (layout.rows, layout.bar_width) if layout.is_grid else None


def at_corners(scanner: Scanner, picture: Picture, corners: Array, layouts: Sequence[Layout]) -> Geometry:
    """For a board that the finder does not recognise: the corners are believed, and the checkers measure the bar."""
    geometry = Geometry.guess(layouts[0], corners, picture)
    if geometry.layout.bar_width is not None:
        return geometry
    flattener = flattener_for(geometry)
    found = detect(scanner.detector, flattener.flatten(picture))
    across = flattener.to_board(found.pixels[found.logits > 0])[:, :1] / geometry.half_size[0]

    def misfit(trial: Geometry) -> float:
        offsets = np.abs(across * trial.half_size[0] - columns_x(trial)).min(axis=1)
        return float(np.minimum(offsets, 0.3).sum()) + 0.05 * abs(trial.bar_width - geometry.bar_width)

    trials = [replace(geometry, bar_width=float(width)) for width in np.arange(0, 2.5, 0.05)]
    return min(trials, key=misfit).in_proportion(picture)


def round_opening(scanner: Scanner, picture: Picture, layouts: Sequence[Layout]) -> Iterator[Geometry]:
    """Guesses from the checkers alone. In the opening position, one stands in each corner of the board."""
    for size in SEARCH_SIZES_PIXELS:
        zoom = size / max(picture.shape[:2])
        if min(picture.shape[:2]) * zoom < 64:
            continue
        found = detect(scanner.detector, cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
        spots = found.plain_pixels / zoom
        if len(spots) < MIN_OPENING_CHECKERS:
            continue
        neighbours = np.sort(np.linalg.norm(spots[:, None] - spots, axis=2), axis=1)[:, 1]
        centres = four_corners(spots[neighbours < 1.7 * np.median(neighbours)])
        if centres is None:
            continue
        for turn in (0, 1):
            corners = transform(UNIT_CORNERS * (1.085, 1.095), homography(UNIT_CORNERS, np.roll(centres, turn, axis=0)))
            for layout in layouts:
                yield upright(at_corners(scanner, picture, corners, [layout]))


def find_board(scanner: Scanner, picture: Picture, layouts: list[Layout]) -> Geometry | None:
    """The finder's answer. A square grid looks the same after a quarter turn, so its checkers say which way it lies."""
    found = scanner.finder.find(picture, layouts)
    if found is None or found.layout.rows != COLUMNS:
        return found
    flattener = flattener_for(found)
    faces = flattener.to_board(detect(scanner.detector, flattener.flatten(picture)).plain_pixels)
    cells = np.floor(faces[(np.abs(faces) < found.half_size).all(axis=1)] + found.half_size).astype(int)
    taken = np.zeros((COLUMNS, COLUMNS), bool)
    taken[cells[:, 1], cells[:, 0]] = True
    if _in_rows(taken.T) <= _in_rows(taken):
        return found
    turned = scanner.finder.refine(picture, np.roll(found.corners, 1, axis=0), [found.layout])
    return upright(turned) if turned else found


def _in_rows(taken: Array) -> int:
    """How many of the taken cells lie in an unbroken row from the top or the bottom edge."""
    return int(sum(np.cumprod(each[:FULL_ROW], axis=0).sum() for each in (taken, taken[::-1])))
