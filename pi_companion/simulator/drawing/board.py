"""Paints the board: its playing surface, points or grid, frame and trays."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from pi_companion.arrays import Array, Rng
from pi_companion.board.layout import COLUMNS, FULL_ROW, Layout, column_x
from pi_companion.simulator.drawing.canvas import Canvas, Colour, polygon, rectangle, shaded
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.optics import Light, Viewpoint

PointShape: TypeAlias = Literal["none", "triangle", "teardrop", "spear", "outline", "nested", "split"]
WHITE = (255.0, 255.0, 255.0)


@dataclass(frozen=True, slots=True)
class BoardLook:
    """The shape and the materials of a board. Lengths are in cells."""

    layout: Layout
    height: float
    bar_width: float
    surface: Material
    frame: Material
    points: tuple[Material, Material]
    point_shape: PointShape = "triangle"
    point_length: float = 4.6
    point_width: float = 0.98
    point_edge: Colour | None = None
    line: Colour = (60.0, 60.0, 60.0)
    line_width: float = 0.03
    band: Colour = (60.0, 110.0, 170.0)
    band_width: float = 0.1
    frame_width: float = 0.45
    tray_widths: tuple[float, float] = (0.0, 0.0)
    wall: float = 0.0
    gloss: float = 1.0

    @property
    def width(self) -> float:
        return COLUMNS + self.bar_width

    @property
    def corners(self) -> Array:
        return rectangle(-self.width / 2, -self.height / 2, self.width / 2, self.height / 2)

    @property
    def outline(self) -> Array:
        left, right = (
            self.width / 2 + self.frame_width + (tray and tray + self.frame_width) for tray in self.tray_widths
        )
        end = self.height / 2 + self.frame_width
        return rectangle(-left, -end, right, end)

    @property
    def fields(self) -> list[Array]:
        if self.layout.is_grid or self.bar_width == 0:
            return [self.corners]
        inner, outer, end = self.bar_width / 2, self.width / 2, self.height / 2
        return [rectangle(-outer, -end, -inner, end), rectangle(inner, -end, outer, end)]

    @property
    def trays(self) -> list[Array]:
        inner = self.width / 2 + self.frame_width
        return [
            rectangle(inner, 0.6, inner + width, self.height / 2) * (side, end)
            for side, width in zip((-1, 1), self.tray_widths, strict=True)
            for end in (-1, 1)
            if width
        ]


def paint_floor(canvas: Canvas, look: BoardLook, light: Light, rng: Rng) -> None:
    """The board's shadow on the table, and all that checkers stand on."""
    body = canvas.blank_mask()
    body.fill(look.outline, WHITE)
    canvas.darken(body.pixels, light.shadow, 0.2, light.shadow_shift((0, 0), look.wall + 0.1))
    _inlay(canvas, [look.outline], look.surface, rng)
    if look.point_shape != "none":
        _paint_points(canvas, look, rng)
    if look.layout.is_grid:
        _paint_grid(canvas, look, rng)


def paint_frame(canvas: Canvas, look: BoardLook, view: Viewpoint, light: Light, rng: Rng) -> Array:
    """Raise the frame. Returns the mask of its top, which hides what stands behind it."""
    top = canvas.blank_mask()
    if look.layout.is_grid and look.wall == 0:
        return top.pixels
    wells = [*look.fields, *look.trays]
    if rng.random() < 0.5:
        _inlay(canvas, look.trays, look.frame, rng)
    body = canvas.blank_mask()
    body.fill(look.outline, WHITE)
    top.fill(view.lift(look.outline, look.wall), WHITE)
    for well in wells:
        body.fill(well, (0, 0, 0))
        top.fill(view.lift(well, look.wall), (0, 0, 0))
    if look.wall:
        canvas.darken(body.pixels, light.shadow, light.softness, light.shadow_shift((0, 0), look.wall))
    for foot in [look.outline, *wells]:
        rim = view.lift(foot, look.wall)
        for edge in range(4):
            face = [foot[edge - 1], foot[edge], rim[edge], rim[edge - 1]]
            canvas.fill(face, shaded(look.frame.colour, rng.uniform(0.5, 0.95)))
    _through(canvas, top.pixels, look.frame, rng)
    bevel = shaded(look.frame.colour, rng.uniform(0.6, 1.4))
    for foot in [look.outline, *wells]:
        canvas.stroke(view.lift(foot, look.wall), bevel, 0.03, closed=True)
    if look.bar_width and not look.layout.is_grid:
        _paint_hinges(canvas, look, view, rng)
    return top.pixels


