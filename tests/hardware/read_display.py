"""Reads the display as a player would: from its pixels alone."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw

from pi_companion.hardware import frames
from pi_companion.hardware.frames import LETTER_WIDTH, LINE_HEIGHT


@cache
def letters():
    found = {}
    for letter in reversed([*map(chr, range(32, 127)), *"äöáéíóúüőűÉÁ"]):
        image = Image.new("1", (LETTER_WIDTH, LINE_HEIGHT))
        ImageDraw.Draw(image).text((0, 0), letter, fill=frames.LIT, font=frames.font())
        found[(np.array(image) > 0).tobytes()] = letter
    return found


def line(image, x, y, count):
    pixels = np.array(image) > 0
    cells = (pixels[y : y + LINE_HEIGHT, x + n * LETTER_WIDTH :][:, :LETTER_WIDTH] for n in range(count))
    return "".join(letters().get(cell.tobytes()) or letters().get((~cell).tobytes(), "#") for cell in cells).strip()


def text(image):
    tops = (frames.BODY_TOP + number * LINE_HEIGHT for number in range(frames.BODY_LINES))
    return " ".join(line(image, 1, y, 21) for y in tops).strip()


def corners(image, y=1):
    """The scores, or lower down the clocks."""
    return line(image, 1, y, 8), line(image, frames.WIDTH - 8 * LETTER_WIDTH, y, 8)


def cube(image):
    return line(image, (frames.WIDTH - LETTER_WIDTH) // 2, 1, 1)


def dice(image):
    """The holes in each bright square, from the left."""
    pixels = np.pad(np.array(image)[frames.BODY_TOP :] > 0, 1).astype(np.uint8)
    _, _, boxes, _ = cv2.connectedComponentsWithStats(pixels)
    squares = sorted((x, y, width) for x, y, width, height, _ in boxes[1:] if width == height >= frames.SMALL_DIE)
    faces = (pixels[y - 1 : y + size + 1, x - 1 : x + size + 1] for x, y, size in squares)
    return tuple(cv2.connectedComponents(1 - face, connectivity=4)[0] - 2 for face in faces)
