"""What dice lie on. Much of it is speckled, spotted or printed, because any dot may be taken for a pip."""

import string

import cv2
import numpy as np

from calibration.training import clutter
from calibration.training.looks import any_colour, any_material, deep, pale, pick
from calibration.training.scenes import Scene
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import Canvas, Colour, heading, polygon, rectangle, shaded
from pi_companion.simulator.drawing.materials import noise

GROUND_PIXELS = 224
PIXELS_A_SIDE = 30


def draw_ground(boards: list[Scene], busy: float, rng: Rng) -> Picture:
    """`busy` is the chance of marks that look like pips."""
    size = (GROUND_PIXELS, GROUND_PIXELS)
    if rng.random() < 0.25 + busy / 3:
        scale = rng.uniform(15, 70)
        material = any_material(rng, deep(rng) if rng.random() < 0.25 else None, 0.2)
        table = Canvas(material.swatch(rng, size, scale), (0, 0), scale)
        clutter.litter(table, pick(rng, [0, 0, 0, 3, 10, 25]), rng)
        picture = table.pixels
    else:
        board = pick(rng, boards)
        centre = rng.dirichlet(np.ones(4)) @ board.corners
        zoom = rng.uniform(1.2, 2.6) if rng.random() < 0.8 else rng.uniform(0.6, 1.2)
        move: Array = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(0, 360), zoom)
        move[:, 2] += GROUND_PIXELS / 2 - centre
        picture = cv2.warpAffine(board.picture, move, size, borderMode=cv2.BORDER_REFLECT)
    canvas = Canvas(picture, (0, 0), PIXELS_A_SIDE)
    for _ in range(pick(rng, [1, 1, 2, 3]) if rng.random() < busy else 0):
        pick(rng, [_pile, _dust, _dust, _perforations, _print, _studs, _heap, _mosaic, _mosaic, _rows])(canvas, rng)
    return canvas.pixels


def _anywhere(rng: Rng) -> Array:
    return rng.uniform(0, GROUND_PIXELS / PIXELS_A_SIDE, 2)


def _ink(rng: Rng) -> Colour:
    return pick(rng, [pale, pale, deep, deep, any_colour])(rng)


def _axes(rng: Rng) -> Array:
    angle = rng.uniform(0, np.pi)
    return np.array([heading(angle), heading(angle + np.pi / 2)]) * (1, rng.uniform(0.6, 1))


def _pile(canvas: Canvas, rng: Rng) -> None:
    """Carpet, granite or glitter."""
    grain, shape = np.exp(rng.uniform(0.7, 2.6)), canvas.pixels.shape[:2]
    field = noise(rng, shape, grain, grain * rng.uniform(0.7, 1.5)) + rng.uniform(0, 1) * noise(rng, shape, grain / 2)
    glints = np.maximum(field - rng.uniform(0.8, 2.2), 0) * rng.normal(40, 80)
    rough = canvas.pixels * np.exp(field * rng.uniform(0.03, 0.35))[..., None] + glints[..., None]
    canvas.pixels = rough.clip(0, 255).astype(np.uint8)


def _dust(canvas: Canvas, rng: Rng) -> None:
    specks = canvas.copy()
    ink = _ink(rng)
    radius = rng.uniform(0.03, 0.14)
    for _ in range(round(np.exp(rng.uniform(1.5, 4.8)))):
        specks.fill(_anywhere(rng) + polygon((0, 0), radius * rng.uniform(0.4, 1.3), 8) @ _axes(rng), ink)
    strength = rng.uniform(0.15, 1)
    canvas.pixels = cv2.addWeighted(specks.pixels, strength, canvas.pixels, 1 - strength, 0)


def _perforations(canvas: Canvas, rng: Rng) -> None:
    """Stitches, a grille, a keyboard or polka dots."""
    ink = _ink(rng)
    pitch = rng.uniform(0.2, 0.8)
    axes = _axes(rng)
    corner = _anywhere(rng) / 2
    dot = polygon((0, 0), rng.uniform(0.12, 0.45), pick(rng, [4, 10, 10]), np.pi / 4)
    for place in np.ndindex(int(rng.integers(5, 14)), pick(rng, [1, 1, 2, 4, 8])):
        canvas.fill((dot + place) * pitch @ axes + corner, ink)


