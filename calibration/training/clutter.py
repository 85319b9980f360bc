"""Things that are not checkers: litter on the table, dice and hands."""

from dataclasses import replace

import numpy as np

from calibration.training.looks import any_colour, any_material, deep, pale, pick, skin, timber, unlike
from calibration.training.ornaments import ornament_surface
from pi_companion.arrays import Rng
from pi_companion.simulator.drawing.board import BoardLook
from pi_companion.simulator.drawing.canvas import Canvas, Colour, heading, polygon, rectangle, shaded
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover, Die, Finish


def decorate(canvas: Canvas, board: BoardLook, rng: Rng) -> None:
    window = canvas.window(board.outline)
    bare_board = canvas.pixels[window].copy()
    litter(canvas, pick(rng, [0, 4, 12, 40, 120, 250]), rng)
    canvas.pixels[window] = bare_board
    if not board.layout.is_grid:
        ornament_surface(canvas, board, rng)
    elif rng.random() < 0.15:
        _chequer(canvas, board, rng)


def litter(canvas: Canvas, things: int, rng: Rng) -> None:
    """As on a real desk, things share a few colours, and most are small."""
    palette = [pick(rng, [deep, deep, pale, timber, any_colour])(rng) for _ in range(rng.integers(3, 9))]
    for _ in range(things):
        _drop_thing(canvas, shaded(pick(rng, palette), rng.uniform(0.6, 1.3)), rng)


def _drop_thing(canvas: Canvas, colour: Colour, rng: Rng) -> None:
    centre = canvas.origin + rng.random(2) * canvas.pixels.shape[1::-1] / canvas.scale
    size, angle = float(np.exp(rng.uniform(-1.4, 1.5))), rng.uniform(0, np.pi)
    angle = angle if rng.random() < 0.6 else 0.0
    axes = np.array([heading(angle), heading(angle + np.pi / 2)])
    match rng.integers(9):
        case 0:
            canvas.fill(polygon((0, 0), size + 0.6, 24) * (1, rng.uniform(0.3, 1)) @ axes + centre, colour)
        case 1:
            canvas.stroke(centre + np.cumsum(rng.normal(0, size, (5, 2)), axis=0), colour, rng.uniform(0.02, 0.3))
        case 2:
            canvas.write("".join(rng.choice(list("0123456789OQAWM"), 3)), centre, min(size, 1.5), colour)
        case 3:
            pitch, rows = rng.uniform(0.3, 1.2), rng.integers(1, 5)
            key = rectangle(0, 0, pitch * rng.uniform(0.3, 0.85), pitch * (0.8 if rows > 1 else 6))
            for x in range(rng.integers(3, 10)):
                for y in range(rows):
                    canvas.fill((key + np.array([x, y]) * pitch) @ axes + centre, colour)
        case 4:
            canvas.fill(centre + rng.normal(0, size, (rng.integers(3, 6), 2)), colour)
        case 5 | 6:
            cable = heading(angle + np.cumsum(rng.normal(rng.normal(0, 0.2), 0.2, 20))).T * size / 3
            canvas.stroke(centre + np.cumsum(cable, axis=0), colour, rng.uniform(0.03, 0.2))
        case 7:
            for _ in range(rng.integers(1, 4)):
                tip = centre + heading(angle + rng.normal(0, 0.6)) * size * 2
                canvas.fill([centre + axes[1] * size / 5, centre - axes[1] * size / 5, tip], colour)
        case _:
            box = rectangle(-1, -1, 1, 1) * (size, size * rng.uniform(0.2, 1)) @ axes + centre
            canvas.fill(box, colour)
            canvas.stroke(box, any_colour(rng), rng.uniform(0.02, 0.3), closed=True)


def _chequer(canvas: Canvas, board: BoardLook, rng: Rng) -> None:
    colour = shaded(board.surface.colour, rng.uniform(0.5, 0.9))
    for x in range(round(board.width)):
        for y in range(x % 2, round(board.height), 2):
            canvas.fill(rectangle(x + 0.06, y + 0.1, x + 0.94, y + 0.9) + board.corners[0], colour)


def scattered_dice(rng: Rng, board: BoardLook, checker_colours: list[Colour]) -> list[Die]:
    dice = []
    size, left_on_bar, has_numerals = rng.uniform(0.3, 0.72), rng.random() < 0.25, rng.random() < 0.15
    for _ in range(pick(rng, [0, 2, 2, 2, 4, 6])):
        colour = pick(rng, [pale(rng), any_colour(rng), *checker_colours])
        x, y = rng.uniform(-board.width / 2, board.width / 2), rng.normal(0, 1.7)
        ink = deep(rng) if sum(colour) > 380 else pale(rng)
        die = Die(x, y, int(rng.integers(1, 7)), rng.uniform(0, 6), size, colour, ink, rounding=rng.uniform(0, 0.5))
        die = replace(die, is_cube=has_numerals, finish=Finish(lettering=int(rng.integers(40))))
        dice.append(replace(die, x=rng.normal(0, 0.12), floor=board.wall) if left_on_bar else die)
    if rng.random() < 0.5:
        colour, on_bar = pick(rng, [pale(rng), pale(rng), any_colour(rng), *checker_colours]), rng.random() < 0.6
        x, y = 0 if on_bar else rng.uniform(-8, 8), rng.normal(0, 2)
        angle = np.pi / 4 + rng.normal(0, 0.1) if rng.random() < 0.6 else rng.uniform(0, 6)
        value, size = int(rng.integers(1, 7)), rng.uniform(0.55, 1.0)
        dice.append(
            Die(
                x,
                y,
                value,
                angle,
                size,
                colour,
                unlike(rng, colour, 150),
                True,
                board.wall * on_bar,
                rng.uniform(0, 0.4),
                finish=Finish(lettering=int(rng.integers(40))),
            )
        )
    return dice


def any_cover(rng: Rng, board: BoardLook) -> Cover:
    x, y = rng.uniform(-board.width / 2, board.width / 2), rng.uniform(-0.58, 0.58) * board.height
    seed = int(rng.integers(2**31))
    if rng.random() < 0.4:
        size = rng.uniform(1.5, 2.8)
        return Cover(
            pick(rng, ["cup", "shaker", "shaker", "shaker", "slab"]),
            x,
            y,
            rng.uniform(0, 6.3),
            size,
            any_material(rng, pick(rng, [None, deep(rng), board.frame.colour])),
            any_material(rng, pick(rng, [None, deep(rng), board.surface.colour])),
            seed,
        )
    angle = np.arctan2(y, x * 0.4) + rng.normal(0, 0.55)
    hand = Material(skin(rng) if rng.random() < 0.9 else any_colour(rng), "mottle", rng.uniform(0.01, 0.07))
    sleeve = any_material(rng, deep(rng) if rng.random() < 0.3 else None, 0.25)
    return Cover("hand", x, y, angle, rng.uniform(1.6, 3.8), hand, sleeve, seed)
