"""Things that the networks take for dice, and that are none."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from calibration.training.dice.throws import Throw, decoded
from calibration.training.looks import pick
from calibration.training.scenes import Scene
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.vision.dice.networks import CROP_PIXELS, CROPPED_SIDE_PIXELS, Face, ask, cut, spot
from pi_companion.vision.networks import Network

DECOY_PIXELS = 60
ROUND_BOARDS, ROUND_BLANKS, ROUND_THROWS = 40, 350, 150
ROUND_DECOYS = 16_000
"""How many are handed out before more are looked for."""
FOOLED_CHANCE = 0.1
HARD_SHARE = 0.35


def decoys(throws: list[Throw], boards: list[Scene], blanks: list[Array], models: Path, rng: Rng) -> Iterator[Picture]:
    """Without end. They are the spotter's mistakes, and some have also fooled the face reader, as last exported."""
    spotter, hard = Network("dice-spotter", models), list[Picture]()
    while True:
        found = [decoy for _ in range(ROUND_BOARDS) for decoy in _on_board(pick(rng, boards), spotter, rng)]
        found += [decoy for _ in range(ROUND_THROWS) for decoy in _among_dice(pick(rng, throws), spotter, rng)]
        for _ in range(ROUND_BLANKS):
            picture = decoded(pick(rng, blanks))
            found += [_cut(picture, place) for place in _places(picture, rng.uniform(0.6, 1.1), spotter)[:4]]
        if (models / "dice-faces.onnx").exists():
            rim = (DECOY_PIXELS - CROP_PIXELS) // 2
            chances, _ = ask(Network("dice-faces", models), np.array(found)[:, rim:-rim, rim:-rim])
            hard += [found[index] for index in np.flatnonzero(1 - chances[:, Face.NONE] > FOOLED_CHANCE)]
        for _ in range(ROUND_DECOYS):
            yield pick(rng, hard if hard and rng.random() < HARD_SHARE else found)


def _places(picture: Picture, zoom: float, spotter: Network) -> Array:
    return spot(spotter, cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))[:, :3] / zoom


def _on_board(board: Scene, spotter: Network, rng: Rng) -> list[Picture]:
    picture = board.picture
    checkers = [np.array([x, y, rng.uniform(18, 36)]) for x, y in rng.permutation(board.centres)[:4]]
    return [
        _cut(picture, place) for place in (*_places(picture, np.exp(rng.uniform(-1.4, 0.2)), spotter)[:14], *checkers)
    ]


def _among_dice(throw: Throw, spotter: Network, rng: Rng) -> Iterator[Picture]:
    """Seen too small, several dice look like one. Seen too large, so does a pip or a side face."""
    picture = throw.picture
    for place in _places(picture, pick(rng, [5, 7, 16, 45]) / throw.sides[0], spotter)[:6]:
        near = np.hypot(*(throw.centres - place[:2]).T) < 0.55 * throw.sides
        if not (near & (np.abs(np.log(throw.sides / place[2])) < 0.55)).any():
            yield _cut(picture, place)


def _cut(picture: Picture, place: Array) -> Picture:
    step = place[2] / CROPPED_SIDE_PIXELS
    fine = max(1, round(step))
    crop = cut(picture, place[:2], np.eye(2) * step / fine, DECOY_PIXELS * fine)
    return cv2.resize(crop, (DECOY_PIXELS, DECOY_PIXELS), interpolation=cv2.INTER_AREA)
