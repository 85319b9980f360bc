"""Draws the ink on the six faces of a doubling cube: numerals in a seeded style, and perhaps a logo."""

from functools import lru_cache

import cv2
import numpy as np

from pi_companion.arrays import Array, Rng
from pi_companion.simulator.drawing.board import WHITE
from pi_companion.simulator.drawing.canvas import Canvas, heading, polygon, rectangle

FACE_PIXELS = 48
FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)
LETTERS = list("ABCDEFGHKMNPQRSTUWXZabfgmy&")


@lru_cache(16)
def cube_faces(lettering: int, logo: bool) -> Array:
    """The share of ink at each pixel of the faces from 2 to 64."""
    rng = np.random.default_rng(lettering)
    faces = _numerals(rng) if lettering else [_plain_numeral(value) for value in range(1, 7)]
    if logo:
        faces[-1] = draw_logo(rng)
    return np.array(faces, np.float32) / 255


def draw_logo(rng: Rng) -> Array:
    """A square mask with a made-up emblem: letters, a star, lines of small print or a figure, perhaps in a border."""
    face = _blank()
    match rng.integers(5):
        case 0 | 1:
            text = "".join(rng.choice(LETTERS, rng.integers(1, 4)))
            face.pixels[:] = _text(text, rng.uniform(0.5, 0.8), rng.uniform(0.35, 0.7), int(rng.choice(FONTS)), 2)
        case 2:
            tips = int(rng.integers(3, 9))
            notches = np.tile([[1.0], [rng.uniform(0.3, 0.7)]], (tips, 1))
            face.fill(polygon((0, 0), rng.uniform(0.5, 0.85), 2 * tips, rng.uniform(0, 6)) * notches, WHITE)
        case 3:
            for y in np.linspace(-0.45, 0.45, rng.integers(2, 4)):
                face.write("".join(rng.choice(LETTERS, rng.integers(2, 6))), (0, y), rng.uniform(0.25, 0.4), WHITE)
        case _:
            for _ in range(rng.integers(1, 4)):
                curve = np.cumsum(heading(np.cumsum(rng.normal(0.4, 0.7, 10)) + rng.uniform(0, 6)).T * 0.22, axis=0)
                face.stroke(np.clip(curve - curve.mean(axis=0), -0.75, 0.75), WHITE, rng.uniform(0.05, 0.22))
            face.fill(rng.uniform(-0.6, 0.6, (rng.integers(3, 7), 2)), WHITE)
    return _bordered(face.pixels, int(rng.integers(7)))


def _blank() -> Canvas:
    return Canvas(np.zeros((FACE_PIXELS, FACE_PIXELS), np.uint8), (-1, -1), FACE_PIXELS / 2)


def _plain_numeral(value: int) -> Array:
    face = _blank()
    face.write(str(2**value), (0, 0), 0.9 if value > 3 else 1.15, WHITE)
    return face.pixels


def _numerals(rng: Rng) -> list[Array]:
    height, slimness = rng.uniform(0.3, 0.7), rng.uniform(0.55, 0.85)
    font, weight, border = int(rng.choice(FONTS)), int(rng.choice((1, 1, 2, 3, 5))), int(rng.integers(16))
    texts = [str(2**value) for value in range(1, 7)]
    return [
        _bordered(_text(text, min(0.76, height * slimness * len(text)), height, font, weight), border) for text in texts
    ]


def _text(text: str, width: float, height: float, font: int, weight: int) -> Array:
    """A face with the text stretched to these shares of it."""
    sheet = np.zeros((80, 200), np.uint8)
    cv2.putText(sheet, text, (10, 60), font, 1.8, WHITE, 1, cv2.LINE_AA)
    bold = cv2.dilate(sheet, np.ones((weight, weight), np.uint8))
    x, y, columns, rows = cv2.boundingRect(bold)
    size = round(width * FACE_PIXELS), round(height * FACE_PIXELS)
    left, top = ((FACE_PIXELS - length) // 2 for length in size)
    face = _blank().pixels
    face[top : top + size[1], left : left + size[0]] = cv2.resize(
        bold[y : y + rows, x : x + columns], size, interpolation=cv2.INTER_AREA
    )
    return face


def _bordered(ink: Array, style: int) -> Array:
    """Styles 0 to 3 add a ring, a frame, a disc or a panel. The others add nothing."""
    border = _blank()
    outline = rectangle(-0.8, -0.8, 0.8, 0.8) if style % 2 else polygon((0, 0), 0.85, 24)
    if style < 2:
        border.stroke(outline, WHITE, 0.08, closed=True)
    elif style < 4:
        border.fill(outline, WHITE)
    return cv2.absdiff(border.pixels, ink)
