"""Seeded boards, cameras and lamps that look like real ones. Training never draws from these."""

from dataclasses import replace

import numpy as np

from pi_companion.arrays import Rng
from pi_companion.board.layout import Layout
from pi_companion.simulator.arrangement import Stacking
from pi_companion.simulator.drawing.board import BoardLook, PointShape
from pi_companion.simulator.drawing.canvas import Colour, heading
from pi_companion.simulator.drawing.checkers import CheckerLook, Mark
from pi_companion.simulator.drawing.materials import Grain, Material
from pi_companion.simulator.drawing.objects import Cover, Die, Finish
from pi_companion.simulator.drawing.optics import Light, Viewpoint
from pi_companion.simulator.drawing.renderer import TableLook

PICTURE_SIZE = (960, 720)

# The surface, the two kinds of point, the frame, then light's and dark's checkers.
CLASSIC_PALETTES = [
    "1f6b45 e6d7a3 a82c28 7a4a2b efe9d6 4a2c24",
    "c08a4e efdcae 3f2a20 6b3c26 ecdcb4 3a2a24",
    "d9d2bc b3202a 1c1c20 18181c f4f2ec 202026",
    "26345c c9ccd2 7d8fb8 3c2a22 f0eee8 9c2230",
    "8c8f94 f0f0ea 23479c 2a2a2e f2c84b 1d3c96",
    "b58b5a 6e1f24 e8d9b0 8a5a30 f3ead2 7c1a22",
    "5a1f28 d8b56a 2a2020 a9794a e8c98a 24201e",
]
# The sheet, its lines, then light's and dark's pieces.
GRID_PALETTES = [
    "ecebe2 3c3c40 e8c531 27409a",
    "e4d3a8 5a4630 f4f1e8 a82622",
    "2f5f4a e0e4d8 f0ead8 c0392b",
    "d5dde6 2c3a58 8fd05a 26262a",
    "c9a36a 3a2a1c f2e6c8 4a2e1e",
]
TABLES = "9a7b55 5d4030 cfc6b4 55595e 7b8a78"
SKINS = [(150, 175, 225), (110, 145, 200), (70, 100, 150), (45, 62, 95)]
WHITE, BLACK = (236.0, 240.0, 242.0), (24.0, 22.0, 22.0)
# The body, the pips, and how translucent it is.
DICE_MAKES: list[tuple[Colour, Colour, float]] = [
    (WHITE, BLACK, 0.0),
    ((190.0, 222.0, 236.0), BLACK, 0.0),
    ((40.0, 36.0, 190.0), WHITE, 0.0),
    ((45.0, 30.0, 170.0), WHITE, 0.5),
    (BLACK, WHITE, 0.0),
    ((150.0, 70.0, 30.0), WHITE, 0.3),
    ((60.0, 190.0, 235.0), BLACK, 0.0),
]


def _colours(rng: Rng, palette: str) -> list[Colour]:
    levels = [np.frombuffer(bytes.fromhex(code), np.uint8)[::-1] * rng.normal(1, 0.04, 3) for code in palette.split()]
    return [(blue, green, red) for blue, green, red in np.clip(levels, 0, 255).tolist()]


def random_look(rng: Rng, layout: Layout) -> TableLook:
    board, checkers = (_grid if layout.is_grid else _classic)(rng, layout)
    table = Material(_colours(rng, TABLES)[rng.integers(5)], "wood", rng.uniform(0.03, 0.12))
    return TableLook(board, checkers, table, int(rng.integers(2**31)))


def _classic(rng: Rng, layout: Layout) -> tuple[BoardLook, tuple[CheckerLook, CheckerLook]]:
    surface, first, second, frame, light, dark = _colours(rng, str(rng.choice(CLASSIC_PALETTES)))
    grain: Grain = "wood" if rng.random() < 0.4 else "felt"
    shape: PointShape = "teardrop" if rng.random() < 0.15 else "triangle"
    height, tray = rng.uniform(11, 12.6), float(rng.choice([0, 1.15]))
    board = BoardLook(
        layout,
        height,
        bar_width=rng.uniform(0.7, 1.6) if layout.bar_width is None else layout.bar_width,
        surface=Material(surface, grain, 0.05),
        frame=Material(frame, "wood", 0.1),
        points=(Material(first, grain, 0.03), Material(second, grain, 0.03)),
        point_shape=shape,
        point_length=height * rng.uniform(0.37, 0.44),
        tray_widths=(tray, tray),
        wall=rng.uniform(0.25, 0.6),
        gloss=0.9 if grain == "wood" else 0.3,
    )
    marbled = rng.random() < 0.3
    checker = CheckerLook(
        Material(light, "marble" if marbled else "felt", 0.1 if marbled else 0.01),
        diameter=rng.uniform(0.86, 0.97),
        thickness=rng.uniform(0.18, 0.28),
        dish=float(rng.choice([0, 0.4])),
        ridges=((0.72, 0.08, -0.5),) if rng.random() < 0.5 else (),
        gloss=rng.uniform(0.15, 0.6),
    )
    return board, (checker, replace(checker, material=replace(checker.material, colour=dark)))


