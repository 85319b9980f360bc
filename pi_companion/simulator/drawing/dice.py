"""Ray-traces a die, so that it has round corners, drilled pips, and far faces that show through it.

Rays are traced in the die's own frame, where its faces lie at -1 and 1. Arrays of vectors are 3 x N.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import Canvas
from pi_companion.simulator.drawing.cube_faces import FACE_PIXELS, cube_faces
from pi_companion.simulator.drawing.objects import Die
from pi_companion.simulator.drawing.optics import Light, Viewpoint

SPRITE_SIDES = 3.75
"""A sprite's width: room for the die and its shadow."""
REFRACTIVE_INDEX = 1.5
CORNERS = np.array(list(product((-1, 1), repeat=3)), np.float32).T
PIPS: dict[int, list[complex]] = {
    1: [0],
    2: [-1 - 1j, 1 + 1j],
    3: [-1 - 1j, 0, 1 + 1j],
    4: [-1 - 1j, -1 + 1j, 1 - 1j, 1 + 1j],
    5: [-1 - 1j, -1 + 1j, 0, 1 - 1j, 1 + 1j],
    6: [-1 - 1j, -1, -1 + 1j, 1 - 1j, 1, 1 + 1j],
}


@dataclass(frozen=True, slots=True)
class Sprite:
    """A square picture with the middle of the die's top face in its middle."""

    colour: Array
    through: Array
    """The share of each background pixel that is left."""

    def paste(self, picture: Picture, centre: Array) -> None:
        size = len(self.colour)
        corner = np.round(centre[::-1] - (size - 1) / 2).astype(int)
        low, high = np.maximum(corner, 0), np.minimum(corner + size, picture.shape[:2])
        if (low < high).all():
            there, here = tuple(map(slice, low, high)), tuple(map(slice, low - corner, high - corner))
            picture[there] = cv2.convertScaleAbs(picture[there] * self.through[here] + self.colour[here])


def paint_die(canvas: Canvas, die: Die, view: Viewpoint, light: Light) -> None:
    centre = view.lift((die.x, die.y), die.floor + die.size)
    _on_the_board(die, view, light, canvas.scale).paste(canvas.pixels, canvas.to_pixels(centre))


@lru_cache(32)
def _on_the_board(die: Die, view: Viewpoint, light: Light, scale: float) -> Sprite:
    top = np.array([die.x, die.y, die.floor + die.size])
    side = die.size * scale * view.eye[2] / (view.eye[2] - top[2])
    fine = trace(die, view.eye - top, np.array(light.lamp) - top, light, 2 * side, 1.0)
    return Sprite(*(cv2.resize(each, None, fx=0.5, fy=0.5) for each in (fine.colour, fine.through)))


def trace(die: Die, to_eye: Array, to_lamp: Array, light: Light, side: float, squash: float) -> Sprite:
    """`side` is in pixels. The floor is foreshortened by `squash` along y, so 1 gives the view against the floor."""
    size, rng = 2 * round(side * SPRITE_SIDES / 2), np.random.default_rng(die.finish.seed)
    turn = cv2.Rodrigues(np.array([0, 0, die.angle - np.pi / 4]))[0] @ cv2.Rodrigues(np.array([die.tip, 0.0, 0.0]))[0]
    eye, lamp, up = (_unit(turn.T @ each).astype(np.float32)[:, None] for each in (to_eye, to_lamp, np.eye(3)[2]))
    pixel = (turn.T[:, :2] * (2 / side, 2 / side / squash)).astype(np.float32)
    steps = np.arange(size, dtype=np.float32) - (size - 1) / 2
    origins = (pixel[:, 0, None, None] * steps + pixel[:, 1, None, None] * steps[:, None]).reshape(3, -1)
    origins[2] += 1

    def in_sprite(points: Array) -> Array:
        world = turn @ (points - [[0], [0], [1]])
        against_floor = world[:2] - to_eye[:2, None] / to_eye[2] * world[2]
        return against_floor.T * (side / 2, side / 2 * squash) + (size - 1) / 2

    hit, points, normals = _surface(die, origins, -eye)
    colour, through = np.zeros((size * size, 3), np.float32), _shadow(die, lamp, up, light, in_sprite, side, size)
    shade, clear = _shade(die, points, normals, (eye, lamp, up), light, rng)
    colour[hit], through.reshape(-1, 3)[hit] = shade.T, clear.T
    return Sprite(colour.reshape(size, size, 3), through)


