"""Finds the dice in one picture, and reads their top faces."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array, Picture
from pi_companion.value import Value
from pi_companion.vision.board.geometry import Geometry
from pi_companion.vision.dice.focus import Blur, blur_of, sharpened
from pi_companion.vision.dice.networks import (
    CROP_PIXELS,
    CROPPED_SIDE_PIXELS,
    SPOTTED_SIDE_PIXELS,
    Face,
    ask,
    cut,
    spot,
    turn,
)
from pi_companion.vision.dice.seen import CLEAR_CHANCE, CLEAR_NATS, DIE_NATS, SURE_NATS, Doubt, SeenDie
from pi_companion.vision.dice.view import BoardView
from pi_companion.vision.networks import Network

Region = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""

USUAL_SIDE_CELLS = 0.47
SIDE_RANGE_CELLS = (0.22, 0.95)
LARGEST_SEARCH_PIXELS = 2100
"""With no board to give the scale, the longer edge of the picture is cut down to this."""
SMALLEST_SEARCH_PIXELS = 20
MIN_SPOT_SCORE = 0.12
MAX_SPOTS = 48
SPOT_WEIGHT = 2.0
ONE_NATS = 1.5
"""Training shows the face reader far more stray dots than a table has, which makes it shy of ones."""
FAINT_NATS, FAINT_SPOT_SCORE = -4.0, 0.05
SMALL_DICE_ZOOM = 1.5
MISLEADING_BLUR_CELLS, CLEAR_IN_BLUR_CHANCE = 0.04, 0.99
"""A poor focus runs pips together into those of another face, so there a face must be surer to be clear."""
LEVEL_RADIANS, COCKED_RADIANS = 0.25, 0.35
"""A die that seems tipped by something between these is unclear."""
MIN_INSET_SIDES = 0.35
SAME_SPOT_SIDES = 0.3
MIN_GAP_SIDES = 0.75
MAX_SIZE_RATIO = 2.5
HINT_OF_HIDDEN, CUT_SIZE_RATIO = 0.01, 1.12
"""What shows of a half-hidden six can pass for a smaller die with a three. Its fellow's size gives it away."""
SIZE_NATS = 1.0
"""For being e times as large. A pip with a glint can pass for a one, and must lose to the die that it is on."""
VIEWS = [
    (0.0, False, 1.0),
    (0.0, True, 1.0),
    (0.25, False, 0.92),
    (-0.25, True, 0.92),
    (-0.2, False, 1.1),
    (0.2, True, 1.1),
]
"""Each die is read turned, mirrored and scaled in these ways, and is clear only if they agree."""
LOOKS = ((VIEWS[:1], 3.0), (VIEWS[1:2], 1.5), (VIEWS, 0.0))
"""Two glances centre the crop, and cheaply drop what falls short of the evidence needed by so many nats."""


class _Find(Value):
    die: SeenDie
    merit: float
    hidden_chance: float


def _sifted(found: list[_Find]) -> tuple[SeenDie, ...]:
    """The best of those that overlap, and none whose size is far from that of the best of all."""
    dice: list[SeenDie] = []
    for find in sorted(found, key=lambda each: -each.merit):
        die = find.die
        alike = not dice or 1 / MAX_SIZE_RATIO < die.size / dice[0].size < MAX_SIZE_RATIO
        if alike and all(die.distance(other) > MIN_GAP_SIDES for other in dice):
            is_cut = find.hidden_chance > HINT_OF_HIDDEN and bool(dice) and dice[0].size > CUT_SIZE_RATIO * die.size
            is_disputed = any(
                each.die.clear and each.die.value != die.value and die.distance(each.die) < SAME_SPOT_SIDES
                for each in found
            )
            dice.append(replace(die, doubt=die.doubt or Doubt.UNCLEAR) if is_cut or is_disputed else die)
    return tuple(sorted(dice, key=lambda die: die.x))


def _in_blur(die: SeenDie, blur: Blur) -> SeenDie:
    may_mislead = blur.cells > MISLEADING_BLUR_CELLS and max(die.chances) < CLEAR_IN_BLUR_CHANCE
    return replace(die, doubt=Doubt.UNCLEAR) if die.clear and (may_mislead or blur.is_shaken) else die


