"""Boards, checkers, cameras and lamps, randomised far beyond what looks real."""

import colorsys
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from pi_companion.arrays import Rng
from pi_companion.board.layout import Layout
from pi_companion.simulator.drawing.board import BoardLook, PointShape
from pi_companion.simulator.drawing.canvas import Colour, heading, shaded
from pi_companion.simulator.drawing.checkers import CheckerLook, Mark
from pi_companion.simulator.drawing.materials import Grain, Material
from pi_companion.simulator.drawing.optics import Light, Viewpoint
from pi_companion.simulator.drawing.renderer import TableLook

T = TypeVar("T")

PICTURE_SIZES = [(400, 304), (496, 376), (576, 440), (672, 512), (672, 512), (672, 512), (800, 608)]
"""A larger picture is shrunk before a network sees it, so it would teach nothing more."""
THICKNESSES = [(0.02, 0.1), (0.14, 0.3), (0.14, 0.3), (0.2, 0.4), (0.2, 0.4), (0.3, 0.45), (0.38, 0.6)]
"""Ranges, in diameters."""
MARKS: list[Mark] = ["cross", "cross", "dot", "ring", "bar", "letter", "star", "spokes", "rosette"]


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def _hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return blue * 255, green * 255, red * 255


def pale(rng: Rng) -> Colour:
    return _hsv(rng.normal(0.11, 0.03), rng.uniform(0, 0.35), rng.uniform(0.72, 1))


def deep(rng: Rng) -> Colour:
    return _hsv(rng.random() if rng.random() < 0.5 else 0.04, rng.uniform(0, 0.7), rng.uniform(0.05, 0.3))


def timber(rng: Rng) -> Colour:
    value = rng.uniform(0.2, 0.92)
    return _hsv(0.03 + 0.08 * value + rng.normal(0, 0.012), rng.uniform(0.3, 0.78), value)


def skin(rng: Rng) -> Colour:
    return _hsv(rng.normal(0.045, 0.022), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.95))


def vivid(rng: Rng) -> Colour:
    return _hsv(rng.random(), rng.uniform(0.1, 1), rng.uniform(0.25, 0.95))


def any_colour(rng: Rng) -> Colour:
    return pick(rng, [pale, deep, timber, vivid, vivid])(rng)


def unlike(rng: Rng, other: Colour, distance: float) -> Colour:
    while True:
        colour = any_colour(rng)
        if np.linalg.norm(np.subtract(colour, other)) > distance:
            return colour


def any_material(rng: Rng, colour: Colour | None = None, busy: float = 0.1) -> Material:
    """`busy` is the chance of a bold pattern."""
    colour = colour or any_colour(rng)
    if rng.random() < busy:
        bold: list[Grain] = ["mosaic", "mosaic", "marble", "mottle", "weave", "wood"]
        return Material(colour, pick(rng, bold), rng.uniform(0.1, 0.4), any_colour(rng) if rng.random() < 0.6 else None)
    calm: list[Grain] = ["felt", "felt", "felt", "wood", "wood", "mottle", "marble", "weave"]
    return Material(colour, pick(rng, calm), rng.uniform(0.1, 0.42) ** 2)


def wild_look(rng: Rng, layout: Layout) -> TableLook:
    board = _grid(rng, layout) if layout.is_grid else _classic(rng, layout)
    checkers = _checkers(rng, board)
    if not layout.is_grid and rng.random() < 0.2:
        board, checkers = _all_of_wood(rng, board, checkers)
    return TableLook(board, checkers, any_material(rng, busy=0.3), int(rng.integers(2**31)))


