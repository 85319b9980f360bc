"""Inlay, print and fittings: what a board's maker puts on it that may pass for a checker or a die."""

from itertools import pairwise

import cv2
import numpy as np

from calibration.training.looks import any_colour, any_material, deep, pale, pick
from pi_companion.arrays import Array, Rng
from pi_companion.board.layout import COLUMNS, column_x
from pi_companion.simulator.drawing.board import BoardLook, inlay
from pi_companion.simulator.drawing.canvas import Canvas, Colour, heading, polygon, rectangle, shaded
from pi_companion.simulator.drawing.clock import GameClock, paint_clock
from pi_companion.simulator.drawing.renderer import Renderer


def ornament_surface(canvas: Canvas, board: BoardLook, rng: Rng) -> None:
    inks = [pick(rng, board.points).colour, shaded(board.surface.colour, rng.uniform(0.4, 1.5)), any_colour(rng)]
    bases = [(column_x(column, board.bar_width), end) for column in range(COLUMNS) for end in (-1, 1)]
    for chance, paint in ((0.1, _veneers), (0.12, _middle_band), (0.2, _edged_points), (0.14, _panels)):
        if rng.random() < chance:
            paint(canvas, board, [*inks, pale(rng), deep(rng)], rng)
    if rng.random() < 0.5:
        radius, seed = rng.uniform(0.35, 1.0) if rng.random() < 0.4 else rng.uniform(0.9, 2.2), int(rng.integers(2**31))
        for side in (-1, 1):
            _rosette(canvas, np.array([side * (3 + board.bar_width / 2), 0]), radius, inks, np.random.default_rng(seed))
    if rng.random() < 0.14:
        _medallions(canvas, board, [*inks, pale(rng), deep(rng)], rng)
    if rng.random() < 0.2:
        radius, corners, ink = rng.uniform(0.08, 0.3), pick(rng, [4, 4, 6, 20]), pick(rng, inks)
        inset = board.point_length if rng.random() < 0.7 else rng.uniform(0.3, 2.5)
        for x, end in bases:
            canvas.fill(polygon((x, end * (board.height / 2 - inset)), radius, corners), ink)
    if rng.random() < 0.15:
        # Carved boards have a round niche for the first checker of each point.
        depth, ink = rng.uniform(0.25, 0.55), shaded(board.frame.colour, rng.uniform(0.6, 1.2))
        arc = polygon((0, 0.5), 0.48, 24, np.pi)[:13]
        niche = np.concatenate([[(-0.5, 0), (-0.5, depth)], arc[arc[:, 1] <= depth], [(0.5, depth), (0.5, 0)]])
        for x, end in bases:
            outline = niche * (1, -end) + (x, end * board.height / 2)
            canvas.fill(outline, ink)
            canvas.stroke(outline, shaded(ink, 0.5), 0.04)
    if rng.random() < 0.1:
        # Inlaid boards have a border of small tiles round each half.
        inset, size, corners = rng.uniform(0.1, 0.5), rng.uniform(0.06, 0.22), pick(rng, [3, 4, 6])
        for field in board.fields:
            path = field - np.sign(field - field.mean(axis=0)) * inset
            for start, end in zip(path, np.roll(path, 1, axis=0), strict=True):
                for index, spot in enumerate(np.linspace(start, end, int(np.linalg.norm(end - start) / size / 2))):
                    canvas.fill(polygon(spot, size, corners), inks[index % 2 * 2])
    if rng.random() < 0.12:
        ink, reach = pick(rng, inks), max(0.3, board.height / 2 - board.point_length)
        for _ in range(rng.integers(6, 30)):
            turns = np.linspace(0, rng.uniform(3, 10), 24) + rng.uniform(0, 6)
            curl = heading(turns).T * np.linspace(rng.uniform(0.2, 0.7), 0.05, 24)[:, None]
            canvas.stroke(curl + rng.uniform((-6, -reach), (6, reach)), ink, rng.uniform(0.02, 0.08))


