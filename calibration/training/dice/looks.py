"""Dice, and what cameras do to them, randomised far beyond what looks real."""

import colorsys

import cv2
import numpy as np

from calibration.training.looks import any_colour, deep, pale, pick, timber, unlike
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.simulator.drawing.canvas import Colour, heading, shaded
from pi_companion.simulator.drawing.materials import noise
from pi_companion.simulator.drawing.objects import Die, Finish

CUBE_SHARE = 0.06
BLURS_PIXELS = [(0.5, 2.0), (1.5, 3.2), (2.5, 4.2), (3.0, 4.8)]
"""Ranges, for a die of 30 pixels. At the last two the pips run together, and only their pattern is left."""


def _dyed(rng: Rng) -> Colour:
    hue = rng.random() if rng.random() < 0.7 else rng.normal(0, 0.02) % 1
    red, green, blue = colorsys.hsv_to_rgb(hue, 1 - rng.uniform(0, 0.85) ** 2, rng.uniform(0.25, 1))
    return blue * 255, green * 255, red * 255


def wild_die(rng: Rng, ground: Colour) -> Die:
    """`ground` is the colour of what it lies on, which some dice share."""
    clear = rng.random() < 0.3
    colour = pick(rng, [_dyed, _dyed, _dyed, any_colour] if clear else [pale, pale, pale, deep, _dyed, timber])(rng)
    if rng.random() < 0.14:
        colour = shaded(ground, rng.uniform(0.85, 1.25))
    brightness = np.dot(colour, (0.11, 0.59, 0.3))
    dark_ink = brightness > (205 if clear else rng.uniform(100, 175))
    ink = shaded(deep(rng), rng.uniform(0.2, 1)) if dark_ink else shaded(pale(rng), rng.uniform(1, 1.3))
    if rng.random() < 0.12:
        ink = unlike(rng, colour, 150)
    spread = rng.uniform(0.38, 0.6)
    radius = min(rng.uniform(0.13, 0.28), spread * 0.5)
    accented = dark_ink and rng.random() < 0.2
    finish = Finish(
        bevel=rng.uniform(0.03, 0.22) if rng.random() < 0.6 else rng.uniform(0.2, 0.5),
        pip_radius=radius,
        pip_spread=spread,
        six_spread=(spread * rng.uniform(0.75, 1.03), max(spread * rng.uniform(1, 1.12), radius * 2.05)),
        ace_radius=radius * (rng.uniform(1.1, 2.1) if accented or rng.random() < 0.12 else 1),
        accent=(rng.uniform(0, 70), rng.uniform(0, 60), rng.uniform(140, 240)) if accented else None,
        dimple=0.0 if rng.random() < (0.6 if clear else 0.2) else rng.uniform(0.2, 1.3),
        gloss=rng.uniform(0, 1.3),
        sheen=rng.uniform(0, 0.2) ** 2 if rng.random() < 0.7 else rng.uniform(0.05, 0.5),
        marbling=rng.uniform(0.05, 0.35) if rng.random() < 0.15 else 0.0,
    )
    return Die(
        0,
        0,
        1,
        colour=colour,
        ink=ink,
        is_cube=rng.random() < CUBE_SHARE,
        rounding=pick(rng, [0.0, rng.uniform(0, 0.5), rng.uniform(0.3, 0.5), 0.5]),
        clarity=rng.uniform(0.3, 1) if clear else 0.0,
        finish=finish,
    )


def photographed(picture: Picture, scale: float, rng: Rng) -> Array:
    """Shrunk by `scale`, under uneven light and glare, through a poor lens, a noisy sensor and JPEG, as a file."""
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.35, 0.6) / scale)
    levels: Array = cv2.resize(picture, None, fx=scale, fy=scale).astype(np.float32)
    shape = levels.shape[:2]
    uneven = np.exp(noise(rng, shape, rng.uniform(30, 150)) * rng.uniform(0, 0.25)) * rng.uniform(0.55, 1.35)
    if rng.random() < 0.12:
        uneven *= 1 - rng.uniform(0.2, 0.6) * np.clip(noise(rng, shape, 90) * rng.uniform(3, 15), 0, 1)
    levels *= uneven[..., None] * rng.normal(1, 0.06, 3).astype(np.float32)
    if rng.random() < 0.2:
        levels += (255 - levels) * np.clip(noise(rng, shape, 70) * 0.3 + rng.uniform(0, 0.3), 0, 0.75)[..., None]
    if rng.random() < 0.5:
        levels = cv2.GaussianBlur(levels, (0, 0), rng.uniform(*pick(rng, BLURS_PIXELS)) * scale)
    if rng.random() < 0.08:
        streak, reach = np.zeros((9, 9), np.float32), heading(rng.uniform(0, np.pi)) * rng.uniform(1, 4) * scale
        cv2.line(streak, np.round(4 - reach).astype(int).tolist(), np.round(4 + reach).astype(int).tolist(), (1,))
        levels = cv2.filter2D(levels, -1, streak / streak.sum())
    if rng.random() < 0.35:
        amount = rng.uniform(0.3, 1.5)
        levels = cv2.addWeighted(levels, 1 + amount, cv2.GaussianBlur(levels, (0, 0), rng.uniform(0.8, 2)), -amount, 0)
    levels += noise(rng, shape, rng.uniform(0.8, 1.8))[..., None] * rng.uniform(0.5, 2.6) ** 2
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(35, 97))]
    return cv2.imencode(".jpg", levels.clip(0, 255).astype(np.uint8), quality)[1]