def _unit(vectors: Array) -> Array:
    return vectors / np.sqrt((vectors * vectors).sum(axis=0) + 1e-12)


def _surface(die: Die, origins: Array, ray: Array) -> tuple[Array, Array, Array]:
    """Which rays meet a bevelled cube cut by a ball, where, and the normals there."""
    ball, bevel = (2 + (1 - 2 * die.rounding) ** 2) ** 0.5, die.finish.bevel
    nearest = origins - ray * (ray.T @ origins)
    room = ball**2 - (nearest * nearest).sum(axis=0)
    hit = np.flatnonzero(room > 0)
    nearest, slope = nearest[:, hit], np.where(np.abs(ray) < 1e-6, np.float32(1e-6), ray)
    points = nearest + ray * np.maximum(((-np.sign(slope) - nearest) / slope).max(axis=0), -np.sqrt(room[hit]))
    for _ in range(6):
        beyond = np.maximum(np.abs(points) - (1 - bevel), 0)
        gap = np.sqrt((beyond * beyond).sum(axis=0)) - bevel
        points += ray * np.maximum(gap, 0)
    radius = np.sqrt((points * points).sum(axis=0))
    met = (gap < 0.02) & (radius < ball + 0.02)
    points, radius = points[:, met], radius[met]
    on_ball = np.clip((radius - ball) / 0.05 + 1, 0, 1) * np.clip(-gap[met] / 0.02, 0, 1)
    normals = _unit(beyond[:, met] * np.sign(points)) * (1 - on_ball) + points / radius * on_ball
    return hit[met], points, _unit(normals)


def _markings(die: Die, points: Array) -> tuple[Array, Array, Array]:
    """At points on the faces: how much ink there is, its colour, and how the hollow of a pip bends the normal."""
    finish, each = die.finish, np.arange(points.shape[1])
    flanks = [value for value in PIPS if value not in (die.value, 7 - die.value)]
    first, second = np.roll([flanks[0], flanks[1], flanks[3], flanks[2]], finish.seed)[:2]
    axis = np.abs(points).argmax(axis=0)
    value = np.array([7 - first, first, 7 - second, second, 7 - die.value, die.value])[
        2 * axis + (points[axis, each] > 0)
    ]
    across, down = (axis + 1) % 3, (axis + 2) % 3
    spot = points[across, each] + 1j * points[down, each]
    inks = np.array([finish.accent or die.ink if face in (1, 4) else die.ink for face in range(7)], np.float32)
    bend = np.zeros_like(points)
    if die.is_cube:
        x, y = (np.clip((part + 1) / 2, 0, 0.999) * FACE_PIXELS for part in (spot.real, spot.imag))
        return cube_faces(finish.lettering, finish.logo)[value - 1, y.astype(int), x.astype(int)], inks[value].T, bend
    centres = np.array([[9] * 6, *(pips + [9] * (6 - face) for face, pips in PIPS.items())], np.complex64)
    centres[:6] *= finish.pip_spread
    centres[6] = centres[6].real * finish.six_spread[0] + 1j * centres[6].imag * finish.six_spread[1]
    offsets = spot[:, None] - centres[value]
    radius = np.where(value == 1, np.float32(finish.ace_radius), np.float32(finish.pip_radius))
    offset = offsets[each, np.abs(offsets).argmin(axis=1)] / radius
    ink = np.clip((1 - np.abs(offset)) * 4 + 0.5, 0, 1)
    bend[across, each], bend[down, each] = offset.real, offset.imag
    return ink, inks[value].T, bend * (ink * -finish.dimple)