def _print(canvas: Canvas, rng: Rng) -> None:
    """Score cards, clocks, keys and logos."""
    paper = _ink(rng)
    ink = _ink(rng)
    on_tiles = rng.random() < 0.6
    for _ in range(rng.integers(3, 10)):
        centre, height = _anywhere(rng), rng.uniform(0.2, 0.8)
        if on_tiles:
            canvas.fill(rectangle(-1, -1, 1, 1) * height * rng.uniform(0.7, 1.3, 2) + centre, paper)
        letters = list(string.digits * 4 + string.ascii_letters + "%&#@+")
        canvas.write("".join(rng.choice(letters, pick(rng, [1, 1, 2, 2, 6]))), centre, height, ink)


def _studs(canvas: Canvas, rng: Rng) -> None:
    """Hinges with their screws, and round things with a dot or a glint."""
    for _ in range(rng.integers(2, 7)):
        centre = _anywhere(rng)
        axes = _axes(rng)
        colour = _ink(rng)
        ink = _ink(rng)
        if rng.random() < 0.35:
            width, length = rng.uniform(0.3, 0.7), rng.uniform(1.1, 1.8)
            canvas.fill(rectangle(-width, -length, width, length) @ axes + centre, colour)
            canvas.stroke(np.array([(0, -length), (0, length)]) @ axes + centre, shaded(colour, 0.5), 0.08)
            screws = rectangle(-width, -length, width, length) * (0.55, 0.75) @ axes
        else:
            radius = rng.uniform(0.25, 0.9)
            canvas.disc(centre + rng.normal(0, 0.08, 2), radius, shaded(colour, 0.45))
            canvas.disc(centre, radius, colour)
            screws = rng.normal(0, radius * rng.uniform(0, 0.4), (1, 2))
        for screw in screws:
            canvas.disc(centre + screw, rng.uniform(0.06, 0.16), ink)


def _mosaic(canvas: Canvas, rng: Rng) -> None:
    """Inlay: bands and fields of one small tile, whose pattern may be much like a die's face."""
    inks, axes, corner = [_ink(rng) for _ in range(3)], _axes(rng) * rng.uniform(0.4, 1.3), _anywhere(rng) / 2
    motif = [(rectangle(-0.5, -0.5, 0.5, 0.5), inks[0])]
    for ring in rng.uniform(0, 0.5, rng.integers(1, 4)):
        corners, size, ink = pick(rng, [3, 4, 4, 8]), rng.uniform(0.08, 0.3), pick(rng, inks[1:])
        middles = polygon((0, 0), ring, pick(rng, [4, 4, 6, 8]), pick(rng, [0, np.pi / 4]))
        motif += [(polygon(middle, size, corners, np.arctan2(*middle[::-1])), ink) for middle in middles]
    for place in np.ndindex(int(rng.integers(3, 8)), pick(rng, [1, 1, 2, 4])):
        for outline, ink in motif:
            canvas.fill((outline + place) @ axes + corner, ink)


def _rows(canvas: Canvas, rng: Rng) -> None:
    """Rows of checkers seen from so far that six of them are as small as a die."""
    ink, axes, corner = _ink(rng), _axes(rng) * rng.uniform(0.2, 0.45), _anywhere(rng) / 2
    for column in range(rng.integers(4, 13)):
        canvas.fill(
            np.array([(column - 0.5, -0.5), (column + 0.5, -0.5), (column, 4)]) @ axes + corner, shaded(ink, 0.6)
        )
        for row in range(pick(rng, [0, 0, 1, 2, 3, 3, 5])):
            canvas.fill(polygon((column, row), 0.45, 10) @ axes + corner, ink)


def _heap(canvas: Canvas, rng: Rng) -> None:
    """Things of all sizes on top of each other, which has the statistics of a cluttered room."""
    palette = [_ink(rng) for _ in range(4)]
    for radius in np.sort(0.08 / rng.uniform(0.003, 1, rng.integers(30, 200)) ** 0.55)[::-1]:
        outline = polygon((0, 0), radius, pick(rng, [3, 4, 12])) * (1, rng.uniform(0.2, 1)) @ _axes(rng)
        canvas.fill(outline + _anywhere(rng), shaded(pick(rng, palette), rng.uniform(0.6, 1.2)))
