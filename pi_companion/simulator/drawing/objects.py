"""Describes dice and the cube, and paints the hands, cups and phones that hide a board."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from pi_companion.arrays import Array, Rng
from pi_companion.simulator.drawing.board import WHITE
from pi_companion.simulator.drawing.canvas import Canvas, Colour, heading, polygon
from pi_companion.simulator.drawing.materials import Material, noise
from pi_companion.simulator.drawing.optics import Light


@dataclass(frozen=True, slots=True)
class Finish:
    """How a die was made. Lengths are shares of half its side."""

    bevel: float = 0.12
    pip_radius: float = 0.18
    pip_spread: float = 0.5
    """From the middle of a face to the row of its corner pips."""
    six_spread: tuple[float, float] = (0.46, 0.56)
    ace_radius: float = 0.18
    accent: Colour | None = None
    """Another ink for the one and the four."""
    dimple: float = 0.4
    """The slope at the rim of a drilled pip. A flush one has none."""
    gloss: float = 0.3
    sheen: float = 0.02
    """How much of the ceiling the top face mirrors."""
    marbling: float = 0.0
    seed: int = 0
    lettering: int = 0
    """The seed of a doubling cube's numerals and logo. The numerals of 0 are plain."""
    logo: bool = False
    """Whether a doubling cube bears a logo in place of 64."""


@dataclass(frozen=True, slots=True)
class Die:
    """A die or a doubling cube on the table. Lengths are in cells."""

    x: float
    y: float
    value: int
    angle: float = 0.0
    size: float = 0.48
    colour: Colour = (235.0, 238.0, 240.0)
    ink: Colour = (25.0, 25.0, 25.0)
    is_cube: bool = False
    """The doubling cube shows a number instead of pips."""
    floor: float = 0.0
    rounding: float = 0.1
    """The share of each edge that its corners lose."""
    tip: float = 0.0
    """In radians. A cocked die does not lie flat."""
    clarity: float = 0.0
    """From 0 for an opaque die to 1 for one like glass."""
    finish: Finish = Finish()


@dataclass(frozen=True, slots=True)
class Cover:
    """Something that hides part of the board. An arm leaves it in the direction of `angle`."""

    kind: Literal["hand", "cup", "shaker", "slab"]
    x: float
    y: float
    angle: float
    size: float
    """The width of the palm, cup or slab, in cells."""
    material: Material
    sleeve: Material | None = None
    seed: int = 0


