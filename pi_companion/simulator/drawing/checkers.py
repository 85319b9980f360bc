"""Paints a checker: its shadow, its edge, and a face that is lit by its shape."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from pi_companion.arrays import Array, Rng
from pi_companion.simulator.drawing.canvas import Canvas, Colour, heading, polygon, shaded
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.optics import Light, Viewpoint

Mark: TypeAlias = Literal["none", "cross", "dot", "ring", "bar", "letter", "star", "spokes", "rosette"]

FACE_PIXELS = 64
PROFILE_STEPS = 64


@dataclass(frozen=True, slots=True)
class CheckerLook:
    """How one side's checkers look. Diameter and thickness are in cells, and other lengths in shares of the radius."""

    material: Material
    diameter: float = 0.92
    thickness: float = 0.22
    squareness: float = 2.0
    """The exponent of the outline: 2 is round, and 8 is a square with round corners."""
    bevel: float = 0.12
    dish: float = 0.0
    dish_radius: float = 0.65
    ridges: tuple[tuple[float, float, float], ...] = ()
    """The radius, width and steepness of each turned ring."""
    inlays: tuple[tuple[float, Colour], ...] = ()
    """Discs of another colour, largest first."""
    mark: Mark = "none"
    mark_colour: Colour = (40.0, 40.0, 40.0)
    mark_size: float = 0.55
    gloss: float = 0.3
    shine: float = 40.0
    opacity: float = 1.0
    variety: float = 0.0
    """How much one checker differs from the next in shade, as wood and pearl do."""
    edge_shade: float = 0.72
    """How bright the edge is beside the face."""
    edge_fade: float = 0.3
    """How much darker the edge is at its foot."""
    edge_gloss: float = 0.0
    barrel: float = 0.0
    """How far the edge bulges, which lightens its upper part and darkens its foot."""


@dataclass(frozen=True, slots=True)
class Piece:
    """One checker on the table."""

    side: int
    x: float
    y: float
    floor: float = 0.0
    """The height of what it stands on."""
    piled: bool = False
    angle: float = 0.0


class CheckerPainter:
    """Paints one side's checkers and their shadows."""

    def __init__(self, look: CheckerLook, rng: Rng) -> None:
        self.look = look
        self._faces = [_face(look, rng) for _ in range(5)]
        self._slopes = _slopes(look)

    def face_centre(self, piece: Piece, view: Viewpoint) -> Array:
        return view.lift((piece.x, piece.y), piece.floor + self.look.thickness)

    def cast_shadow(self, canvas: Canvas, piece: Piece, view: Viewpoint, light: Light) -> None:
        radius = self.look.diameter / 2
        foot = view.lift((piece.x, piece.y), piece.floor)
        centre = foot + light.shadow_shift(foot, self.look.thickness * 0.8)
        window = canvas.window(centre, radius * (1.6 if light.occlusion else 1.3) + light.softness * 2)
        x, y = canvas.coordinates(window)
        distance = self._radius(x - np.float32(centre[0]), y - np.float32(centre[1]), piece.angle)
        depth = np.clip(0.6 - (distance - 1) * radius / (light.softness * 2 + 0.02), 0, 1)
        strength = light.shadow * min(1.0, self.look.thickness * 7)
        lit = 1 - strength * depth
        if light.occlusion:
            gap = self._radius(x - np.float32(foot[0]), y - np.float32(foot[1]), piece.angle) - 1
            lit *= 1 - light.occlusion * np.clip(1 - gap / min(0.5, self.look.thickness * 1.5), 0, 1) ** 2
        canvas.pixels[window] = canvas.pixels[window] * lit[..., None]

    def paint(self, canvas: Canvas, piece: Piece, view: Viewpoint, light: Light) -> None:
        look = self.look
        foot, top = view.lift((piece.x, piece.y), piece.floor), self.face_centre(piece, view)
        window = canvas.window([foot, top], look.diameter * (0.56 if look.squareness == 2 else 0.75))
        x, y = canvas.coordinates(window)
        if not x.size or not y.size:
            return
        x, y = x - np.float32(top[0]), y - np.float32(top[1])
        eye = view.eye
        growth = float(eye[2] / (eye[2] - piece.floor - look.thickness))
        sharpness = look.diameter / 2 * canvas.scale
        to_lamp = _unit(np.array(light.lamp) - (piece.x, piece.y, 0))
        halfway = _unit(to_lamp + _unit(eye - (piece.x, piece.y, 0)))

        drop_x, drop_y = (foot - top).tolist()
        down = np.clip((x * drop_x + y * drop_y) / (drop_x**2 + drop_y**2 + 1e-9), 0, 1)
        out_x, out_y = x - down * drop_x, y - down * drop_y
        body = np.clip((growth - self._radius(out_x, out_y, piece.angle)) * sharpness + 0.5, 0, 1)
        facing = (out_x * float(to_lamp[0]) + out_y * float(to_lamp[1])) * (2 / look.diameter)
        edge_colour = look.inlays[0][1] if look.inlays and look.inlays[0][0] >= 1 else look.material.colour
        radius = self._radius(x, y, piece.angle) / growth
        lighting = (look.edge_shade + 0.35 * facing) * (1 - look.edge_fade * down)
        if look.barrel:
            # From 0 where the edge meets the face to 1 at its foot, all the way round.
            lower = self._radius(x - drop_x, y - drop_y, piece.angle) / growth
            depth = np.clip((radius - 1) / (radius - lower + 1e-3), 0, 1)
            lighting *= 1 + look.barrel * (0.35 - 0.3 * depth - 0.7 * depth**4)
        edge = lighting[..., None] * np.array(edge_colour, np.float32)
        if look.edge_gloss:
            aside = (out_x * float(halfway[1]) - out_y * float(halfway[0])) / float(np.hypot(*halfway[:2]) + 1e-3)
            edge += (255 * look.edge_gloss * np.exp(-((aside * 9 / look.diameter) ** 2)))[..., None]

        face = self._lit_face(x, y, radius, piece.angle, to_lamp, halfway)
        face += (255 - face) * min(0.85, float(light.glare_at(piece.x, piece.y)) * look.gloss)
        on_face = np.clip((1 - radius) * sharpness + 0.5, 0, 1)[..., None]
        behind = canvas.pixels[window].astype(np.float32)
        painted = behind + (edge + (face - edge) * on_face - behind) * (body * look.opacity)[..., None]
        canvas.pixels[window] = np.clip(painted, 0, 255)

    def _lit_face(self, x: Array, y: Array, radius: Array, angle: float, to_lamp: Array, halfway: Array) -> Array:
        look = self.look
        slope = self._slopes[np.minimum(radius * (PROFILE_STEPS - 1), PROFILE_STEPS - 1).astype(np.intp)]
        outward = -slope / (np.sqrt(x * x + y * y) + 1e-6)
        upward = 1 / np.sqrt(1 + slope * slope)

        def cosine(direction: Array) -> Array:
            along_x, along_y, up = direction.tolist()
            return np.maximum(0.2, (outward * (x * along_x + y * along_y) + up) * upward)

        diffuse = 0.3 + 0.7 / float(to_lamp[2]) * cosine(to_lamp)
        # A flat face mirrors the lamp all at once, which is the glare that `Light` places.
        specular = look.gloss * 255 * np.exp((cosine(halfway) - 1) * look.shine) * np.minimum(1, 0.25 + 4 * abs(slope))
        cos, sin = (heading(angle) * (FACE_PIXELS - 8) / look.diameter).tolist()
        middle = FACE_PIXELS / 2
        albedo = cv2.remap(
            self._faces[int(angle * 1000) % len(self._faces)],
            x * cos + y * sin + middle,
            y * cos - x * sin + middle,
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return albedo * diffuse[..., None] + specular[..., None]

    def _radius(self, x: Array, y: Array, angle: float) -> Array:
        """The distance from the middle, where the outline is 1."""
        power = self.look.squareness
        if power == 2:
            return np.sqrt(x * x + y * y) * (2 / self.look.diameter)
        cos, sin = heading(angle).tolist()
        along, across = np.abs(x * cos + y * sin), np.abs(y * cos - x * sin)
        return (along**power + across**power) ** (1 / power) * (2 / self.look.diameter)


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)


