"""Puts the board, the checkers, the dice and the hands together into a picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.board import BoardLook, paint_floor
from pi_companion.simulator.drawing.canvas import WHOLE, Canvas, Window, polygon
from pi_companion.simulator.drawing.checkers import CheckerLook, CheckerPainter, Piece
from pi_companion.simulator.drawing.dice import paint_die
from pi_companion.simulator.drawing.frame import blend_on_wall, paint_frame, walls_in_view
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover, Die, paint_cover
from pi_companion.simulator.drawing.optics import Light, Viewpoint

MAP_STEP_PIXELS = 8
MAX_REACH_CELLS = 17
MAX_PIXELS_A_CELL = 52


@dataclass(frozen=True, slots=True)
class TableLook:
    """How a board, both sides' checkers and the table under them look."""

    board: BoardLook
    checkers: tuple[CheckerLook, CheckerLook]
    table: Material
    seed: int


class Renderer:
    """Draws one table as one camera sees it under one lamp."""

    def __init__(
        self, look: TableLook, view: Viewpoint, light: Light, decorate: Callable[[Canvas], None] | None = None
    ) -> None:
        """`decorate` may paint on the table and the playing surface, before the frame is raised."""
        self.look, self.view, self.light = look, view, light
        rng = np.random.default_rng(look.seed)
        self.painters = [CheckerPainter(checker, rng) for checker in look.checkers]
        self.plane = view.plane_map(MAP_STEP_PIXELS)
        seen = np.clip(self.plane.reshape(-1, 2), -MAX_REACH_CELLS, MAX_REACH_CELLS)
        low, high = seen.min(axis=0) - 0.5, seen.max(axis=0) + 0.5
        scale = min(MAX_PIXELS_A_CELL, 1.15 * view.focal / view.distance)
        width, height = ((high - low) * scale).astype(int)
        table = look.table.swatch(np.random.default_rng(look.seed), (height, width), scale)
        self.empty = Canvas(table, low, scale)
        paint_floor(self.empty, look.board, light, rng)
        if decorate:
            decorate(self.empty)
        self._hiding = paint_frame(self.empty, look.board, view, light, rng)
        self._add_glare()
        self._map_x, self._map_y = cv2.split(cv2.resize(self.empty.to_pixels(self.plane).astype(np.float32), view.size))
        self._gain = light.gain_map(view.size)

    def photograph(
        self, pieces: Sequence[Piece], dice: Sequence[Die], covers: Sequence[Cover], rng: Rng
    ) -> tuple[Picture, Array]:
        """The picture, and the mask of what the covers hide in it."""
        canvas = self.paint(pieces, dice)
        hidden = np.zeros(self.view.size[::-1], np.uint8)
        for cover in covers:
            hidden |= self._to_picture(paint_cover(canvas, cover, self.light))
        return self.light.add_grain(self.lit_picture(canvas), rng), hidden

    def paint(self, pieces: Sequence[Piece], dice: Sequence[Die], window: Window = WHOLE) -> Canvas:
        """The board's plane, or a window of it, with these checkers and dice on it."""
        canvas = self.empty.copy(window)
        wall, eye = self.look.board.wall, self.view.eye
        if self.look.board.lacquer:
            self._paint_reflections(canvas, pieces)
        for floor in sorted({piece.floor for piece in pieces}):
            level = [piece for piece in pieces if piece.floor == floor]
            level.sort(key=lambda piece: -np.hypot(piece.x - eye[0], piece.y - eye[1]))
            for piece in level:
                self.painters[piece.side].cast_shadow(canvas, piece, self.view, self.light)
            for piece in level:
                self.painters[piece.side].paint(canvas, piece, self.view, self.light)
            if floor + self.look.checkers[0].thickness < wall:
                cv2.copyTo(self.empty.pixels[window], self._hiding[window], canvas.pixels)
        for die in sorted(dice, key=lambda die: -np.hypot(die.x - eye[0], die.y - eye[1])):
            paint_die(canvas, die, self.view, self.light)
        return canvas

    def lit_picture(self, canvas: Canvas, window: Window = WHOLE) -> Picture:
        """The camera's picture of the whole plane, or a window of that picture, with no grain."""
        lit = cv2.multiply(self._to_picture(canvas.pixels, window), self._gain[window], scale=1 / 128)
        return cv2.GaussianBlur(lit, (0, 0), self.light.blur)

    def face_centres(self, pieces: Sequence[Piece]) -> Array:
        """Where the camera sees each piece's face against the board, in cells."""
        return np.array([self.painters[piece.side].face_centre(piece, self.view) for piece in pieces]).reshape(-1, 2)

    def shares_in_view(self, pieces: Sequence[Piece]) -> Array:
        """How much of each piece's face the walls leave in view."""
        checker = self.look.checkers[0]
        rings = [polygon((0, 0), checker.diameter / 2 * radius, 12, radius * 9) for radius in (0.4, 0.7, 0.9)]
        spots = self.empty.to_pixels(self.face_centres(pieces)[:, None] + np.concatenate(rings))
        x, y = np.clip(spots, 0, np.array(self._hiding.shape[::-1]) - 1).astype(int).transpose(2, 0, 1)
        below = np.array([piece.floor + checker.thickness < self.look.board.wall for piece in pieces])
        return 1 - (self._hiding[y, x] > 127).mean(axis=1) * below

    def _paint_reflections(self, canvas: Canvas, pieces: Sequence[Piece]) -> None:
        board = self.look.board
        for wall in walls_in_view(board, self.view):
            image = canvas.copy(canvas.window(wall.face))
            if not image.pixels.size:
                continue
            low, high = wall.field.min(axis=0), wall.field.max(axis=0)
            reach = np.ptp(wall.face[:, wall.axis]) + 1
            low[wall.axis], high[wall.axis] = np.clip(
                [wall.at - reach, wall.at + reach], low[wall.axis], high[wall.axis]
            )
            within = [piece for piece in pieces if ((low < (piece.x, piece.y)) & (high > (piece.x, piece.y))).all()]
            for piece in sorted(within, key=lambda piece: (piece.floor, -abs((piece.x, piece.y)[wall.axis] - wall.at))):
                x, y = wall.mirrored((piece.x, piece.y))
                self.painters[piece.side].paint(image, replace(piece, x=x, y=y), self.view, self.light)
            blend_on_wall(canvas, image, wall, board.lacquer)

    def _to_picture(self, plane: Array, window: Window = WHOLE) -> Array:
        x, y = self._map_x[window], self._map_y[window]
        return cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def _add_glare(self) -> None:
        light, canvas = self.light, self.empty
        window = canvas.window(light.glare_centre, light.glare_radius * 3.3)
        if light.glare and canvas.pixels[window].size:
            veil = np.minimum(light.glare_at(*canvas.coordinates(window)) * self.look.board.gloss, 0.95)
            canvas.pixels[window] = 255 - (255 - canvas.pixels[window]) * (1 - veil.astype(np.float32))[..., None]
