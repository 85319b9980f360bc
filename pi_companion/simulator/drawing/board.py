"""Paints the board: its playing surface, and its points or grid."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from pi_companion.arrays import Array, Rng
from pi_companion.board.layout import COLUMNS, FULL_ROW, Layout, column_x
from pi_companion.simulator.drawing.canvas import Canvas, Colour, rectangle, shaded
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.optics import Light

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
    lining: Material | None = None
    """What the walls are faced with. Without one they are a plain shade of the frame."""
    lacquer: float = 0.0
    """How strongly the walls mirror the surface and the checkers, from 0 to 1."""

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
    inlay(canvas, [look.outline], look.surface, rng)
    if look.point_shape != "none":
        _paint_points(canvas, look, rng)
    if look.layout.is_grid:
        _paint_grid(canvas, look, rng)


def inlay(canvas: Canvas, outlines: list[Array], material: Material, rng: Rng) -> None:
    mask = canvas.blank_mask()
    for outline in outlines:
        mask.fill(outline, WHITE)
    paint_through(canvas, mask.pixels, material, rng)


def paint_through(canvas: Canvas, mask: Array, material: Material, rng: Rng) -> None:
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
            inlay(canvas, placed(shape, parity), material, rng)
        if look.point_shape == "nested":
            inlay(canvas, placed(shape * (0.55, 0.65), parity), other, rng)
        if look.point_shape == "split":
            inlay(canvas, placed(np.maximum(shape, 0), parity), other, rng)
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
