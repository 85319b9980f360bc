"""Tells the two sides apart.

No colour is fixed in advance: white and grey can be two sides on one board, and one side in shade on another. So a
network sees all of a board's checkers at once, and says for each pair whether they are of one side. Checkers
remembered from accepted pictures join in, and say which side is which.
"""

import numpy as np
from msgspec import field

from pi_companion.arrays import Array
from pi_companion.value import Value
from pi_companion.vision.checkers.appearance import LOOK_SIZE
from pi_companion.vision.networks import Network

MAX_SIDE_NATS = 9.0
EXEMPLARS_A_SIDE = 5
PAIR_SIZE = 3 * LOOK_SIZE + 6
SEATS = 48
"""How many checkers the network takes. OpenCV 4 cannot load it with a free size, so the rest is padding."""


class Exemplars(Value):
    """Checkers of one accepted picture whose side is known: 1 for light, and -1 for dark."""

    looks: Array = field(default_factory=lambda: np.zeros((0, LOOK_SIZE), np.float32))
    faces: Array = field(default_factory=lambda: np.zeros((0, 2)))
    signs: Array = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def among(cls, looks: Array, faces: Array, signs: Array) -> "Exemplars | None":
        """A few of each side from across the board, or None if a side has too few to go by."""
        by_side = [np.flatnonzero(signs == sign)[np.argsort(faces[signs == sign, 0])] for sign in (1, -1)]
        if min(map(len, by_side)) < EXEMPLARS_A_SIDE:
            return None
        chosen = np.concatenate([side[np.linspace(0, len(side) - 1, EXEMPLARS_A_SIDE).astype(int)] for side in by_side])
        return cls(looks[chosen], faces[chosen], signs[chosen])


def pairs(looks: Array, faces: Array, remembered: Array, weights: Array) -> Array:
    """The network's input: a map with a row and a column for each checker. The first channel is the pair's weight."""
    shares = weights * ~remembered / ((weights * ~remembered).sum() + 1e-3)
    spread = np.sqrt(shares @ (looks - shares @ looks) ** 2) + 0.03
    own = np.ascontiguousarray(looks.T[:, :, None], np.float32)
    gaps = own - own.transpose(0, 2, 1)
    across, down = np.abs(faces.T[:, :, None] - faces.T[:, None])
    together = remembered[:, None] == remembered
    distance = np.hypot(across, down)
    layout = [np.exp(-distance / 1.5), np.exp(-distance / 6), np.exp(-((across / 0.4) ** 2) - down / 4)]
    flags = [np.outer(weights, weights), together, np.broadcast_to(remembered[:, None], together.shape)]
    scaled = np.minimum(np.abs(gaps) / spread[:, None, None].astype(np.float32), 5) / 2
    return np.concatenate(
        [flags, np.array(layout) * together, np.broadcast_to(own, gaps.shape), gaps, scaled], dtype=np.float32
    )


def tell_apart(
    network: Network, looks: Array, faces: Array, weights: Array, brightness: Array, known: Exemplars
) -> tuple[Array, Array]:
    """For each checker, the logits of being light's, and of belonging to either side at all.

    `weights` say how real each is. With no exemplars, the brighter side is light.
    """
    count = len(looks)
    if count + len(known.signs) > SEATS:
        kept = np.argsort(-weights)[: SEATS - len(known.signs)]
        light, belonging = np.zeros(count), np.full(count, -MAX_SIDE_NATS)
        light[kept], belonging[kept] = tell_apart(
            network, looks[kept], faces[kept], weights[kept], brightness[kept], known
        )
        return light, belonging
    if count + len(known.signs) < 2:
        return np.where(brightness > 0.5, 1.0, -1.0) * MAX_SIDE_NATS, np.zeros(count)
    weights = np.concatenate([weights, np.ones(len(known.signs))]) + 1e-3
    remembered = np.arange(len(weights)) >= count
    batch = pairs(np.concatenate([looks, known.looks]), np.concatenate([faces, known.faces]), remembered, weights)
    padding = (0, SEATS - len(weights))
    same = network.run(np.pad(batch, ((0, 0), padding, padding))[None])[0, 0, : len(weights), : len(weights)]
    same = np.clip((same + same.T) / 2, -MAX_SIDE_NATS, MAX_SIDE_NATS)
    others = weights * (1 - np.eye(len(weights)))

    if len(known.signs):
        signs = np.concatenate([np.sign(same[:count, count:] @ known.signs), known.signs])
    else:
        signs = np.sign(np.linalg.eigh(np.tanh(same / 2) * np.outer(weights, weights))[1][:, -1])
    for _ in range(4):
        light = (same * others) @ signs / others.sum(axis=1)
        signs[:count] = np.tanh(light[:count])
    kin = others * (np.outer(signs, signs) > 0)
    belonging = (same * kin).sum(axis=1) / (kin.sum(axis=1) + 1)
    if not len(known.signs):
        light *= _brighter_sign(signs, weights, brightness)
    return light[:count], belonging[:count]


def _brighter_sign(signs: Array, weights: Array, brightness: Array) -> int:
    """With only one side on the board, it is light if it is bright."""
    sides = [weights * (signs > 0), weights * (signs <= 0)]
    first, second = (side @ brightness / side.sum() if side.sum() > 0.5 else 0.5 for side in sides)
    return 1 if first > second else -1
