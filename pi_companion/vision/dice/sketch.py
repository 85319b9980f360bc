"""Draws the dice that were seen onto the picture that they were seen in."""

from collections.abc import Sequence

import cv2
import numpy as np

from pi_companion.arrays import Picture
from pi_companion.vision.dice.seen import SeenDie
from pi_companion.vision.sketch import AMBER, GREEN, label


def with_dice(picture: Picture, dice: Sequence[SeenDie]) -> Picture:
    """Each die gets a ring and its value, with a `?` if it is in doubt."""
    canvas = picture.copy()
    for die in dice:
        colour, size = GREEN if die.clear else AMBER, max(0.4, die.size / 70)
        cv2.circle(canvas, (round(die.x), round(die.y)), round(die.size * 0.8), colour, round(size * 4), cv2.LINE_AA)
        text = str(die.value) * die.legible + "?" * (not die.clear)
        label(canvas, text, np.array([die.x, die.y - die.size * 0.8 - size * 16], int), size, colour)
    return canvas