def _inlay(canvas: Canvas, outlines: list[Array], material: Material, rng: Rng) -> None:
    mask = canvas.blank_mask()
    for outline in outlines:
        mask.fill(outline, WHITE)
    _through(canvas, mask.pixels, material, rng)


def _through(canvas: Canvas, mask: Array, material: Material, rng: Rng) -> None:
    x, y, width, height = cv2.boundingRect(mask)
    if width and height:
        window = (slice(y, y + height), slice(x, x + width))
        weight = mask[window].astype(np.float32) / 255
        swatch = material.swatch(rng, (height, width), canvas.scale)
        canvas.pixels[window] = cv2.blendLinear(swatch, canvas.pixels[window], weight, 1 - weight)


def _point_outline(look: BoardLook, rng: Rng) -> Array:
    """One point, as (across, from its base)."""
    along = np.linspace(0, look.point_length, 40)
    half = look.point_width / 2 * (1 - along / look.point_length)
    if look.point_shape == "teardrop":
        bulb = look.point_width / 2
        taper = bulb * np.clip((look.point_length - along) / (look.point_length - bulb), 0, 1) ** rng.uniform(1, 2)
        half = np.where(along < bulb, np.sqrt(np.maximum(0, bulb**2 - (along - bulb) ** 2)), taper)
    elif look.point_shape == "spear":
        share = along / look.point_length
        half = look.point_width / 2 * (1 - share) ** rng.uniform(0.4, 2.2)
        half *= 1 + rng.uniform(0, 0.3) * np.sin(share * rng.uniform(8, 40))
    return np.concatenate([np.column_stack([half, along]), np.column_stack([-half, along])[::-1]])


def _paint_points(canvas: Canvas, look: BoardLook, rng: Rng) -> None:
    shape = _point_outline(look, rng)

    def placed(outline: Array, parity: int) -> list[Array]:
        return [
            outline * (1, -end) + (column_x(column, look.bar_width), end * look.height / 2)
            for end in (-1, 1)
            for column in range(COLUMNS)
            if (column + (end > 0)) % 2 == parity
        ]

    for parity, material in enumerate(look.points):
        other = look.points[1 - parity]
        if look.point_shape != "outline":
            _inlay(canvas, placed(shape, parity), material, rng)
        if look.point_shape == "nested":
            _inlay(canvas, placed(shape * (0.55, 0.65), parity), other, rng)
        if look.point_shape == "split":
            _inlay(canvas, placed(np.maximum(shape, 0), parity), other, rng)
        if edge := material.colour if look.point_shape == "outline" else look.point_edge:
            for outline in placed(shape, parity):
                canvas.stroke(outline, edge, look.line_width)


def _paint_grid(canvas: Canvas, look: BoardLook, rng: Rng) -> None:
    right, bottom = look.width / 2, look.height / 2
    for x in np.linspace(-right, right, round(look.width) + 1):
        canvas.stroke([(x, -bottom), (x, bottom)], look.line, look.line_width)
    for y in np.linspace(-bottom, bottom, (look.layout.rows or 0) + 1):
        canvas.stroke([(-right, y), (right, y)], look.line, look.line_width)
    reach = right + look.frame_width
    for y in {FULL_ROW - bottom, bottom - FULL_ROW} if look.layout.rows != 2 * FULL_ROW else {0.0}:
        band = np.array([(-reach, y + rng.normal(0, 0.03)), (reach, y + rng.normal(0, 0.03))])
        canvas.stroke(band + 0.03, shaded(look.band, 0.5), look.band_width)
        canvas.stroke(band, look.band, look.band_width)


def _paint_hinges(canvas: Canvas, look: BoardLook, view: Viewpoint, rng: Rng) -> None:
    end = look.height / 2 + look.frame_width
    if rng.random() < 0.8:
        canvas.stroke(view.lift([(0, -end), (0, end)], look.wall), shaded(look.frame.colour, 0.4), rng.uniform(0, 0.1))
    metal = shaded((70, 160, 195) if rng.random() < 0.6 else (185, 185, 185), rng.uniform(0.4, 1.3))
    across, along, at = min(look.bar_width / 2, rng.uniform(0.15, 0.5)), rng.uniform(0.25, 0.8), rng.uniform(2, 4)
    for y in (-at, at) if rng.random() < 0.8 else ():
        canvas.fill(view.lift(rectangle(-across, y - along, across, y + along), look.wall), metal)
        canvas.stroke(view.lift([(0, y - along), (0, y + along)], look.wall), shaded(metal, 0.6), 0.05)
        for screw in polygon((0, 0), 0.85, 4, np.pi / 4) * (across, along) + (0, y):
            canvas.disc(view.lift(screw, look.wall), 0.05, shaded(metal, 0.5))