def _grid(rng: Rng, layout: Layout) -> tuple[BoardLook, tuple[CheckerLook, CheckerLook]]:
    sheet, line, light, dark = _colours(rng, str(rng.choice(GRID_PALETTES)))
    board = BoardLook(
        layout,
        height=float(layout.rows or 0),
        bar_width=layout.bar_width or 0.0,
        surface=Material(sheet, "felt", 0.02),
        frame=Material(sheet),
        points=(Material(line), Material(line)),
        point_shape="outline" if rng.random() < 0.3 else "none",
        line=line,
        line_width=rng.uniform(0.02, 0.05),
        frame_width=rng.uniform(0.2, 0.6),
        gloss=0.4,
    )
    piece = CheckerLook(
        Material(light, "felt", 0.015),
        diameter=rng.uniform(0.68, 0.8),
        thickness=rng.uniform(0.14, 0.26),
        squareness=7.0 if rng.random() < 0.25 else 2.0,
        gloss=rng.uniform(0.1, 0.4),
    )
    if rng.random() < 0.3:
        marks: list[Mark] = ["cross", "dot", "ring"]
        return board, (piece, replace(piece, mark=marks[rng.integers(3)]))
    return board, (piece, replace(piece, material=replace(piece.material, colour=dark)))


def random_view(rng: Rng, board: BoardLook) -> Viewpoint:
    view = Viewpoint(
        PICTURE_SIZE,
        distance=rng.uniform(18, 30),
        tilt=np.radians(rng.uniform(0, 32)),
        bearing=np.pi / 2 + rng.normal(0, 0.5),
        roll=rng.normal(0, 0.07),
        barrel=rng.uniform(0, 0.06),
        fold=rng.normal(0, 0.015) if board.wall else 0.0,
    )
    reach = board.corners + np.sign(board.corners) * (1, board.layout.overhang)
    return view.framing(reach, rng.uniform(0.78, 0.88))


def random_light(rng: Rng) -> Light:
    x, y = heading(rng.uniform(0, 2 * np.pi)) * rng.uniform(4, 20)
    warmth, exposure = rng.normal(0.04, 0.07), rng.uniform(0.65, 1.0)
    return Light(
        lamp=(x, y, rng.uniform(22, 36)),
        tint=(exposure * (1 - warmth), exposure, exposure * (1 + warmth)),
        shadow=rng.uniform(0.25, 0.55),
        softness=rng.uniform(0.04, 0.14),
        unevenness=rng.uniform(0.03, 0.15),
        glare=rng.uniform(0.2, 0.8) if rng.random() < 0.35 else 0.0,
        glare_centre=(rng.uniform(-5, 5), rng.uniform(-4, 4)),
        glare_radius=rng.uniform(1.2, 2.5),
        blur=rng.uniform(0.5, 1.1),
        grain=rng.uniform(1, 4),
        seed=int(rng.integers(2**31)),
    )


def random_stacking(rng: Rng) -> Stacking:
    style = rng.random()
    return Stacking(
        rng.uniform(0.03, 0.1),
        int(rng.choice([5, 5, 6])),
        "neat" if style < 0.15 else "on" if style < 0.4 else "between",
    )


def random_dice(rng: Rng, makes: int) -> list[Die]:
    """Dice of one size, each of another make."""
    size, rounding = rng.uniform(0.45, 0.62), rng.uniform(0.06, 0.2)
    chosen = [DICE_MAKES[index] for index in rng.choice(len(DICE_MAKES), makes, replace=False)]
    return [
        Die(0, 0, 1, size=size, colour=colour, ink=ink, rounding=rounding, clarity=clarity)
        for colour, ink, clarity in chosen
    ]


def random_cube(rng: Rng, *, logo: bool) -> Die:
    colour, ink, _ = DICE_MAKES[rng.integers(len(DICE_MAKES))]
    finish = Finish(lettering=int(rng.integers(1, 2**31)), logo=logo)
    size, rounding = rng.uniform(0.62, 1.0), rng.uniform(0, 0.2)
    return Die(0, 0, 6, size=size, colour=colour, ink=ink, is_cube=True, rounding=rounding, finish=finish)


def random_arm(rng: Rng, palm_cells: float) -> Cover:
    skin = Material(SKINS[rng.integers(len(SKINS))], "mottle", 0.03)
    blue, green, red = rng.uniform(20, 220, 3).tolist()
    return Cover("hand", 0, 0, 0, palm_cells, skin, Material((blue, green, red), "weave"), int(rng.integers(2**30)))
