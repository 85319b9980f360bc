"""Picks out the dice in one photograph of a board, where no earlier picture tells a die from an ornament."""

import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE
from pi_companion.vision.checkers.detections import Detections
from pi_companion.vision.dice.reader import DiceReader
from pi_companion.vision.dice.seen import CLEAR_NATS, DIE_NATS, Doubt, SeenDie

SURE_CHECKER_SHARE = 0.8
CHECKER_FACE_DIAMETERS = 0.3
"""A die this near the middle of a checker is the inlay of its face."""
ON_BAR_NATS = 5.0
"""It takes this much for one of them to tell dice on the bar from the screws of a hinge."""
SIDE_FACE_NATS = 2.0
"""Against a faint die within a side's length of a plain one, whose side face it may be."""
MIN_COCKED_PIXELS = 15
"""A smaller die's lean is too rough to say more than that it is unclear."""
FACE_WEIGHT = 2.0
FAINT_PAIR_NATS = -2.0
"""For the two together."""
MAX_FELLOW_SIZE_RATIO = 1.4
LEANING_SIDES = 1.1
"""A cocked die's top is within this of what it leans on."""


def dice_in_photo(reader: DiceReader, picture: Picture, detections: Detections) -> tuple[SeenDie, ...]:
    """From left to right: the dice on the playing surface, or else those left on the bar, or else those beside it."""
    geometry = detections.geometry
    checkers = detections.faces[detections.placing.shares[:, :BAR_PLACE].sum(axis=1) > SURE_CHECKER_SHARE]
    seen, found = reader.read(picture, geometry, thorough=True), []
    # If no die looks level, it may be the camera's slant that is misjudged, as in a cropped picture.
    none_is_level = not any(die.clear for die in seen)
    for die in seen:
        spot = geometry.to_board(np.array([die.x, die.y]))
        to_checker = np.linalg.norm(checkers - spot, axis=1).min(initial=np.inf)
        gap = min(to_checker - detections.diameter / 2, _to_wall(spot, detections))
        stands_free = gap > LEANING_SIDES * die.size / geometry.pixels_a_cell
        if to_checker > CHECKER_FACE_DIAMETERS * detections.diameter:
            may_be_level = (stands_free and none_is_level) or die.size < MIN_COCKED_PIXELS
            found.append(replace(die, doubt=Doubt.UNCLEAR) if die.doubt is Doubt.COCKED and may_be_level else die)

    on_board = _in_pairs([die for die in found if die.on_board and not die.on_bar])
    on_bar = _in_pairs([die for die in found if die.on_bar and (die.clear or DIE_NATS <= die.nats < CLEAR_NATS)])
    are_on_bar = len(on_bar) > 1 and max(die.nats for die in on_bar) > ON_BAR_NATS
    beside = _in_pairs([die for die in found if not die.on_board])
    groups = [on_board, on_bar if are_on_bar else [], beside]
    chosen = next((group for group in groups if any(die.nats >= CLEAR_NATS for die in group)), on_board or beside)
    return tuple(sorted(chosen, key=lambda die: die.x))


def _in_pairs(found: list[SeenDie]) -> list[SeenDie]:
    """Dice come in pairs, so a faint one counts only as the fellow of another."""
    dice = sorted((die for die in found if die.nats >= CLEAR_NATS), key=lambda die: -die.nats)
    faint = sorted((die for die in found if die.nats < CLEAR_NATS), key=lambda die: -_nats_with_face(die))
    if not dice and faint:
        dice, faint = faint[:1], faint[1:]
    if len(dice) % 2:
        fellows = [die for die in faint if _is_as_large(die, dice[-1])]
        fellows.sort(key=lambda die: SIDE_FACE_NATS * (die.distance(dice[-1]) < 1) - _nats_with_face(die))
        dice += fellows[:1]
    is_faint_pair = len(dice) == 2 and sum(map(_nats_with_face, dice)) > FAINT_PAIR_NATS
    return dice if is_faint_pair or any(die.nats >= DIE_NATS for die in dice) else []


def _nats_with_face(die: SeenDie) -> float:
    """Blur leaves little sign that a thing is a die, but clutter seldom shows a plain face."""
    return die.nats + FACE_WEIGHT * float(np.log(max(die.chances)))


def _is_as_large(die: SeenDie, other: SeenDie) -> bool:
    return max(die.size / other.size, other.size / die.size) < MAX_FELLOW_SIZE_RATIO


def _to_wall(spot: Array, detections: Detections) -> float:
    geometry = detections.geometry
    return float(min(*(geometry.half_size - np.abs(spot)), abs(spot[0]) - geometry.bar_width / 2))