def _rosette(canvas: Canvas, centre: Array, radius: float, inks: list[Colour], rng: Rng) -> None:
    if rng.random() < 0.25:
        canvas.write("".join(rng.choice(list("ABGOQDfmo8"), rng.integers(1, 4))), centre, radius * 0.8, pick(rng, inks))
        return
    corners, squash = pick(rng, [4, 4, 8, 12, 16, 32]), (1, 1 if rng.random() < 0.7 else rng.uniform(0.4, 0.8))
    for share in sorted(rng.uniform(0.15, 1, rng.integers(1, 6)), reverse=True):
        # A plain disc of a checker's size would be a checker in all but its label.
        notch = rng.uniform(0.4, 0.75) if radius * share < 0.7 or rng.random() < 0.5 else 1.0
        star = polygon((0, 0), radius * share, corners * 2) * np.tile([[1.0], [notch]], (corners, 1)) * squash + centre
        if rng.random() < 0.6:
            canvas.fill(star, pick(rng, inks))
        else:
            canvas.stroke(star, pick(rng, inks), rng.uniform(0.02, 0.1), closed=True)


def _tiles(canvas: Canvas, path: Array, size: float, inks: list[Colour], corners: int) -> None:
    """A line of small tiles in turns of colour, as in mosaic or stitching."""
    for start, end in pairwise(path):
        tile = polygon((0, 0), size, corners, np.arctan2(*(end - start)[::-1]) + np.pi / 4)
        for index, spot in enumerate(np.linspace(start, end, int(np.linalg.norm(end - start) / size / 1.8))):
            canvas.fill(tile + spot, inks[index % len(inks)])


def _some(inks: list[Colour], rng: Rng) -> list[Colour]:
    return [inks[index] for index in rng.permutation(len(inks))[: rng.integers(2, 4)]]


def _veneers(canvas: Canvas, board: BoardLook, inks: list[Colour], rng: Rng) -> None:
    """Each strip of wood has its own shade."""
    for column in range(COLUMNS):
        for end in (-1, 1):
            x = column_x(column, board.bar_width)
            window = canvas.window([(x, 0), (x + 0.97, end * board.height / 2)])
            if canvas.pixels[window].size:
                canvas.pixels[window] = cv2.convertScaleAbs(canvas.pixels[window], alpha=rng.uniform(0.75, 1.2))


def _middle_band(canvas: Canvas, board: BoardLook, inks: list[Colour], rng: Rng) -> None:
    reach = max(0.2, board.height / 2 - board.point_length) * rng.uniform(0.5, 1)
    band = rectangle(-board.width / 2, -reach, board.width / 2, reach)
    inlay(canvas, [band], any_material(rng, pick(rng, inks), 0.4), rng)
    canvas.stroke(band, pick(rng, inks), rng.uniform(0.03, 0.14), closed=True)


def _edged_points(canvas: Canvas, board: BoardLook, inks: list[Colour], rng: Rng) -> None:
    """Stitches or mosaic along each point's sides, or a line of dots or flowers up its middle."""
    size, colours, corners = rng.uniform(0.05, 0.14), _some(inks, rng), pick(rng, [3, 4, 4, 8])
    half, length = board.point_width / 2 * rng.uniform(0.6, 1), board.point_length * rng.uniform(0.6, 1)
    path = np.array([(-half, 0), (0, length), (half, 0)])
    if rng.random() < 0.35:
        path, size = np.array([(0, 0.3), (0, length * 0.7)]), size * 2
    for column in range(COLUMNS):
        for end in (-1, 1):
            base = (column_x(column, board.bar_width), end * board.height / 2)
            _tiles(canvas, path * (1, -end) + base, size, colours, corners)


def _panels(canvas: Canvas, board: BoardLook, inks: list[Colour], rng: Rng) -> None:
    """Squares and lozenges of mosaic, one within another, in the middle of each half."""
    reach = np.array([rng.uniform(1.2, 2.8), max(0.8, board.height / 2 - board.point_length) * rng.uniform(0.8, 1.5)])
    for share in (1.0, *sorted(rng.uniform(0.3, 0.9, rng.integers(3)), reverse=True)):
        outline = (rectangle(-1, -1, 1, 1) if rng.random() < 0.5 else polygon((0, 0), 1, pick(rng, [4, 8]))) * reach
        panels = [outline * share + field.mean(axis=0) for field in board.fields]
        inlay(canvas, panels, any_material(rng, pick(rng, inks), 0.6), rng)
        size, colours, corners = rng.uniform(0.06, 0.2), _some(inks, rng), pick(rng, [3, 4, 4, 8])
        for panel in panels:
            _tiles(canvas, np.concatenate([panel, panel[:1]]), size, colours, corners)


