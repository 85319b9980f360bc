"""The picture of all that lies still on the table, redrawn only where something was taken or put down."""

import numpy as np

from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.objects import Die
from pi_companion.simulator.drawing.renderer import Renderer
from pi_companion.simulator.video.placement import Things

CHECKER_REACH_CELLS = 1.0
"""How far from its middle a checker changes the picture, with its shadow."""
DIE_REACH_SIDES = 1.9
MAX_PATCHES = 8
"""With more changes than this, it is quicker to draw the whole table."""


class Still:
    """A lit picture of the table with no noise, no hands and no motion."""

    def __init__(self, renderer: Renderer, things: Things) -> None:
        self._renderer, self._things = renderer, things
        self._draw_all()

    def show(self, things: Things) -> None:
        if things is self._things:
            return
        changed = things.beyond(self._things) + self._things.beyond(things)
        self._things = things
        if len(changed) > MAX_PATCHES:
            self._draw_all()
        else:
            for thing in changed:
                self._draw_around(thing)

    def _draw_all(self) -> None:
        self._canvas = self._renderer.paint(self._things.pieces, self._things.blocks)
        self.picture = self._renderer.lit_picture(self._canvas)

    def _draw_around(self, thing: Piece | Die) -> None:
        renderer, view = self._renderer, self._renderer.view
        height = thing.size if isinstance(thing, Die) else renderer.look.checkers[0].thickness
        reach = DIE_REACH_SIDES * thing.size if isinstance(thing, Die) else CHECKER_REACH_CELLS
        top = view.lift((thing.x, thing.y), thing.floor + height)
        window = self._canvas.window(top, reach)
        if not self._canvas.pixels[window].size:
            return
        near = [
            piece
            for piece in self._things.pieces
            if np.abs(view.lift((piece.x, piece.y), piece.floor) - top).max() < reach + CHECKER_REACH_CELLS
        ]
        self._canvas.pixels[window] = renderer.paint(near, self._things.blocks, window).pixels
        corners = view.project(top + reach * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
        left, upper = np.clip(corners.min(axis=0) - 2, 0, view.size).astype(int)
        right, lower = np.clip(corners.max(axis=0) + 3, 0, view.size).astype(int)
        if left < right and upper < lower:
            patch = slice(upper, lower), slice(left, right)
            self.picture[patch] = renderer.lit_picture(self._canvas, patch)
