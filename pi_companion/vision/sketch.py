"""Draws what the reader saw onto the picture that it saw it in."""

from collections.abc import Collection
from math import inf

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE, COLUMNS
from pi_companion.vision.board.geometry import UNIT_CORNERS
from pi_companion.vision.checkers.detections import Detections
from pi_companion.vision.checkers.placing import columns_x

MIN_PIXELS_A_CELL = 45
BLACK, WHITE, GREEN, AMBER, MAGENTA = (0, 0, 0), (255, 255, 255), (90, 230, 90), (0, 180, 255), (255, 0, 255)


def sketch(
    picture: Picture, detections: Detections, counts: Array, doubtful: Collection[int] = (), side: float = inf
) -> Picture:
    """Light's checkers get a ring and dark's a cross. Each place gets its count, with a `?` if it is in doubt.

    A checker that is faint, or looks like the other side's, is marked in amber. The drawing is no longer than `side`.
    """
    geometry = detections.geometry
    zoom = min(max(1.0, MIN_PIXELS_A_CELL / geometry.pixels_a_cell), side / max(picture.shape[:2]))
    canvas = cv2.resize(picture, None, fx=zoom, fy=zoom)
    cell = geometry.pixels_a_cell * zoom
    pen = max(1, round(cell / 25))

    def pixels(points: Array) -> Array:
        return np.round(geometry.to_picture(points) * zoom).astype(np.int32)

    def line(points: Array, colour: tuple[int, int, int]) -> None:
        for ink, width in ((BLACK, pen + 2), (colour, pen)):
            cv2.polylines(canvas, [pixels(points)], False, ink, width, cv2.LINE_AA)

    for side in (-1, 1):
        corners = (UNIT_CORNERS * (3, geometry.height / 2) + (side * (3 + geometry.bar_width / 2), 0))[[0, 1, 2, 3, 0]]
        line(np.concatenate([np.linspace(corners[edge], corners[edge + 1], 8) for edge in range(4)]), GREEN)
    for spot in detections.flattener.lattice(4)[::2, ::2][detections.cover[::2, ::2]]:
        cv2.circle(canvas, pixels(spot).tolist(), pen, MAGENTA, cv2.FILLED)
    angles = np.linspace(0, 2 * np.pi, 24)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * detections.diameter * 0.28
    cross = [UNIT_CORNERS[::2] * 0.17, UNIT_CORNERS[1::2] * 0.17]
    for face, shares, looks_light in zip(
        detections.faces, detections.placing.shares, detections.light > 0.5, strict=True
    ):
        has_light, has_dark = counts[shares.argmax()] > 0
        is_light = looks_light if has_light == has_dark else has_light
        if shares.sum() > 0.15:
            for stroke in [ring] if is_light else cross:
                line(face + stroke, WHITE if shares.sum() > 0.85 and is_light == looks_light else AMBER)

    xs, end = columns_x(geometry), geometry.height / 2 + 0.35
    for place, (light_count, dark_count) in enumerate(counts.tolist()):
        text = " ".join(f"{count}{letter}" for count, letter in ((light_count, "L"), (dark_count, "D")) if count)
        text += "?" * (place in doubtful)
        spot = (0, end) if place == BAR_PLACE else (xs[place % COLUMNS], -end if place < COLUMNS else end)
        if text:
            label(canvas, text, pixels(np.array(spot)), cell / 85, AMBER if place in doubtful else WHITE)
    return canvas


def label(canvas: Picture, text: str, centre: Array, size: float, colour: tuple[int, int, int]) -> None:
    thickness = max(1, round(size * 2))
    extent = np.array(cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, thickness)[0])
    left, top = np.clip(centre - extent // 2, 3, canvas.shape[1::-1] - extent - 3).tolist()
    width, height = extent.tolist()
    cv2.rectangle(canvas, (left - 3, top - 3), (left + width + 3, top + height + 3), BLACK, cv2.FILLED)
    cv2.putText(canvas, text, (left, top + height), cv2.FONT_HERSHEY_SIMPLEX, size, colour, thickness, cv2.LINE_AA)
