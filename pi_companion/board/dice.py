"""A die as the camera saw it."""

from math import dist, inf, log

from pi_companion.value import Value

MAX_FACE_NATS = 1.0
"""What an unclear die may say against a face: enough to order the rolls, and never to choose among them."""


FACES = range(1, 7)


class DieObservation(Value):
    """A die at rest, in cells from the middle of the board."""

    x: float
    y: float
    chances: tuple[float, ...]
    """Of each face, from 1 to 6."""
    clear: bool = True
    on_board: bool = True

    @property
    def value(self) -> int:
        return 1 + self.chances.index(max(self.chances))

    def cost(self, face: int) -> float:
        if self.clear:
            return 0.0 if face == self.value else inf
        return min(MAX_FACE_NATS, log(max(self.chances) / (self.chances[face - 1] + 1e-9)))

    def distance(self, other: "DieObservation") -> float:
        return dist((self.x, self.y), (other.x, other.y))
