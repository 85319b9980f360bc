from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.training.blurs import BlurKind, blur_kernel
from pi_companion.simulator.drawing.objects import Die
from pi_companion.vision.dice.focus import blur_of, sharpened
from pi_companion.vision.dice.photo import _in_pairs
from pi_companion.vision.dice.reader import DiceReader
from pi_companion.vision.dice.seen import CLEAR_NATS, Doubt, SeenDie, roll_of
from pi_companion.vision.dice.view import BoardView
from tests.vision.thrown_dice import part_hide, table_with, view_of

WHITE = (240, 240, 240)
PAIR = [Die(2.2, 0.1, 5, 0.3), Die(4.4, -0.2, 2, 1.1)]


@pytest.fixture(scope="module")
def reader():
    return DiceReader()


def values(dice):
    return [die.value for die in dice]


@pytest.mark.parametrize(
    ("layout", "make"),
    [
        ("classic", {}),
        ("classic", {"colour": (40, 30, 180), "ink": WHITE, "clarity": 0.7, "rounding": 0.45}),
        ("joompex", {"colour": (25, 25, 25), "ink": WHITE}),
    ],
    ids=["white", "clear red with ball corners", "black"],
)
def test_every_face_is_read(reader, layout, make):
    spots = (-4.7, -3.4, -2.1, 2.1, 3.4, 4.7)
    dice = [Die(x, 0.0, value, value * 0.7, **make) for value, x in enumerate(spots, 1)]
    seen = reader.read(*view_of(table_with(dice, layout)))
    assert [(die.value, die.doubt, die.on_board) for die in seen] == [(value, None, True) for value in range(1, 7)]


@pytest.mark.parametrize("layout", ["classic", "joompex"])
@pytest.mark.parametrize("seed", range(3))
def test_checkers_markings_and_the_cube_are_no_dice(reader, layout, seed):
    cube = Die(3.0, 0.0, 2 * seed + 1, seed, size=0.7, is_cube=True)
    assert reader.read(*view_of(table_with([cube], layout, seed))) == ()


@pytest.mark.parametrize("zoom", [1, 6])
def test_dice_of_any_size_are_read_without_a_board(reader, zoom):
    table = table_with(PAIR)
    x, y = table.renderer.view.project(np.array([(3.3, 0.0)]))[0]
    picture = cv2.resize(cv2.getRectSubPix(table.photograph(), (220, 120), (x, y)), None, fx=zoom, fy=zoom)
    assert values(reader.read(picture)) == [5, 2]


def test_a_region_gives_only_its_own_dice(reader):
    picture, geometry = view_of(table_with(PAIR))
    five, _ = reader.read(picture, geometry)
    (again,) = reader.read(picture, geometry, (five.x - 20, five.y - 20, five.x + 20, five.y + 20))
    assert (again.value, again.distance(five) < 0.25) == (5, True)
    assert reader.read(picture, geometry, (5000, 5000, 5100, 5100)) == ()


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (30, 30)])
def test_a_tiny_picture_has_no_dice(reader, shape):
    assert reader.read(np.zeros((*shape, 3), np.uint8)) == ()


@pytest.mark.parametrize("pixels", [1.5, 2.2, 3.0])
@pytest.mark.parametrize("layout", ["classic", "joompex"])
def test_the_boards_edges_tell_how_blurred_it_is(layout, pixels):
    picture, geometry = view_of(table_with((), layout))
    together = np.hypot(pixels / geometry.pixels_a_cell, blur_of(picture, geometry).cells)
    assert blur_of(cv2.GaussianBlur(picture, (0, 0), pixels), geometry).cells == pytest.approx(together, rel=0.15)


def test_only_a_blurred_picture_with_little_noise_is_sharpened():
    picture, geometry = view_of(table_with(PAIR))
    blurred = cv2.GaussianBlur(picture, (0, 0), 0.05 * geometry.pixels_a_cell)
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 60, picture.shape[:2]), (0, 0), 2.5)
    assert cv2.norm(sharpened(blurred, geometry, 0.05), picture) < 0.85 * cv2.norm(blurred, picture)
    assert sharpened(picture, geometry, blur_of(picture, geometry).cells) is None
    assert sharpened((blurred + grain[..., None]).clip(0, 255).astype(np.uint8), geometry, 0.05) is None
    assert blur_of(np.zeros_like(picture), geometry).cells == 0


@pytest.mark.parametrize("kind", [BlurKind.SOFT, BlurKind.OUT_OF_FOCUS])
def test_blurred_dice_are_often_read_and_otherwise_a_question(reader, kind):
    rolls = [(1, 1), (3, 2), (5, 4), (6, 3), (6, 5), (4, 2)]
    answers = []
    for seed, roll in enumerate(rolls):
        picture, geometry = view_of(table_with([replace(die, value=n) for die, n in zip(PAIR, roll, strict=True)]))
        blurred = cv2.filter2D(picture, -1, blur_kernel(kind, 0.045 * geometry.pixels_a_cell, seed))
        answers.append(roll_of(reader.read(blurred, geometry)))
    assert all(answer in (roll, None) for answer, roll in zip(answers, rolls, strict=True))
    assert answers.count(None) <= len(rolls) / 2


