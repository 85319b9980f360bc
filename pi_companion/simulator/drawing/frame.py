"""Paints the raised frame of a board: its walls, what they mirror, and its hinges."""

from dataclasses import dataclass

import cv2
import numpy as np
import numpy.typing as npt

from pi_companion.arrays import Array, Rng
from pi_companion.simulator.drawing.board import WHITE, BoardLook, inlay, paint_through
from pi_companion.simulator.drawing.canvas import Canvas, polygon, rectangle, shaded
from pi_companion.simulator.drawing.optics import Light, Viewpoint

BLACK = (0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Wall:
    """One side of a half of the board that the camera sees from within."""

    axis: int
    """The coordinate that is the same all along it: 0 for x, 1 for y."""
    at: float
    face: Array
    """Its outline as it is seen against the board's plane."""
    field: Array
    """The corners of the half that it bounds."""

    def mirrored(self, point: npt.ArrayLike) -> Array:
        image = np.array(point, float)
        image[self.axis] = 2 * self.at - image[self.axis]
        return image


def walls_in_view(look: BoardLook, view: Viewpoint) -> list[Wall]:
    walls = []
    for field in look.fields:
        rim = view.lift(field, look.wall)
        for edge in range(4):
            axis = int(field[edge, 1] == field[edge - 1, 1])
            at = float(field[edge, axis])
            if (view.eye[axis] - at) * (field[:, axis].mean() - at) > 0:
                walls.append(Wall(axis, at, np.array([field[edge - 1], field[edge], rim[edge], rim[edge - 1]]), field))
    return walls


def paint_frame(canvas: Canvas, look: BoardLook, view: Viewpoint, light: Light, rng: Rng) -> Array:
    """Raise the frame. Returns the mask of where it hides what stands behind it."""
    top = canvas.blank_mask()
    if look.layout.is_grid and look.wall == 0:
        return top.pixels
    wells = [*look.fields, *look.trays]
    if rng.random() < 0.5:
        inlay(canvas, look.trays, look.frame, rng)
    body = canvas.blank_mask()
    body.fill(look.outline, WHITE)
    top.fill(view.lift(look.outline, look.wall), WHITE)
    for well in wells:
        body.fill(well, BLACK)
        top.fill(view.lift(well, look.wall), BLACK)
    if look.wall:
        canvas.darken(body.pixels, light.shadow, light.softness, light.shadow_shift((0, 0), look.wall))
    if light.occlusion and look.wall:
        canvas.darken(body.pixels, light.occlusion, look.wall * 0.4)
    floor = canvas.copy()
    for foot in [look.outline, *wells]:
        rim = view.lift(foot, look.wall)
        for edge in range(4):
            face = [foot[edge - 1], foot[edge], rim[edge], rim[edge - 1]]
            canvas.fill(face, shaded(look.frame.colour, rng.uniform(0.5, 0.95)))
    hiding = _hiding(top, look, view)
    if look.lining or look.lacquer:
        _finish_walls(canvas, floor, look, view, rng)
        paint_through(canvas, hiding, look.frame, rng)
        canvas.darken(cv2.subtract(hiding, top.pixels), rng.uniform(0, 0.5), 0.01)
    paint_through(canvas, top.pixels, look.frame, rng)
    bevel = shaded(look.frame.colour, rng.uniform(0.6, 1.4))
    for foot in [look.outline, *wells]:
        canvas.stroke(view.lift(foot, look.wall), bevel, 0.03, closed=True)
    if look.bar_width and not look.layout.is_grid:
        _paint_hinges(canvas, look, view, rng)
    return hiding


def blend_on_wall(canvas: Canvas, image: Canvas, wall: Wall, strength: float) -> None:
    """Let a wall show some of `image`, which is a copy of the canvas's window round that wall."""
    mask, window = image.blank_mask(), canvas.window(wall.face)
    mask.fill(wall.face, WHITE)
    weight = mask.pixels * np.float32(strength / 255)
    canvas.pixels[window] = cv2.blendLinear(image.pixels, canvas.pixels[window], weight, 1 - weight)


def _hiding(top: Canvas, look: BoardLook, view: Viewpoint) -> Array:
    """The frame's top, and the outside of a wall so tall that it stands in front of the playing surface."""
    hiding = top.copy()
    hiding.fill(look.corners, WHITE)
    for well in [*look.fields, *look.trays]:
        hiding.fill(view.lift(well, look.wall), BLACK)
    return np.maximum(hiding.pixels, top.pixels)


def _finish_walls(canvas: Canvas, floor: Canvas, look: BoardLook, view: Viewpoint, rng: Rng) -> None:
    for wall in walls_in_view(look, view):
        image = canvas.copy(canvas.window(wall.face))
        if not image.pixels.size:
            continue
        if look.lining:
            swatch = look.lining.swatch(rng, image.pixels.shape[:2], canvas.scale)
            image.pixels = cv2.convertScaleAbs(swatch, alpha=rng.uniform(0.55, 1.05))
            blend_on_wall(canvas, image, wall, 1)
        if look.lacquer:
            move = np.column_stack([np.eye(2), floor.to_pixels(wall.mirrored(image.origin))])
            move[wall.axis, wall.axis] = -1
            image.pixels = cv2.warpAffine(floor.pixels, move, image.pixels.shape[1::-1], flags=cv2.WARP_INVERSE_MAP)
            blend_on_wall(canvas, image, wall, look.lacquer * 0.8)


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