def _medallion(canvas: Canvas, centre: Array, radius: float, inks: list[Colour], rng: Rng) -> None:
    """Round or square, and flush with what it is set in. Its pattern reaches its edge, which a checker's does not."""
    canvas.fill(polygon(centre, radius, pick(rng, [4, 6, 8, 24, 24]), np.pi / 4), pick(rng, inks))
    petals = pick(rng, [4, 5, 6, 8, 12])
    for ring in (rng.uniform(0.75, 1.1), rng.uniform(0.25, 0.55)):
        ink, corners, size = pick(rng, inks), pick(rng, [3, 4, 10]), radius * ring * rng.uniform(1.2, 2.6) / petals
        for index, middle in enumerate(polygon(centre, radius * ring, petals)):
            canvas.fill(polygon(middle, size, corners, index * 2 * np.pi / petals), ink)
    canvas.disc(centre, radius * rng.uniform(0, 0.25), pick(rng, inks))


def _medallions(canvas: Canvas, board: BoardLook, inks: list[Colour], rng: Rng) -> None:
    radius, seed = rng.uniform(0.2, 0.65), int(rng.integers(2**31))
    if rng.random() < 0.4:
        inset, radius = pick(rng, [0.5, board.point_length, board.point_length + 0.3]), min(radius, 0.42)
        spots = [
            np.array([column_x(column, board.bar_width), end * (board.height / 2 - inset)])
            for column in range(COLUMNS)
            for end in (-1, 1)
        ]
    else:
        offsets = np.linspace(-1, 1, pick(rng, [3, 3, 5])) * rng.uniform(0, 2.3)
        spots = [field.mean(axis=0) + np.array([x, 0]) for field in board.fields for x in offsets]
    for spot in spots:
        _medallion(canvas, spot, radius, inks, np.random.default_rng(seed))


def fit_out(renderer: Renderer, rng: Rng) -> None:
    """Add what lies on the raised frame or beside it: pads, inlay, a clock, and checkers on edge in the trays."""
    canvas, board, view = renderer.empty, renderer.look.board, renderer.view
    if board.layout.is_grid:
        return
    inks = [board.points[0].colour, board.points[1].colour, pale(rng), deep(rng), any_colour(rng)]
    half_bar = board.bar_width / 2
    if half_bar > 0.2 and rng.random() < 0.2:
        along, at = rng.uniform(0.4, 1.2), rng.uniform(2, 4.2)
        pad = rectangle(-half_bar, -along, half_bar, along) * (rng.uniform(0.6, 1), 1)
        pads = [view.lift(pad + np.array([0, y]), board.wall) for y in (-at, at)]
        inlay(canvas, pads, any_material(rng, pick(rng, inks), 0.3), rng)
    if half_bar > 0.2 and rng.random() < 0.12:
        radius, seed = min(half_bar, 0.55) * rng.uniform(0.5, 0.9), int(rng.integers(2**31))
        for y in np.linspace(-1, 1, pick(rng, [2, 3, 5])) * rng.uniform(1.5, 4.5):
            _medallion(canvas, view.lift((0, y), board.wall), radius, inks, np.random.default_rng(seed))
    if rng.random() < 0.15:
        size, colours = min(board.frame_width * 0.4, rng.uniform(0.07, 0.25)), _some(inks, rng)
        for field in board.fields:
            path = field + np.sign(field - field.mean(axis=0)) * size * 1.1
            _tiles(canvas, view.lift(np.concatenate([path, path[:1]]), board.wall), size, colours, 4)
    for tray in board.trays:
        if rng.random() < 0.25:
            checker, x = pick(rng, renderer.look.checkers), tray[:, 0].mean()
            radius, pitch = min(checker.diameter, np.ptp(tray[:, 0])) / 2, max(checker.thickness, 0.15)
            for y in np.arange(tray[:, 1].min(), tray[:, 1].max() - pitch, pitch)[: rng.integers(1, 15)]:
                for share, gain in ((1, 0.6), (0.8, 0.85), (0.45, 1.05)):
                    edge = rectangle(x - radius * share, y, x + radius * share, y + pitch * 0.85)
                    canvas.fill(view.lift(edge, board.wall), shaded(checker.material.colour, gain))
    if rng.random() < 0.12:
        x = pick(rng, [-1, 1]) * (board.width / 2 + rng.uniform(1.2, 2.5))
        clock = GameClock(x, rng.normal(0, 1.5), rng.normal(np.pi / 2, 0.1), case=pick(rng, inks))
        paint_clock(canvas, clock, (rng.uniform(0, 900), rng.uniform(0, 900)))