def _classic(rng: Rng, layout: Layout) -> BoardLook:
    wooden = rng.random() < 0.35
    busy = 0.5 if rng.random() < 0.2 else 0.02
    surface = timber(rng) if wooden else any_colour(rng)
    first = pick(rng, [timber, pale])(rng) if wooden or rng.random() < 0.4 else unlike(rng, surface, 30)
    second = pick(rng, [timber, deep])(rng) if wooden or rng.random() < 0.4 else unlike(rng, surface, 45)
    if rng.random() < 0.15:
        first = second = unlike(rng, surface, 45)
    faint = min(np.linalg.norm(np.subtract(colour, surface)) for colour in (first, second)) < 18
    height = rng.uniform(10, 13) if rng.random() < 0.75 else rng.uniform(7.8, 15.5)
    flat = rng.random() < 0.14
    tray = rng.uniform(0.8, 1.7)
    shapes: list[PointShape] = ["teardrop", "teardrop", "spear", "spear", "outline", "nested", "split"]
    points = [any_material(rng, first, busy), any_material(rng, second, busy)][:: pick(rng, [1, -1])]
    frame = any_material(rng, surface if rng.random() < 0.2 else timber(rng) if wooden else None, busy * 1.5)
    wall = 0.0 if flat else rng.uniform(*pick(rng, [(0.15, 0.5), (0.3, 0.8), (0.5, 1.0), (0.9, 1.5), (1.1, 2.0)]))
    linings = [None, frame, frame, frame, any_material(rng, surface), any_material(rng, busy=0.5)]
    return BoardLook(
        layout,
        height,
        bar_width=0.0
        if flat and rng.random() < 0.4
        else rng.uniform(0.6, 1.4)
        if rng.random() < 0.7
        else rng.uniform(0.2, 2.3),
        surface=any_material(rng, surface, busy * 0.5),
        frame=frame,
        points=(points[0], points[1]),
        point_shape="triangle" if rng.random() < 0.62 else pick(rng, shapes),
        point_length=height * (rng.uniform(0.36, 0.46) if rng.random() < 0.75 else rng.uniform(0.24, 0.49)),
        point_width=rng.uniform(0.9, 1) if rng.random() < 0.75 else rng.uniform(0.45, 0.9),
        point_edge=unlike(rng, surface, 60) if faint or rng.random() < 0.25 else None,
        line_width=rng.uniform(0.01, 0.06),
        frame_width=rng.uniform(0.15, 0.75),
        tray_widths=pick(rng, [(0.0, 0.0), (0.0, 0.0), (tray, tray), (tray, tray), (tray, 0.0), (0.0, tray)]),
        wall=wall,
        gloss=rng.uniform(0.2, 1.1),
        lining=pick(rng, linings) if wall else None,
        lacquer=rng.uniform(0.12, 0.65) if wall and rng.random() < (0.6 if wooden else 0.25) else 0.0,
    )


def _all_of_wood(
    rng: Rng, board: BoardLook, checkers: tuple[CheckerLook, CheckerLook]
) -> tuple[BoardLook, tuple[CheckerLook, CheckerLook]]:
    """A pale wood and a dark one serve for points and checkers alike, and no two checkers are quite of one shade."""

    def wood(value: float, varnish: float = 1.0) -> Material:
        saturation = (rng.uniform(0.5, 1.0) - 0.3 * value) * varnish
        colour = _hsv(0.035 + 0.075 * value + rng.normal(0, 0.008), saturation, value)
        return Material(colour, "wood", rng.uniform(0.03, 0.26 if value < 0.75 else 0.15))

    light, dark = rng.uniform(0.75, 0.98), rng.uniform(0.2, 0.55)
    frame = wood(rng.uniform(dark, light))
    board = replace(
        board, surface=wood(rng.uniform(dark, light)), frame=frame, lining=frame, points=(wood(light), wood(dark))
    )
    # Checkers are often left bare, which makes the dark ones paler and greyer than their points.
    varnish = rng.uniform(0.55, 1.0)
    values = light * rng.uniform(0.88, 1.02), min(dark * rng.uniform(0.88, 1.1) / varnish, light * 0.72)
    first, second = (
        replace(checker, material=wood(value, varnish), variety=rng.uniform(0.02, most), opacity=1.0)
        for checker, value, most in zip(checkers, values, (0.1, 0.18), strict=True)
    )
    return board, (first, second) if rng.random() < 0.3 else (replace(first, inlays=()), replace(second, inlays=()))


def _grid(rng: Rng, layout: Layout) -> BoardLook:
    surface = pale(rng) if rng.random() < 0.45 else any_colour(rng)
    return BoardLook(
        layout,
        height=float(layout.rows or 0),
        bar_width=layout.bar_width or 0.0,
        surface=any_material(rng, surface, 0.02),
        frame=any_material(rng),
        points=(any_material(rng, unlike(rng, surface, 30), 0), any_material(rng, unlike(rng, surface, 30), 0)),
        point_shape=pick(rng, ["none", "none", "none", "outline", "triangle"]),
        point_length=rng.uniform(3.8, 5),
        line=shaded(surface, rng.uniform(0.15, 0.7))
        if max(surface) > 130 and rng.random() < 0.6
        else unlike(rng, surface, 80),
        line_width=rng.uniform(0.01, 0.08),
        band=unlike(rng, surface, 50),
        band_width=rng.uniform(0.04, 0.2),
        frame_width=rng.uniform(0.05, 1.0),
        wall=0.0 if rng.random() < 0.8 else rng.uniform(0.05, 0.3),
        gloss=rng.uniform(0.2, 1),
    )