def _slopes(look: CheckerLook) -> Array:
    """How steeply the face rises, from its middle to its edge."""
    radius = np.linspace(0, 1, PROFILE_STEPS)
    slope = -1.6 * np.clip((radius - 1) / look.bevel + 1, 0, 1) ** 2
    slope += look.dish * radius / look.dish_radius * (radius < look.dish_radius)
    for middle, width, steepness in look.ridges:
        offset = (radius - middle) / width
        slope -= steepness * 2.3 * offset * np.exp(-(offset**2))
    return slope.astype(np.float32)


def _face(look: CheckerLook, rng: Rng) -> Array:
    radius = (FACE_PIXELS - 8) / 2
    swatch = look.material.swatch(rng, (FACE_PIXELS, FACE_PIXELS), 2 * radius)
    swatch = np.clip(swatch * rng.normal(1, look.variety) * rng.normal(1, look.variety / 4, 3), 0, 255).astype(np.uint8)
    face = Canvas(swatch, np.full(2, -FACE_PIXELS / 2 / radius), radius)
    for reach, colour in look.inlays:
        face.disc((0, 0), 2 if reach >= 1 else reach, colour)
    size, colour = look.mark_size, look.mark_colour
    match look.mark:
        case "cross" | "bar":
            for stroke in np.eye(2)[: 1 + (look.mark == "cross")] * size:
                face.stroke([-stroke, stroke], colour, 0.16)
        case "dot":
            face.disc((0, 0), size * 0.6, colour)
        case "ring":
            face.stroke(polygon((0, 0), size, 24), colour, 0.14, closed=True)
        case "letter":
            face.write("B", (0, 0), size * 1.8, colour)
        case "star":
            face.fill(polygon((0, 0), size, 10) * np.tile([[1.2], [0.5]], (5, 1)), colour)
        case "spokes":
            for end in polygon((0, 0), 1, 8):
                face.stroke([end * size, end * (size + 0.35)], colour, 0.14)
        case "rosette":
            petals = 4 + 2 * (int(size * 100) % 3)
            for ring, ink in ((1.0, colour), (0.45, shaded(colour[::-1], 0.6))):
                for middle in polygon((0, 0), size * ring * 0.85, petals, ring * 7):
                    face.fill(polygon(middle, size * ring * 0.36, 4, np.arctan2(middle[1], middle[0])), ink)
    return face.pixels