def paint_cover(canvas: Canvas, cover: Cover, light: Light) -> Array:
    """Returns the mask of what it hides."""
    rng = np.random.default_rng(cover.seed)
    relief, cloth = canvas.blank_mask(), canvas.blank_mask()
    along = heading(cover.angle) * cover.size
    across = heading(cover.angle + np.pi / 2) * cover.size * rng.choice((-1, 1))
    frame = np.array([along, across, (cover.x, cover.y)])
    shapes = {"hand": _shape_hand, "cup": _shape_cup, "shaker": _shape_shaker, "slab": _shape_slab}
    shapes[cover.kind](relief, cloth, frame, rng)
    mask = cv2.threshold(relief.pixels, 40, 255, cv2.THRESH_BINARY)[1]
    x, y, width, height = cv2.boundingRect(mask)
    if not width:
        return mask
    lifted = rng.uniform(0.3, 2.5)
    canvas.darken(mask, light.shadow, light.softness * (1 + lifted), light.shadow_shift((cover.x, cover.y), lifted))
    window = (slice(y, y + height), slice(x, x + width))
    colours = cover.material.swatch(rng, (height, width), canvas.scale)
    if cover.sleeve:
        cv2.copyTo(cover.sleeve.swatch(rng, (height, width), canvas.scale), cloth.pixels[window], colours)
    shape = cv2.GaussianBlur(relief.pixels[window].astype(np.float32) / 255, (0, 0), 0.035 * canvas.scale)
    side = cv2.Sobel(shape, cv2.CV_32F, *((1, 0) if rng.random() < 0.5 else (0, 1))) * rng.normal(0, 0.4)
    folds = noise(rng, (height, width), canvas.scale * rng.uniform(0.2, 0.8), canvas.scale * rng.uniform(0.2, 0.8))
    depth = rng.uniform(0.35, 1.0)
    gain = 1 - depth + depth * shape + side + folds * np.where(cloth.pixels[window], rng.uniform(0, 0.18), 0.03)
    lit = cv2.multiply(colours, cv2.cvtColor(gain.astype(np.float32), cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)
    weight = cv2.GaussianBlur(mask[window], (0, 0), canvas.scale * rng.uniform(0.015, 0.07)).astype(np.float32) / 255
    canvas.pixels[window] = cv2.blendLinear(lit, canvas.pixels[window], weight, 1 - weight)
    return mask


def _limb(relief: Canvas, frame: Array, joints: list[tuple[float, float, float]], *, over: bool = False) -> None:
    """Round flesh through joints given as (along the arm, across it, radius), in palm widths."""
    limb = relief if over else relief.blank_mask()
    size = float(np.linalg.norm(frame[0]))
    for share in (1.0, 0.88, 0.72, 0.52, 0.28):
        level = 120 + 135 * np.sqrt(1 - share**2)
        rings = [polygon(np.array([a, b, 1]) @ frame, radius * size * share, 14) for a, b, radius in joints]
        for index in range(1, len(rings)):
            hull = cv2.convexHull(np.concatenate(rings[index - 1 : index + 1]).astype(np.float32))
            limb.fill(hull[:, 0], (level, level, level))
    if not over:
        np.maximum(relief.pixels, limb.pixels, out=relief.pixels)


def _shape_hand(relief: Canvas, cloth: Canvas, frame: Array, rng: Rng) -> None:
    spread, curl = rng.uniform(-0.05, 0.25), rng.choice((0.35, 0.6, 1.0, 1.0))
    for finger, length in enumerate((0.9, 1.0, 0.93, 0.72)):
        reach = length * (1.0 if finger == 0 and rng.random() < 0.4 else curl * rng.uniform(0.8, 1.05))
        joints = [(-0.4, (finger - 1.5) * 0.24, 0.125)]
        bend = (finger - 1.5) * spread
        for radius in (0.115, 0.095):
            bend += rng.normal(0, 0.1)
            joints.append((joints[-1][0] - reach / 2 * np.cos(bend), joints[-1][1] + reach / 2 * np.sin(bend), radius))
        _limb(relief, frame, joints, over=True)
    out = rng.uniform(0.45, 0.95)
    _limb(relief, frame, [(0.35, -0.2, 0.22), (-0.05, -0.3 - out * 0.45, 0.14), (-0.5, -out, 0.1)], over=True)
    elbow, thick = rng.normal(0, 0.7), rng.uniform(0.4, 0.55)
    _limb(relief, frame, [(-0.08, 0, 0.49), (0.7, 0, 0.34), (3.5, elbow, thick), (14, elbow * 5, 0.7)])
    cuff = rng.uniform(0.7, 2.8) if rng.random() < 0.7 else 6.0
    girth = rng.uniform(0.4, 0.62)
    _limb(
        cloth,
        frame,
        [(cuff + girth, elbow * cuff / 4, girth), (max(3.6, cuff + 1), elbow, girth + 0.15), (14, elbow * 5, 0.9)],
    )
    np.copyto(relief.pixels, cloth.pixels, where=cloth.pixels > 100)


def _shape_cup(relief: Canvas, cloth: Canvas, frame: Array, rng: Rng) -> None:
    lean = rng.uniform(0, 1.1)
    _limb(relief, frame, [(lean, 0, 0.42), (0, 0, 0.5)])
    size = float(np.linalg.norm(frame[0]))
    inside = rng.uniform(60, 220)
    relief.disc(frame[2], size * 0.5, WHITE)
    relief.disc(frame[2], size * 0.43, (inside, inside, inside))
    cloth.disc(frame[2], size * 0.43, WHITE)


def _shape_shaker(relief: Canvas, cloth: Canvas, frame: Array, rng: Rng) -> None:
    """A dice cup, round or oval, that stands or lies: a tube whose mouth is seen at any slant."""
    length, squash = rng.uniform(0.2, 1.3), rng.uniform(0.12, 0.9)
    mouth = np.column_stack([polygon((0, 0), 0.5, 24) * (squash, 1), np.ones(24)])
    for share in np.linspace(1, 0.1, 8):
        tube = np.concatenate([mouth, mouth + np.array([length, 0, 0])]) * (1, share, 1) @ frame
        level = 255 - 130 * share**2
        relief.fill(cv2.convexHull(tube.astype(np.float32))[:, 0], (level, level, level))
    if rng.random() < 0.8:
        inside, lip = rng.uniform(45, 150), rng.uniform(0.65, 0.9)
        relief.fill(mouth @ frame, WHITE)
        relief.fill(mouth * (lip, lip, 1) @ frame, (inside, inside, inside))
        cloth.fill(mouth * (lip, lip, 1) @ frame, WHITE)


def _shape_slab(relief: Canvas, cloth: Canvas, frame: Array, rng: Rng) -> None:
    length = rng.uniform(0.6, 1.05)
    corners = np.array([(-length, -0.5, 1), (length, -0.5, 1), (length, 0.5, 1), (-length, 0.5, 1)])
    relief.fill(corners @ frame, WHITE)
    cloth.fill(corners * (0.9, 0.88, 1) @ frame, WHITE)
