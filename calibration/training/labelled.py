"""Folders of labelled pictures: a `labels.json` beside the files that it lists."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
from msgspec import Meta, structs

from calibration.training import clutter
from calibration.training.blurs import BlurKind, blur_kernel
from calibration.training.looks import pick, wild_light, wild_look, wild_view
from pi_companion.arrays import Array, Picture, Rng
from pi_companion.board.layout import BAR_PLACE, COLUMNS
from pi_companion.board.orientation import ORIENTATIONS
from pi_companion.errors import InputError
from pi_companion.messages.validation import check, parse_json
from pi_companion.rules import Position
from pi_companion.simulator.arrangement import Arrangement, Stacking
from pi_companion.simulator.drawing.canvas import heading
from pi_companion.simulator.drawing.renderer import Renderer
from pi_companion.storage.layouts import load_layout
from pi_companion.value import Value
from pi_companion.vision.picture_files import load_picture, save_picture

Row = Annotated[list[int], Meta(min_length=COLUMNS, max_length=COLUMNS)]


class Label(Value, forbid_unknown_fields=False):
    """The truth of one picture, as `pi-companion read --json` would answer.

    Pictures of one `board` share its weight in the figures.
    """

    file: str
    corners: Annotated[list[tuple[float, float]], Meta(min_length=4, max_length=4)]
    top: Row | None = None
    bottom: Row | None = None
    bar: tuple[int, int] | None = None
    obstructed: bool = False
    board: str = ""
    dice: tuple[int, ...] | None = None
    opening: bool | None = None
    """Whether it shows the opening position. With None, it is not tried as a set-up."""


def labelled(
    file: str,
    corners: Array,
    counts: Array,
    *,
    obstructed: bool = False,
    dice: tuple[int, ...] | None = None,
    opening: bool | None = None,
) -> Label:
    """The label of a picture with these counts of light and dark on each place."""
    signed = (counts[:, 0] - counts[:, 1]).tolist()
    top, bottom, bar = signed[:COLUMNS], signed[COLUMNS:BAR_PLACE], counts[BAR_PLACE].tolist()
    return Label(file, corners.round(1).tolist(), top, bottom, bar, obstructed, dice=dice, opening=opening)


def load_labels(folder: Path) -> list[Label]:
    file = folder / "labels.json"
    try:
        entries = parse_json(file.read_bytes())
        return [check(entry, Label) for entry in (entries if isinstance(entries, list) else [entries])]
    except OSError as error:
        raise InputError(f"Cannot open {file}: {error.strerror}. Give a folder with a labels.json.") from None
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def write_labels(folder: Path, labels: list[Label]) -> None:
    (folder / "labels.json").write_bytes(msgspec.json.encode(labels))


def _glare(picture: Picture, corners: Array, rng: Rng) -> Array:
    x, y, size = _about(picture, corners, rng)
    veil = rng.uniform(0.5, 0.75) * np.exp(-(x**2 + y**2) / (2 * (size * rng.uniform(0.1, 0.2)) ** 2))
    return picture + (255 - picture) * veil[..., None]


def _shade(picture: Picture, corners: Array, rng: Rng) -> Array:
    x, y, size = _about(picture, corners, rng)
    across, down = heading(rng.uniform(0, 2 * np.pi))
    edge = np.clip((x * across + y * down) / (size * rng.uniform(0.03, 0.3)) + 0.5, 0, 1)
    return picture * (1 - rng.uniform(0.4, 0.6) * edge[..., None])


def _blur(picture: Picture, corners: Array, rng: Rng) -> Array:
    return cv2.GaussianBlur(picture, (0, 0), _blur_pixels(picture, corners, rng))


def _lens_blur(kind: BlurKind, picture: Picture, corners: Array, rng: Rng) -> Array:
    return cv2.filter2D(picture, -1, blur_kernel(kind, _blur_pixels(picture, corners, rng), rng.uniform(0, np.pi)))


def _blur_pixels(picture: Picture, corners: Array, rng: Rng) -> float:
    return _about(picture, corners, rng)[2] * rng.uniform(0.003, 0.005)


def _about(picture: Picture, corners: Array, rng: Rng) -> tuple[Array, Array, float]:
    """Each pixel's offset from a random spot on the board, and the board's size."""
    middle = rng.dirichlet(np.ones(4)) @ corners
    y, x = np.indices(picture.shape[:2])
    return x - middle[0], y - middle[1], float(np.sqrt(cv2.contourArea(corners.astype(np.float32))))


SPOILERS: dict[str, Callable[[Picture, Array, Rng], Array]] = {
    "glare": _glare,
    "shade": _shade,
    "blur": _blur,
    "defocus": partial(_lens_blur, BlurKind.OUT_OF_FOCUS),
    "shake": partial(_lens_blur, BlurKind.SHAKEN),
}


def spoil_copies(source: Path, target: Path, kinds: list[str], seed: int) -> None:
    """Copy a labelled folder, with each of the named spoilers applied to every picture."""
    rng, labels = np.random.default_rng(seed), load_labels(source)
    target.mkdir(parents=True)
    for label in labels:
        picture = load_picture(source / label.file)
        for kind in kinds:
            picture = np.clip(SPOILERS[kind](picture, np.array(label.corners), rng), 0, 255).astype(np.uint8)
        save_picture(picture, target / Path(label.file).name)
    write_labels(target, [structs.replace(label, file=Path(label.file).name) for label in labels])


def draw_examples(target: Path, count: int, seed: int) -> None:
    """Positions from random play, on boards as wild as training's, turned any way and tilted up to 40 degrees."""
    target.mkdir(parents=True)
    labels = []
    for number in range(count):
        rng = np.random.default_rng([seed, number, 1])
        look = wild_look(rng, load_layout("classic" if rng.random() < 0.8 else "joompex"))
        roll = rng.uniform(-np.pi, np.pi) if rng.random() < 0.4 else rng.normal(0, 0.1)
        view = wild_view(rng, look.board)
        view = replace(view, size=(960, 720), tilt=min(view.tilt, np.radians(40)), roll=roll)
        view = view.framing(look.board.corners, rng.uniform(0.55, 0.92))
        renderer = Renderer(look, view, wild_light(rng), partial(clutter.decorate, board=look.board, rng=rng))
        counts = pick(rng, ORIENTATIONS).counts(played_into(rng))
        table = Arrangement(look, Stacking(rng.uniform(0.02, 0.1), row=7), rng)
        for (place, side), checkers in np.ndenumerate(counts):
            table.set_count(place, side, int(checkers))
        covers = [clutter.any_cover(rng, look.board)] if number % 10 == 9 else []
        save_picture(renderer.photograph(table.pieces, [], covers, rng)[0], target / f"{number:03}.jpg")
        labels.append(labelled(f"{number:03}.jpg", view.project(look.board.corners), counts, obstructed=bool(covers)))
    write_labels(target, labels)


def played_into(rng: Rng) -> Position:
    position = Position.opening()
    for _ in range(rng.integers(40)):
        plays = position.legal_plays(rng.integers(1, 7, 2).tolist())
        position = min((pick(rng, plays).result for _ in range(3)), key=lambda result: result.opponent.count(1))
    return position