class DiceReader:
    """One thread at a time may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._spotter, self._faces = Network("dice-spotter", folder), Network("dice-faces", folder)

    def read(
        self,
        picture: Picture,
        geometry: Geometry | None = None,
        region: Region | None = None,
        *,
        thorough: bool = False,
    ) -> tuple[SeenDie, ...]:
        """From left to right. Only the board's geometry can show that a die is cocked.

        A `thorough` search is slower. It also looks for very small dice, and gives faint ones and those on the bar.
        """
        region = region or (0, 0, picture.shape[1], picture.shape[0])
        found = self._search(picture, geometry, region, thorough)
        blur = blur_of(picture, geometry) if geometry and (found or thorough) else Blur()
        wants_second_look = thorough or any(_in_blur(each.die, blur).doubt for each in found)
        # Sharpening brings back pips, and can also make some up, so it is only a second opinion.
        if geometry and wants_second_look and (sharper := sharpened(picture, geometry, blur.cells)) is not None:
            found += self._search(sharper, geometry, region, thorough)
        # No throw counts on the bar, and the screws of its hinges look like pips.
        dice = _sifted([each for each in found if thorough or not each.die.on_bar])
        return tuple(_in_blur(die, blur) for die in dice)

    def _search(self, picture: Picture, geometry: Geometry | None, region: Region, thorough: bool) -> list[_Find]:
        spots = self._spots(picture, geometry, region, thorough)
        inside = ((spots[:, :2] >= region[:2]) & (spots[:, :2] <= region[2:])).all(axis=1)
        spots = spots[inside & (spots[:, 3] > (FAINT_SPOT_SCORE if thorough else MIN_SPOT_SCORE))]
        view = BoardView(geometry, picture) if geometry and len(spots) else None
        least = FAINT_NATS if thorough else DIE_NATS
        found: list[_Find] = []
        for x, y, side, score in spots[np.argsort(-spots[:, 3])][:MAX_SPOTS]:
            known = any(
                each.die.clear and np.hypot(each.die.x - x, each.die.y - y) < SAME_SPOT_SIDES * each.die.size
                for each in found
            )
            if not known and (find := self._examine(picture, view, np.array([x, y]), side, score, least)):
                found.append(find)
        return found

    def _spots(self, picture: Picture, geometry: Geometry | None, region: Region, thorough: bool) -> Array:
        if geometry:
            side = USUAL_SIDE_CELLS * geometry.pixels_a_cell
            margin, zooms = 2 * side, [min(SPOTTED_SIDE_PIXELS / side, 1.5)]
            zooms += [zooms[0] * SMALL_DICE_ZOOM] if thorough else []
        else:
            halvings = np.log2(max(picture.shape) / SMALLEST_SEARCH_PIXELS)
            margin, zooms = 2 * SPOTTED_SIDE_PIXELS, [0.5**each for each in range(int(halvings) + 1)]
            zooms = [zoom for zoom in zooms if zoom * max(picture.shape) <= LARGEST_SEARCH_PIXELS]
        left, top, right, bottom = np.maximum(np.add(region, (-margin, -margin, margin, margin)), 0).astype(int)
        part, found = picture[top:bottom, left:right], [np.zeros((0, 4))]
        for zoom in zooms:
            if min(part.shape[:2]) * zoom >= SPOTTED_SIDE_PIXELS:
                rows = spot(self._spotter, _scaled(part, zoom))
                found.append(np.add(rows, (0.5, 0.5, 0, 0)) / (zoom, zoom, zoom, 1) + (left - 0.5, top - 0.5, 0, 0))
        return np.concatenate(found)

    def _examine(
        self, picture: Picture, view: BoardView | None, centre: Array, side: float, score: float, least: float
    ) -> _Find | None:
        lean = view.lean(centre) if view else np.zeros(2)
        upright = np.arctan2(lean[0], -lean[1]) if lean.any() else 0.0
        for views, slack in LOOKS:
            chances, centre, side, seen_lean = self._ask(picture, centre, side, upright, views)
            nats = _log_odds(1 - chances[Face.NONE]) + SPOT_WEIGHT * _log_odds(score)
            nats += ONE_NATS * (chances[: Face.NONE].argmax() == 0)
            if nats < least - slack:
                return None
        if view and not SIDE_RANGE_CELLS[0] < side / view.pixels_a_cell(centre) < SIDE_RANGE_CELLS[1]:
            return None
        faces = chances[: Face.NONE] / chances[: Face.NONE].sum()
        values, tip = faces[: Face.HIDDEN], view.tip(centre, seen_lean) if view else 0.0
        if faces[Face.HIDDEN] > 0.5 or min(*centre, *(picture.shape[1::-1] - centre)) < MIN_INSET_SIDES * side:
            doubt = Doubt.HIDDEN
        elif tip > COCKED_RADIANS and nats >= CLEAR_NATS:
            doubt = Doubt.COCKED
        elif values.max() < CLEAR_CHANCE or nats < CLEAR_NATS or tip > LEVEL_RADIANS:
            doubt = Doubt.UNCLEAR
        else:
            doubt = None
        x, y = centre.tolist()
        on_board, on_bar = (view.on_board(centre), view.on_bar(centre)) if view else (False, False)
        die = SeenDie(x, y, side, tuple((values / values.sum()).tolist()), doubt, on_board, on_bar, float(nats))
        return _Find(die, min(nats, SURE_NATS) + SIZE_NATS * np.log(side) + np.log(faces.max()), faces[Face.HIDDEN])

    def _ask(
        self, picture: Picture, centre: Array, side: float, upright: float, views: Sequence[tuple[float, bool, float]]
    ) -> tuple[Array, Array, float, Array]:
        """The mean over some views of the chances of each `Face`, the centre, the side and the lean."""
        zoom = min(1, 1.3 * CROPPED_SIDE_PIXELS / side)
        part = _scaled(cv2.getRectSubPix(picture, (round(3.2 * side),) * 2, centre.tolist()), zoom)
        middle = np.full(2, (round(3.2 * side) * zoom - 1) / 2)
        turns = np.array([turn(upright + angle, mirrored=mirrored) for angle, mirrored, _ in views])
        sides = side * np.array([scale for _, _, scale in views])
        axes = turns * sides[:, None, None]
        crops = np.array([cut(part, middle, each * zoom / CROPPED_SIDE_PIXELS, CROP_PIXELS) for each in axes])
        chances, answers = ask(self._faces, crops)
        return (
            chances.mean(axis=0),
            centre + np.einsum("vij,vj->i", axes, answers[:, Face.OFFSET : Face.LOG_SIDE]) / len(views),
            float((sides * np.exp(answers[:, Face.LOG_SIDE])).mean()),
            np.einsum("vij,vj->i", turns, answers[:, Face.LEAN :]) / len(views),
        )


def _scaled(picture: Picture, zoom: float) -> Picture:
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)


def _log_odds(chance: float) -> float:
    return float(np.log((chance + 1e-6) / (1 + 1e-6 - chance)))