def _checkers(rng: Rng, board: BoardLook) -> tuple[CheckerLook, CheckerLook]:
    grid = board.layout.is_grid
    # A square piece that sits true in its cell looks much like an empty cell, so it needs many examples.
    square = rng.random() < (0.45 if grid else 0.01)
    diameter = rng.uniform(0.6, 0.92) if grid or rng.random() < 0.25 else rng.uniform(0.86, 1.0)
    diameter = min(diameter, board.height / 9.6, 0.82 if square else 1)
    turned = [
        (rng.uniform(0.15, 0.88), rng.uniform(0.04, 0.14), rng.normal(0, 0.6))
        for _ in range(pick(rng, [0, 0, 1, 1, 2, 4]))
    ]
    shape = CheckerLook(
        Material((0, 0, 0)),
        diameter,
        thickness=diameter * rng.uniform(*pick(rng, THICKNESSES)),
        squareness=rng.uniform(4, 12) if square else 2.0,
        bevel=rng.uniform(0.03, 0.3) if rng.random() < 0.9 else rng.uniform(0.3, 0.9),
        dish=rng.uniform(-0.2, 0.8) if rng.random() < 0.45 else 0.0,
        dish_radius=rng.uniform(0.4, 0.85),
        ridges=tuple(turned),
        gloss=rng.uniform(0, 1) ** 1.5,
        shine=float(np.exp(rng.uniform(2, 5.3))),
        opacity=rng.uniform(0.72, 0.95) if rng.random() < 0.06 else 1.0,
        variety=rng.uniform(0, 0.3) ** 2,
        edge_shade=rng.uniform(0.5, 1.0),
        edge_fade=rng.uniform(0, 0.45),
        edge_gloss=rng.uniform(0.05, 0.5) if rng.random() < 0.3 else 0.0,
        barrel=rng.uniform(0.2, 1) if rng.random() < 0.6 else 0.0,
    )
    first, second = _checker_colours(rng, board)
    grains: list[Grain] = ["felt", "felt", "felt", "wood", "marble", "marble", "mottle"]
    grain = pick(rng, grains)
    contrast = rng.uniform(0, 0.04) if grain == "felt" else rng.uniform(0.03, 0.25)
    if rng.random() < (0.5 if grid else 0.05):
        plain = replace(shape, material=Material(first, grain, contrast / 3))
        return plain, replace(
            plain, mark=pick(rng, MARKS), mark_colour=unlike(rng, first, 110), mark_size=rng.uniform(0.35, 0.75)
        )
    rim, inner, trim = rng.random() < 0.2, rng.uniform(0.6, 0.92), shaded(pale(rng), rng.uniform(0.5, 1))
    centre, mark = (
        rng.uniform(0.2, 0.6) if rng.random() < 0.12 else 0,
        pick(rng, MARKS) if rng.random() < 0.12 else "none",
    )

    inlaid = Material(pale(rng), "mosaic", 0.3, any_colour(rng)) if rng.random() < 0.08 else None

    def dressed(colour: Colour) -> CheckerLook:
        if inlaid:
            # Both sides have the same inlay, and only the wood round it tells them apart.
            inlays = [(1.0, colour), (inner * 0.85, inlaid.colour)]
            plain = replace(shape, material=Material(colour), inlays=tuple(inlays), mark="rosette")
            return replace(plain, mark_colour=inlaid.vein or trim, mark_size=inner * 0.7)
        inlays = [(1.0, trim if rng.random() < 0.7 else any_colour(rng)), (inner, colour)] if rim else []
        inlays += [(centre, shaded(colour, rng.uniform(0.5, 1.5)) if rng.random() < 0.6 else trim)] if centre else []
        vein = pale(rng) if grain == "marble" and rng.random() < 0.25 else None
        ink = shaded(colour, rng.uniform(0.4, 0.8)) if rng.random() < 0.6 else trim
        return replace(
            shape, material=Material(colour, grain, contrast, vein), inlays=tuple(inlays), mark=mark, mark_colour=ink
        )

    return dressed(first), dressed(second)


def _checker_colours(rng: Rng, board: BoardLook) -> tuple[Colour, Colour]:
    while True:
        makers = pick(rng, [(pale, deep), (pale, deep), (pale, any_colour), (timber, timber), (any_colour, any_colour)])
        colours = [make(rng) for make in makers]
        if board.layout.is_grid and rng.random() < 0.35:
            colours[0] = _hsv(
                rng.random(), rng.uniform(0.25, 0.8), max(board.surface.colour) / 255 * rng.uniform(0.8, 1)
            )
        elif rng.random() < 0.3:
            colours = [shaded(point.colour, rng.uniform(0.9, 1.1)) for point in board.points]
        if rng.random() < 0.1:
            colours[rng.integers(2)] = shaded(board.surface.colour, rng.uniform(0.8, 1.2))
        if np.linalg.norm(np.subtract(colours[0], colours[1])) > 65:
            return colours[0], colours[1]


