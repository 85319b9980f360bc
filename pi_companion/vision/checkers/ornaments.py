"""The things on one board that the detector takes for checkers. A known position shows which they are."""

import numpy as np
from msgspec import field

from pi_companion.arrays import Array
from pi_companion.value import Value
from pi_companion.vision.checkers.appearance import LOOK_SIZE

SAME_SPOT_CELLS = 0.2
SAME_COLOUR_LOG_RATIO = 0.3
ORNAMENT_NATS = 12.0
MIN_SHARE = 0.05
MIN_GAP_CELLS = 0.6
"""A detection that is nearer than this to a checker is a part of it, and goes when the checker goes."""


class Ornaments(Value):
    """Where each lies, in board coordinates, and how it looks."""

    faces: Array = field(default_factory=lambda: np.zeros((0, 2)))
    looks: Array = field(default_factory=lambda: np.zeros((0, LOOK_SIZE), np.float32))

    @classmethod
    def beyond(cls, counts: Array, faces: Array, looks: Array, shares: Array) -> "Ornaments":
        """The detections for which these true counts leave no room: the faintest, and those furthest from an edge."""
        places, real = shares.argmax(axis=1), shares.sum(axis=1)
        room, is_checker = counts.sum(axis=1), np.zeros(len(faces), bool)
        for each in np.argsort(-real - 0.02 * np.abs(faces[:, 1])):
            is_checker[each] = room[places[each]] > 0
            room[places[each]] -= 1
        gaps = np.linalg.norm(faces[:, None] - faces[is_checker], axis=2).min(axis=1, initial=np.inf)
        chosen = (real > MIN_SHARE) & (gaps > MIN_GAP_CELLS)
        return cls(faces[chosen], looks[chosen])

    def nats_against(self, faces: Array, looks: Array) -> Array:
        """The evidence that each detection is one of these. A checker that stands on one has another colour."""
        is_there = np.linalg.norm(faces[:, None] - self.faces, axis=2) < SAME_SPOT_CELLS
        is_alike = np.linalg.norm(looks[:, None, :3] - self.looks[:, :3], axis=2) < SAME_COLOUR_LOG_RATIO
        return ORNAMENT_NATS * (is_there & is_alike).any(axis=1)
