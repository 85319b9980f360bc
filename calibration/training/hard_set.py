"""A test set of the boards that are hard to read. Its looks are those of real sets, and not training's."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from calibration.training.labelled import Label, labelled, played_into, write_labels
from calibration.training.looks import pick
from calibration.training.ornaments import fit_out, ornament_surface
from calibration.training.scenes import pile_on
from pi_companion.arrays import Array, Rng
from pi_companion.board.layout import BAR_PLACE
from pi_companion.board.orientation import ORIENTATIONS
from pi_companion.rules import Position
from pi_companion.simulator.arrangement import Arrangement, Stacking
from pi_companion.simulator.drawing.board import BoardLook
from pi_companion.simulator.drawing.canvas import Colour
from pi_companion.simulator.drawing.checkers import CheckerLook, Piece
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover, Die, Finish
from pi_companion.simulator.drawing.optics import Light, Viewpoint
from pi_companion.simulator.drawing.renderer import Renderer, TableLook
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.picture_files import save_picture

KINDS = ("deep", "lacquered", "thick", "bar-pile", "own-colour", "inlay", "cup", "deep-thick")
WIDTHS_PIXELS = (400, 640, 640, 800, 960, 1280, 1600)

MAPLE, BEECH, CHERRY = (Material(c, "wood", 0.07) for c in ((150, 205, 232), (105, 160, 208), (60, 105, 175)))
WALNUT, WENGE = Material((42, 66, 108), "wood", 0.12), Material((28, 34, 50), "wood", 0.1)
IVORY, BLACK, RED = Material((205, 228, 236)), Material((30, 28, 28)), Material((40, 35, 170))
TAN, BROWN, NAVY = Material((110, 160, 195), "mottle"), Material((40, 55, 88), "mottle"), Material((95, 50, 25))
GREEN, GREY, CORK = Material((60, 105, 35)), Material((150, 150, 148)), Material((95, 145, 190), "mottle", 0.14)
WOODEN = [(BEECH, CHERRY, MAPLE, WALNUT), (WALNUT, WALNUT, MAPLE, WENGE), (CHERRY, WALNUT, MAPLE, WALNUT)]
COVERED = [
    (GREEN, BROWN, IVORY, RED),
    (GREY, BLACK, IVORY, NAVY),
    (CORK, BLACK, IVORY, BROWN),
    (BROWN, TAN, TAN, BLACK),
]
"""Each has a surface, a frame, and the materials of the pale and the dark points."""
DICE: list[tuple[Colour, Colour, float]] = [
    ((225, 236, 240), (25, 25, 25), 0.0),
    ((170, 210, 230), (20, 25, 40), 0.0),
    ((30, 30, 35), (235, 235, 235), 0.0),
    ((35, 25, 200), (245, 245, 245), 0.7),
    ((40, 130, 30), (245, 245, 245), 0.6),
]
"""Each has a colour, an ink and a clarity."""


def draw_hard_set(target: Path, count: int, seed: int) -> None:
    """The kinds take turns. Of every five rounds, two show the opening position and one a wrong set-up."""
    target.mkdir(parents=True)
    write_labels(target, [_draw(target, number, np.random.default_rng([seed, number, 2])) for number in range(count)])


def _draw(target: Path, number: int, rng: Rng) -> Label:
    turn, kind = number // len(KINDS) % 5, KINDS[number % len(KINDS)]
    look = _look(kind, rng)
    board, view = look.board, _view(kind, look.board, rng)
    lamp = (rng.normal(0, 10), rng.normal(0, 10), 28.0)
    light = Light(lamp, shadow=rng.uniform(0.15, 0.45), softness=0.1, seed=number, occlusion=0.3)
    renderer = Renderer(look, view, light, partial(ornament_surface, board=board, rng=rng) if kind == "inlay" else None)
    if kind == "inlay":
        fit_out(renderer, rng)

    is_game = turn > 2 or kind == "bar-pile"
    counts = pick(rng, ORIENTATIONS).counts(played_into(rng) if is_game else Position.opening())
    if kind == "bar-pile":
        side = int(rng.integers(2))
        while counts[BAR_PLACE, side] < 2:
            _move_one(counts, side, BAR_PLACE, rng)
    elif turn == 2:
        _move_one(
            counts, int(rng.integers(2)), pick(rng, np.flatnonzero(~counts[:BAR_PLACE].any(axis=1)).tolist()), rng
        )
    pieces = _pieces(look, counts, rng)
    covers = [Cover("shaker", -3.6, 0, rng.normal(0, 0.2), 1.7, BROWN, BLACK, number)] if kind == "cup" else []
    dice = _dice(pieces, rng)
    name = f"{number:03}-{kind}.jpg"
    save_picture(renderer.photograph(pieces, dice, covers, rng)[0], target / name)
    opening = bool(any((counts == each.counts(Position.opening())).all() for each in ORIENTATIONS))
    return labelled(name, view.project(board.corners), counts, opening=opening, dice=tuple(die.value for die in dice))


def _look(kind: str, rng: Rng) -> TableLook:
    surface, frame, pale, dark = pick(rng, WOODEN if kind in ("lacquered", "inlay") else WOODEN + COVERED)
    diameter = rng.uniform(0.8, 0.97)
    board = BoardLook(
        load_layout("classic"),
        height=rng.uniform(10.6, 12.6),
        bar_width=rng.uniform(0.7, 1.3),
        surface=surface,
        frame=frame,
        points=(pale, dark) if rng.random() < 0.5 else (dark, pale),
        tray_widths=pick(rng, [(0.0, 0.0), (1.1, 1.1)]),
        wall=rng.uniform(0.9, 1.4) if kind.startswith(("deep", "lacquered")) else rng.uniform(0.4, 0.7),
        lining=frame,
        lacquer=rng.uniform(0.3, 0.55) if kind == "lacquered" else 0.0,
    )
    checker = CheckerLook(
        IVORY,
        diameter,
        thickness=diameter * (rng.uniform(0.38, 0.52) if "thick" in kind else rng.uniform(0.2, 0.3)),
        dish=pick(rng, [0.0, 0.4]),
        ridges=pick(rng, [(), ((0.7, 0.08, 0.5),)]),
        mark="rosette" if kind == "inlay" else "none",
        mark_colour=CHERRY.colour,
        variety=0.05,
        barrel=0.5,
    )
    light, darker = (
        (pale, dark) if kind == "own-colour" else (pick(rng, [IVORY, MAPLE]), pick(rng, [WALNUT, BLACK, RED]))
    )
    checkers = (replace(checker, material=light), replace(checker, material=darker))
    return TableLook(board, checkers, pick(rng, [GREY, BEECH, IVORY, NAVY]), int(rng.integers(2**31)))


def _view(kind: str, board: BoardLook, rng: Rng) -> Viewpoint:
    width = pick(rng, WIDTHS_PIXELS)
    degrees = rng.uniform(5, 35) if kind in ("own-colour", "inlay", "cup", "bar-pile") else rng.uniform(28, 45)
    view = Viewpoint(
        (width, width * 3 // 32 * 8), rng.uniform(18, 34), np.radians(degrees), rng.normal(np.pi / 2, 0.12)
    )
    return view.framing(board.outline, rng.uniform(0.82, 0.97))


def _move_one(counts: Array, side: int, to: int, rng: Rng) -> None:
    counts[pick(rng, np.flatnonzero(counts[:BAR_PLACE, side]).tolist()), side] -= 1
    counts[to, side] += 1


def _pieces(look: TableLook, counts: Array, rng: Rng) -> list[Piece]:
    """Each side's checkers on the bar are in one pile."""
    table = Arrangement(look, Stacking(rng.uniform(0.02, 0.06), row=pick(rng, [5, 6])), rng)
    piled = []
    for (place, side), count in np.ndenumerate(counts):
        table.set_count(place, side, min(count, 1) if place == BAR_PLACE else count)
        if place == BAR_PLACE and count > 1:
            piled += pile_on(table.pieces[-1], count - 1, look, rng)
    return table.pieces + piled


def _dice(pieces: list[Piece], rng: Rng) -> list[Die]:
    colour, ink, clarity = pick(rng, DICE)
    size, rounding = rng.uniform(0.36, 0.55), rng.uniform(0.1, 0.5)
    taken, dice = [(piece.x, piece.y) for piece in pieces], list[Die]()
    while len(dice) < 2:
        x, y = rng.uniform(1.4, 5.8), rng.normal(0, 1.2)
        if np.linalg.norm(np.subtract(taken, (x, y)), axis=1).min() > 1.1:
            die = Die(x, y, int(rng.integers(1, 7)), rng.uniform(0, 6), size, colour, ink, rounding=rounding)
            dice.append(replace(die, clarity=clarity, finish=Finish(bevel=0.2, pip_radius=0.2, seed=len(dice))))
            taken.append((x, y))
    return dice