def wild_view(rng: Rng, board: BoardLook) -> Viewpoint:
    # A deep case is only hard from a slant.
    from_above = rng.random() < (0.15 if board.wall > 0.9 else 0.45)
    view = Viewpoint(
        pick(rng, PICTURE_SIZES),
        distance=float(np.exp(rng.uniform(np.log(13), np.log(50)))),
        tilt=np.radians(rng.uniform(0, 20) if from_above else rng.triangular(15, 38, 54)),
        bearing=np.pi / 2 + rng.normal(0, 0.2) if rng.random() < 0.7 else rng.uniform(0, 2 * np.pi),
        roll=rng.normal(0, 0.06),
        aim=(rng.normal(0, 0.5), rng.normal(0, 0.5)),
        barrel=rng.uniform(-0.03, 0.14) if rng.random() < 0.5 else 0.0,
        fold=rng.normal(0, 0.03) if board.wall else 0.0,
    )
    if board.wall:
        # Past this a wall hides whole checkers, and nothing could be learned but guessing.
        most_hidden = np.interp(abs(np.cos(view.bearing)), (0.3, 0.8), (1.6, 0.85))
        view = replace(view, tilt=min(view.tilt, np.arctan(most_hidden / board.wall)))
    return view.framing(board.corners, rng.uniform(0.65, 0.98))


def deep_case(rng: Rng, look: TableLook) -> tuple[TableLook, Viewpoint]:
    """The board with tall walls, often lacquered, and a view from the front at which they get in the way."""
    lacquer = rng.uniform(0.15, 0.7) if rng.random() < 0.55 else 0.0
    board = replace(
        look.board, wall=rng.uniform(0.7, 1.7), lining=look.board.lining or look.board.frame, lacquer=lacquer
    )
    view = wild_view(rng, board)
    view = replace(view, tilt=np.radians(rng.uniform(24, 48)), bearing=rng.normal(np.pi / 2, 0.2))
    return replace(look, board=board), view.framing(board.outline, rng.uniform(0.75, 1.05))


def patterned(rng: Rng, look: TableLook) -> TableLook:
    """The board with fine, bold patterns on its points, as cloth, print or marquetry gives, and often on its frame."""

    def pattern(colour: Colour) -> Material:
        grains: list[Grain] = ["paisley", "paisley", "paisley", "mosaic", "mosaic", "mottle", "weave"]
        colour = pick(rng, [colour, deep(rng), any_colour(rng)])
        return Material(colour, pick(rng, grains), rng.uniform(0.1, 0.6), unlike(rng, colour, 70))

    board = look.board
    points = pattern(board.points[0].colour), pattern(board.points[1].colour)
    board = replace(board, points=points, point_edge=deep(rng) if rng.random() < 0.5 else board.point_edge)
    if rng.random() < 0.4:
        frame = pattern(board.frame.colour)
        board = replace(board, frame=frame, lining=board.lining and pick(rng, [frame, board.lining]))
    return replace(look, board=board)


def wild_light(rng: Rng) -> Light:
    x, y = heading(rng.uniform(0, 2 * np.pi)) * rng.uniform(0, 30)
    warmth, exposure = rng.normal(0, 0.1), rng.uniform(0.55, 1.3)
    return Light(
        lamp=(x, y, rng.uniform(16, 40)),
        tint=(exposure * (1 - warmth), exposure * rng.normal(1, 0.03), exposure * (1 + warmth)),
        shadow=rng.uniform(0.05, 0.7),
        softness=rng.uniform(0.02, 0.18),
        unevenness=rng.uniform(0, 0.3),
        glare=rng.uniform(0.2, 1.3) if rng.random() < 0.4 else 0.0,
        glare_centre=(rng.uniform(-6, 6), rng.uniform(-5, 5)),
        glare_radius=rng.uniform(0.7, 3.5),
        blur=rng.uniform(0.3, 0.8) if rng.random() < 0.8 else rng.uniform(0.8, 1.7),
        grain=rng.uniform(0.5, 2.6) ** 2,
        seed=int(rng.integers(2**31)),
        occlusion=rng.uniform(0.1, 0.6) if rng.random() < 0.65 else 0.0,
    )
