"""Small pictures of what moves over the table: arms, cups, carried checkers, tumbling dice and the clock."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator import looks
from pi_companion.simulator.drawing.canvas import Canvas, heading
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.clock import GameClock, paint_clock
from pi_companion.simulator.drawing.dice import paint_die
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover, Die, paint_cover
from pi_companion.simulator.drawing.renderer import Renderer

PALM_CELLS = (1.9, 2.6)
FINGERTIP_PALMS = 0.95
"""From the middle of the palm to where it holds a checker."""
ARM_CELLS = 17
ARM_SLANT_RADIANS = 0.3
CUP_CELLS = 1.6
TUMBLING_POSES = 6


@dataclass(frozen=True, slots=True)
class Overlay:
    """A picture with its shadow, to lay over a frame."""

    colour: Picture
    through: Picture
    """How much of the frame shows, from 0 to 255."""
    anchor: Array
    """The pixel that is laid on the given spot."""

    def lay(self, frame: Picture, pixel: Array) -> None:
        corner = np.round(pixel - self.anchor).astype(int)[::-1]
        low, high = np.maximum(corner, 0), np.minimum(corner + self.colour.shape[:2], frame.shape[:2])
        if (low < high).all():
            there, here = tuple(map(slice, low, high)), tuple(map(slice, low - corner, high - corner))
            frame[there] = cv2.add(cv2.multiply(frame[there], self.through[here], scale=1 / 255), self.colour[here])


class Overlays:
    """Draws each overlay of one table when it is first needed, at the scale and in the light of the picture."""

    def __init__(self, renderer: Renderer, rng: Rng) -> None:
        self._renderer = renderer
        self._arms = {end: looks.random_arm(rng, rng.uniform(*PALM_CELLS)) for end in (-1, 1)}
        self._cup = Material(renderer.look.board.frame.colour, "mottle")
        self.arm, self.cup, self.checker = cache(self._draw_arm), cache(self._draw_cup), cache(self._draw_checker)
        self._die, self.clock = cache(self._draw_die), lru_cache(1)(self._draw_clock)

    def carried(self, thing: Piece | Die) -> Overlay:
        return self.checker(thing.side) if isinstance(thing, Piece) else self.tumbling(thing, 0)

    def tumbling(self, die: Die, step: int) -> Overlay:
        """The die in one of a few poses, blurred as it spins."""
        pose = step % TUMBLING_POSES
        return self._die(replace(die, x=0.0, y=0.0, floor=0.0, value=pose + 1, angle=pose * 1.1, tip=pose % 3 * 0.4))

    def _draw_arm(self, end: int, slant: int, pose: int) -> Overlay:
        """The arm of the player at one end, with its fingertips at the anchor."""
        arm, angle = self._arms[end], end * np.pi / 2 + slant * ARM_SLANT_RADIANS
        x, y = (heading(angle) * arm.size * FINGERTIP_PALMS).tolist()
        posed = replace(arm, x=x, y=y, angle=angle, seed=arm.seed + pose)
        low, high = np.sort([(-9, -4 * end), (9, ARM_CELLS * end)], axis=0)
        return self._drawn(lambda canvas: paint_cover(canvas, posed, self._renderer.light), low, high)

    def _draw_cup(self) -> Overlay:
        cup = Cover("cup", 0, 0, np.pi / 2, CUP_CELLS, self._cup, Material((40.0, 40.0, 45.0)), 3)
        return self._around_the_middle(lambda canvas: paint_cover(canvas, cup, self._renderer.light), 3.5)

    def _draw_checker(self, side: int) -> Overlay:
        renderer, piece = self._renderer, Piece(side, 0, 0)
        return self._around_the_middle(
            lambda canvas: renderer.painters[side].paint(canvas, piece, renderer.view, renderer.light)
        )

    def _draw_die(self, die: Die) -> Overlay:
        renderer = self._renderer
        return self._around_the_middle(lambda canvas: paint_die(canvas, die, renderer.view, renderer.light), blur=1.8)

    def _draw_clock(self, seconds: tuple[int, int]) -> Overlay:
        return self._around_the_middle(lambda canvas: paint_clock(canvas, GameClock(0, 0), seconds))

    def _around_the_middle(self, paint: Callable[[Canvas], object], reach: float = 2.0, blur: float = 1.0) -> Overlay:
        return self._drawn(paint, np.full(2, -reach), np.full(2, reach), blur)

    def _drawn(self, paint: Callable[[Canvas], object], low: Array, high: Array, blur: float = 1.0) -> Overlay:
        """Paint on black and on white: the difference is what shows through."""
        view, light = self._renderer.view, self._renderer.light
        scale = view.focal / view.distance
        width, height = ((high - low) * scale).astype(int)
        black, white = (Canvas(np.full((height, width, 3), level, np.uint8), low, scale) for level in (0, 255))
        paint(black)
        paint(white)
        colour, through = (
            cv2.GaussianBlur(each, (0, 0), light.blur * blur)
            for each in (black.pixels, cv2.subtract(white.pixels, black.pixels))
        )
        x, y, width, height = cv2.boundingRect((through[..., 1] < 253).astype(np.uint8))
        box = slice(y, y + height), slice(x, x + width)
        tinted = cv2.transform(colour[box], np.diag(light.tint))
        return Overlay(tinted, through[box].copy(), black.to_pixels((0, 0)) - (x, y))
