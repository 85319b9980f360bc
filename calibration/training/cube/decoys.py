"""Things that could pass for a cube or a die: showy checkers, metal fittings, printed panels and small litter.

They are laid on the tables just as the cubes are, so that having been laid there tells the network nothing.
"""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from calibration.training import clutter
from calibration.training.looks import any_colour, deep, pale, pick, unlike, wild_light, wild_look, wild_view
from pi_companion.arrays import Array, Rng
from pi_companion.simulator.drawing.canvas import Canvas, heading, polygon, rectangle, shaded
from pi_companion.simulator.drawing.checkers import CheckerPainter, Piece
from pi_companion.simulator.drawing.cube_faces import draw_logo
from pi_companion.simulator.drawing.materials import Material
from pi_companion.storage.layouts import load_layout

DECOY_PIXELS_A_CELL = 28
DECOY_CELLS = 3


def draw_decoy(rng: Rng) -> tuple[Array, Array]:
    """Its colour, and how much of the background shows."""
    paint: Callable[[Canvas, Rng], None] = pick(
        rng, [_checkers, _checkers, _checkers, _fitting, _fitting, _panel, _litter]
    )
    seed, size = int(rng.integers(2**31)), DECOY_CELLS * DECOY_PIXELS_A_CELL
    black, white = (
        Canvas(np.full((size, size, 3), level, np.uint8), (-DECOY_CELLS / 2,) * 2, DECOY_PIXELS_A_CELL)
        for level in (0, 255)
    )
    for canvas in (black, white):
        paint(canvas, np.random.default_rng(seed))
    return black.pixels, cv2.subtract(white.pixels, black.pixels)


def _checkers(canvas: Canvas, rng: Rng) -> None:
    table = wild_look(rng, load_layout(pick(rng, ["classic", "classic", "classic", "joompex"])))
    look, view, light = pick(rng, table.checkers), wild_view(rng, table.board), wild_light(rng)
    if rng.random() < 0.6:
        vein = pick(rng, [pale, deep, any_colour])(rng)
        pearl = Material(look.material.colour, pick(rng, ["marble", "mottle", "mosaic"]), rng.uniform(0.15, 0.5), vein)
        look = replace(look, material=pearl, gloss=rng.uniform(0.3, 1.5))
    painter, step = CheckerPainter(look, rng), heading(rng.uniform(0, 6.3)) * look.diameter / 2
    spots = pick(rng, [[np.zeros(2)], [np.zeros(2)], [step, -step]])
    pieces = [Piece(0, x, y, angle=rng.uniform(0, 6.3)) for x, y in spots]
    if rng.random() < 0.3:
        pieces.append(Piece(0, rng.normal(0, 0.1), rng.normal(0, 0.1), look.thickness, True, rng.uniform(0, 6.3)))
    for piece in pieces:
        painter.cast_shadow(canvas, piece, view, light)
        painter.paint(canvas, piece, view, light)


def _fitting(canvas: Canvas, rng: Rng) -> None:
    """A hinge, a catch or a stud, with glints."""
    metal = shaded(pick(rng, [(70, 160, 195), (185, 185, 185), pale(rng)]), rng.uniform(0.5, 1.35))
    across = rng.uniform(0.1, 0.4)
    along = across * rng.uniform(1.4, 3.2)
    angle = rng.normal(0, 0.15)
    axes = np.array([heading(angle), heading(angle + np.pi / 2)])
    is_round = rng.random() < 0.3
    outline = polygon((0, 0), 2 * across, 20) if is_round else rectangle(-across, -along, across, along) @ axes
    canvas.fill(outline + rng.normal(0, 0.05, 2), shaded(metal, 0.2))
    canvas.fill(outline, metal)
    for _ in range(rng.integers(1, 7)):
        ends = rng.uniform(-1, 1, (2, 2)) * (across, along)
        ends[1, 0] = ends[0, 0] if rng.random() < 0.6 else ends[1, 0]
        canvas.stroke(ends @ axes, shaded(metal, pick(rng, [0.2, 0.5, 1.8])), rng.uniform(0.03, 0.12))
    for screw in rectangle(-0.55, -0.7, 0.55, 0.7) * (across, along) if rng.random() < 0.5 and not is_round else ():
        canvas.disc(screw @ axes, 0.05, shaded(metal, 0.4))


def _panel(canvas: Canvas, rng: Rng) -> None:
    """A logo printed flat, on a panel that is larger or longer than a cube's face, or on none."""
    half, colour = rng.uniform(0.62, 1.0), any_colour(rng)
    squash = pick(rng, [1, 1, rng.uniform(0.35, 0.65)])
    if rng.random() < 0.75:
        canvas.fill(rectangle(-half, -half * squash, half, half * squash), colour)
    part = canvas.pixels[canvas.window(rectangle(-half, -half * squash, half, half * squash))]
    ink = cv2.resize(draw_logo(rng), part.shape[1::-1])[..., None] / 255
    part[:] = part + (np.array(unlike(rng, colour, 100)) - part) * ink


def _litter(canvas: Canvas, rng: Rng) -> None:
    """The litter of a whole desk, drawn small and cut to a ragged patch."""
    state = Canvas(np.full_like(canvas.pixels, any_colour(rng)), (0, 0), canvas.scale / rng.uniform(2, 5))
    clutter.litter(state, int(rng.integers(15, 50)), rng)
    patch = canvas.blank_mask()
    patch.fill(polygon((0, 0), 1, 9) * rng.uniform(0.3, 1.4, (9, 1)), (255, 255, 255))
    cv2.copyTo(state.pixels, patch.pixels, canvas.pixels)
