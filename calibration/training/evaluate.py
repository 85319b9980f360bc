"""Scores a set of models on labelled pictures, and lays out the pictures that it got wrong."""

import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from calibration.training.labelled import Label, load_labels
from pi_companion.arrays import Picture
from pi_companion.board.layout import BAR_PLACE
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.dice.photo import dice_in_photo
from pi_companion.vision.dice.reader import DiceReader
from pi_companion.vision.dice.seen import roll_of
from pi_companion.vision.photo import PhotoReading, Status, read_photo
from pi_companion.vision.picture_files import load_picture, save_picture
from pi_companion.vision.sketch import sketch

TILE = (640, 520)
SHEET_COLUMNS = 3
MAX_TILES = 60


def evaluate(folder: Path, models: Path | None, sheet: Path | None, *, find: bool) -> dict[str, float]:
    scanner, dice_reader = Scanner(models), DiceReader(models)
    others: dict[str, list[bool]] = defaultdict(list)
    boards: dict[str, list[tuple[float, bool, bool]]] = defaultdict(list)
    noticed = []
    sure_but_wrong = 0
    tiles = []
    for label in load_labels(folder):
        picture = load_picture(folder / label.file)
        seen = read_photo(scanner, picture, None, None if find else np.array(label.corners))
        sure = seen.status is Status.OK
        wrong = [] if label.obstructed else wrong_places(label, seen, may_turn=find)
        if label.obstructed:
            noticed.append(not sure)
        else:
            points = 1 - sum(place != BAR_PLACE for place in wrong) / BAR_PLACE
            boards[label.board or label.file].append((points, not wrong, sure))
            sure_but_wrong += sure and bool(wrong)
        if label.dice and not label.obstructed:
            dice = dice_in_photo(dice_reader, picture, seen.detections) if seen.detections else ()
            is_right = sorted(die.value for die in dice if die.legible) == sorted(label.dice)
            others["dice"].append(is_right)
            others["dice_wrong_without_doubt"].append(not is_right and len(dice) == 2 and roll_of(dice) is not None)
        if find and label.opening is not None and not label.obstructed:
            accepted = calibrate(scanner, picture, None, None).problem is None
            others["openings_accepted" if label.opening else "wrong_set_ups_accepted"].append(accepted)
        if wrong or (label.obstructed and sure):
            caption = f"{label.file}: {seen.status}, " + (f"{len(wrong)} wrong" if wrong else "but hidden")
            print(caption, file=sys.stderr)
            tiles.append(_tile(picture, seen, wrong, caption))
    if sheet and tiles:
        tiles = tiles[:MAX_TILES] + [np.zeros_like(tiles[0])] * (-len(tiles[:MAX_TILES]) % SHEET_COLUMNS)
        save_picture(
            np.vstack([np.hstack(tiles[at : at + SHEET_COLUMNS]) for at in range(0, len(tiles), SHEET_COLUMNS)]), sheet
        )
    means = np.mean([np.mean(scores, axis=0) for scores in boards.values()], axis=0).round(4).tolist() if boards else []
    figures = dict(zip(("points", "whole", "sure"), means, strict=False))
    figures |= {name: round(float(np.mean(outcomes)), 4) for name, outcomes in others.items()}
    return figures | {"sure_but_wrong": sure_but_wrong, "hidden": len(noticed), "hidden_noticed": sum(noticed)}


def wrong_places(label: Label, seen: PhotoReading, *, may_turn: bool) -> list[int]:
    """Which side is lighter can be a matter of opinion, and a found board may lie either way up."""
    if seen.detections is None:
        return list(range(BAR_PLACE + 1))
    truth = np.array([*(label.top or [0] * 12), *(label.bottom or [0] * 12)])
    signed = seen.counts[:BAR_PLACE, 0] - seen.counts[:BAR_PLACE, 1]
    options = [
        np.flatnonzero(
            [*(sign * signed != view), tuple(seen.counts[BAR_PLACE, ::sign]) != (label.bar or (0, 0))]
        ).tolist()
        for view in ([truth, truth[::-1]] if may_turn else [truth])
        for sign in (1, -1)
    ]
    return min(options, key=len)


def _tile(picture: Picture, seen: PhotoReading, wrong: list[int], caption: str) -> Picture:
    """The wrong places carry the question marks."""
    drawn = sketch(picture, seen.detections, seen.counts, wrong) if seen.detections else picture
    if seen.detections:
        corners = seen.detections.geometry.corners * len(drawn) / len(picture)
        margin = np.ptp(corners, axis=0) * 0.1
        (left, top), (right, bottom) = np.maximum(
            [corners.min(axis=0) - margin, corners.max(axis=0) + margin], 0
        ).astype(int)
        drawn = drawn[top:bottom, left:right]
    zoom = min(TILE[0] / drawn.shape[1], (TILE[1] - 24) / drawn.shape[0])
    small = cv2.resize(drawn, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)[: TILE[1] - 24, : TILE[0]]
    tile = np.zeros((TILE[1], TILE[0], 3), np.uint8)
    tile[24 : 24 + small.shape[0], : small.shape[1]] = small
    cv2.putText(tile, caption, (4, 17), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (255, 255, 255), 1, cv2.LINE_AA)
    return tile