def _shade(
    die: Die, points: Array, normals: Array, towards: tuple[Array, Array, Array], light: Light, rng: Rng
) -> tuple[Array, Array]:
    """The light that leaves each point, and the share of the background that shows through it."""
    (eye, lamp, up), finish = towards, die.finish
    ink, ink_colour, bend = _markings(die, points)
    swirl = rng.normal(0, 2.5, (2, 3)).astype(np.float32) @ points
    body = np.array(die.colour, np.float32)[:, None] * (1 + finish.marbling * np.sin(swirl[0] + 2 * np.sin(swirl[1])))
    bent = _unit(normals + bend)
    direct = np.maximum(lamp.T @ bent, 0) / max(0.6, (lamp.T @ up).item())
    lit = (1 - light.shadow) * (0.8 + 0.2 * (up.T @ bent)) + light.shadow * direct
    opaque = 1 - die.clarity * (1 - ink)
    colour, through = (body * (1 - ink) + ink_colour * ink) * lit * opaque, np.zeros_like(points)
    if die.clarity:
        glow, through = (part * (1 - opaque) for part in _inside(die, points, normals, -eye, rng))
        colour += glow
    facing = eye.T @ bent
    mirrored = 2 * facing * bent - eye
    second_lamp = _unit(up + rng.normal(0, 0.6, (3, 1)).astype(np.float32))
    nearness = np.maximum(lamp.T @ mirrored, second_lamp.T @ mirrored - 0.015)
    # A flat face that mirrors the lamp is veiled, but seldom so much that its pips are lost.
    curved = np.minimum(0.25 + 6 * (1 - np.abs(bent).max(axis=0)), 1)
    veil = finish.gloss * curved * np.exp((nearness - 1) / (0.005 + light.softness / 4))
    veil = np.minimum(veil + finish.sheen * np.clip(up.T @ mirrored * 3, 0, 1) * (1.6 - np.abs(facing)), 1)
    return colour + (255 - colour) * veil, through * (1 - veil)


def _inside(die: Die, points: Array, normals: Array, ray: Array, rng: Rng) -> tuple[Array, Array]:
    """Follows the light through a clear die to two walls: the glow of body and pips, and the share of the floor."""
    cosine, ratio = -(ray.T @ normals), 1 / REFRACTIVE_INDEX
    rays = ratio * ray + (ratio * cosine - np.sqrt(np.maximum(1 - ratio**2 * (1 - cosine**2), 0))) * normals
    rays[np.abs(rays) < 1e-6] = 1e-6
    tint = np.array(die.colour, np.float32)[:, None] / 255
    glow, floor, left = np.zeros_like(points), np.zeros_like(points[0]), np.ones_like(points[0])
    for _ in range(2):
        reach = (np.sign(rays) - points) / rays
        wall = reach == reach.min(axis=0)
        points = points + rays * reach.min(axis=0)
        ink, ink_colour = _markings(die, points)[:2]
        glow += left * ink * ink_colour * (0.8 * tint + 0.12) * rng.uniform(0.3, 0.9)
        left = left * (1 - ink) * (rng.uniform(0.55, 1.2, 3).astype(np.float32) @ wall)
        # The underside lets the floor's light in, and the other walls mirror it.
        floor, left, rays = floor + left * wall[2], left * ~wall[2], np.where(wall, -rays, rays)
    return glow + tint * (60 * floor + 160 * left), tint * floor * 0.7


def _shadow(
    die: Die, lamp: Array, up: Array, light: Light, in_sprite: Callable[[Array], Array], side: float, size: int
) -> Array:
    corners = CORNERS * (1 - die.rounding / 3)
    heights = up.T @ corners + np.abs(up).sum()
    layers = []
    for slant, softness in ((lamp / (lamp.T @ up), 0.03 + light.softness), (up, 0.1)):
        mask = np.zeros((size // 2, size // 2), np.uint8)
        outline = cv2.convexHull((in_sprite(corners - slant * heights) * 8 - 4).astype(np.int32))
        cv2.fillConvexPoly(mask, outline, (255,), cv2.LINE_8, 4)
        layers.append(cv2.GaussianBlur(mask, (0, 0), softness * side / 2).astype(np.float32) / 255)
    fade = np.minimum(np.hanning(size // 2) * 6, 1).astype(np.float32)
    depth = cv2.resize(np.minimum(layers[0] * light.shadow + layers[1] * 0.3, 0.9) * fade * fade[:, None], (size, size))
    return cv2.merge([1 - depth * (1 - die.clarity * channel / 300) for channel in die.colour])
