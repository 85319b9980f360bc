"""Paints the game clock that stands beside the board."""

from dataclasses import dataclass

import cv2
import numpy as np

from pi_companion.simulator.drawing.canvas import Canvas, Colour, heading, rectangle, shaded


@dataclass(frozen=True, slots=True)
class GameClock:
    """A clock's place and look. Lengths are in cells, and the angle of its long side is in radians."""

    x: float
    y: float
    angle: float = np.pi / 2
    length: float = 3.4
    case: Colour = (50.0, 35.0, 35.0)
    display: Colour = (160.0, 180.0, 170.0)


def paint_clock(canvas: Canvas, clock: GameClock, seconds: tuple[float, float]) -> None:
    """Paint it with the time that each player has left."""
    width, height = 168, 84
    front = Canvas(np.full((height, width, 3), clock.case, np.uint8), (-1, -0.5), width / 2)
    front.fill(rectangle(-0.8, -0.42, 0.8, -0.16), (215.0, 215.0, 215.0))
    front.fill(rectangle(-0.85, -0.06, 0.85, 0.26), clock.display)
    for x, left in zip((-0.43, 0.43), seconds, strict=True):
        front.write("{}:{:02}".format(*divmod(int(max(left, 0)), 60)), (x, 0.1), 0.19, shaded(clock.display, 0.15))
    for x in (-0.45, -0.15, 0.15, 0.45):
        front.fill(rectangle(x - 0.08, 0.33, x + 0.08, 0.43), (170.0, 170.0, 170.0))
    axes = np.array([heading(clock.angle), heading(clock.angle + np.pi / 2)]) * clock.length / 2
    corners = rectangle(-1, -0.5, 1, 0.5) @ axes + (clock.x, clock.y)
    move = cv2.getAffineTransform(
        rectangle(0, 0, width, height)[:3].astype(np.float32), canvas.to_pixels(corners[:3]).astype(np.float32)
    )
    size = canvas.pixels.shape[1::-1]
    cv2.warpAffine(cv2.blur(front.pixels, (2, 2)), move, size, canvas.pixels, borderMode=cv2.BORDER_TRANSPARENT)