@pytest.mark.parametrize("angle", np.arange(6) * np.pi / 6)
def test_a_shaken_picture_gives_no_wrong_roll(reader, angle):
    picture, geometry = view_of(table_with([replace(die, value=4) for die in PAIR]))
    shaken = cv2.filter2D(picture, -1, blur_kernel(BlurKind.SHAKEN, 0.065 * geometry.pixels_a_cell, angle))
    assert blur_of(shaken, geometry).is_shaken
    assert not blur_of(picture, geometry).is_shaken
    assert not any(die.clear for die in reader.read(shaken, geometry))


def test_a_die_whose_sharpened_copy_shows_another_face_is_a_question(reader, monkeypatch):
    other, _ = view_of(table_with([replace(PAIR[0], value=4), PAIR[1]]))
    monkeypatch.setattr("pi_companion.vision.dice.reader.sharpened", lambda *_: other)
    seen = reader.read(*view_of(table_with(PAIR)), thorough=True)
    assert [die.doubt for die in seen if die.nats > CLEAR_NATS] == [Doubt.UNCLEAR, None]


def test_a_cocked_die_is_a_question(reader):
    seen = reader.read(*view_of(table_with([replace(PAIR[0], tip=0.65), PAIR[1]])))
    assert [die.doubt for die in seen] == [Doubt.COCKED, None]
    assert roll_of(seen) is None


@pytest.mark.parametrize("value", [4, 5, 6])
def test_a_partly_hidden_die_is_a_question(reader, value):
    doubts = []
    for angle in np.linspace(0, 2 * np.pi, 6, endpoint=False):
        table = table_with([replace(PAIR[0], value=value), PAIR[1]])
        part_hide(table, PAIR[0], angle)
        seen = reader.read(*view_of(table))
        assert roll_of(seen) is None
        doubts += [die.doubt for die in seen]
    assert Doubt.HIDDEN in doubts


@pytest.mark.parametrize("seed", range(4))
def test_the_corners_tell_how_a_level_face_leans(seed):
    table = table_with((), "joompex", seed)
    picture, geometry = view_of(table)
    camera, place = table.renderer.view, np.array([(4.0, -3.0)])
    foot, top = camera.project(np.concatenate([place, camera.lift(place, 0.1)]))
    to_eye = camera.eye - (4, -3, 0)
    lean = (top - foot) / np.linalg.norm(top - foot) * np.linalg.norm(to_eye[:2]) / np.linalg.norm(to_eye)
    assert BoardView(geometry, picture).tip(foot, lean) < 0.12


def seen_die(x, value, cost=None, *, on_board=True):
    return SeenDie(x, 50, 20, tuple(np.eye(6)[value - 1]), cost, on_board)


@pytest.mark.parametrize(
    ("found", "taken"),
    [
        ([(0, 3, 0.99, 0.5), (90, 5, 0.98, -1.5), (180, 2, 0.3, -0.5)], [3, 5]),
        ([(0, 3, 0.4, 0.5), (90, 5, 0.3, -0.5)], []),
        ([(0, 3, 0.99, 0.5)], []),
        ([(0, 3, 0.99, 6.0), (17, 6, 0.9, 1.0), (90, 5, 0.9, 0.0)], [3, 5]),
    ],
    ids=["faint pair", "muddled faces", "faint and alone", "side face"],
)
def test_a_faint_die_counts_only_as_a_fellow_and_by_how_plain_its_face_is(found, taken):
    dice = [SeenDie(x, 50, 20, tuple(np.eye(6)[value - 1] * chance), nats=nats) for x, value, chance, nats in found]
    assert values(_in_pairs(dice)) == taken


def test_spare_dice_beside_the_board_count_only_if_none_is_on_it():
    spares = [seen_die(0, 1, on_board=False), seen_die(30, 2, on_board=False)]
    assert roll_of(spares) == (2, 1)
    assert roll_of([*spares, seen_die(300, 3), seen_die(340, 3)]) == (3, 3)
    assert roll_of([*spares, seen_die(300, 3)]) is None


@given(st.lists(st.tuples(st.integers(1, 6), st.none() | st.sampled_from(Doubt)), max_size=4))
def test_a_roll_is_two_clear_dice_and_nothing_else(faces):
    roll = roll_of([seen_die(40 * index, *face) for index, face in enumerate(faces)])
    assert (roll is not None) == ([cost for _, cost in faces] == [None, None])
    assert roll is None or sorted(roll) == sorted(value for value, _ in faces)
