from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from pi_companion.board.cube import CubePlace
from pi_companion.board.hint import BoardHint
from pi_companion.simulator.customs import Customs
from pi_companion.simulator.drawing.objects import Die, Finish
from pi_companion.simulator.video import Conditions, CubeForm, MatchVideo
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.cube.network import BlockSpotter
from pi_companion.vision.cube.reader import CubeReader
from pi_companion.vision.observer import Observer
from pi_companion.vision.watcher import Watcher
from tests.vision.cube_films import tally
from tests.vision.thrown_dice import table_with, view_of

WHITE, RED, YELLOW = (240, 240, 240), (40, 36, 190), (60, 190, 235)
NUMBERED = Die(0, 0, 1, angle=1.0, size=0.8, is_cube=True)
WITH_LOGO = replace(NUMBERED, value=6, colour=RED, ink=WHITE, finish=Finish(lettering=5, logo=True))
STAND_IN = Die(0, 0, 1, angle=0.4, size=0.55, colour=YELLOW)


class Table:
    def __init__(self, layout="classic"):
        self.table, self.reader = table_with((), layout), CubeReader()
        self.board = self.table.renderer.look.board
        self.beside = -self.board.width / 2 - self.board.frame_width - 0.6

    def look(self, *lying):
        self.table.lying = lying
        return self.reader.read(*view_of(self.table))


def at(die, x, y):
    return replace(die, x=x, y=y)


def throw(number, colour=RED):
    """A pair that lands somewhere else for each number."""
    return [Die(2 + 1.5 * each, 0.5 * number - 0.8, 2 + each + number, number, 0.55, colour, WHITE) for each in (0, 1)]


@pytest.mark.parametrize("cube", [NUMBERED, WITH_LOGO], ids=["numbered", "with a logo"])
def test_the_cube_is_followed_from_the_middle_onto_the_board_and_to_each_end(cube):
    table = Table()
    centred = table.look(at(cube, table.beside, 0), *throw(0))
    assert (centred.place, centred.end, centred.pipped) == (CubePlace.BESIDE, 0, False)
    offered = table.look(at(cube, -3, 0.3), *throw(0))
    assert (offered.place, offered.end) == (CubePlace.SURFACE, 0)
    assert (offered.x, offered.y) == pytest.approx((-3, 0.3), abs=0.3)
    assert [table.look(at(cube, table.beside, y)).end for y in (-4, 4)] == [-1, 1]
    assert table.look(*throw(1)) is None


def test_a_cube_that_was_put_away_is_seen_on_offer_while_fingers_hide_a_point():
    table, scanner = table_with(()), Scanner()
    watcher = Watcher(scanner, Observer(scanner))
    assert watcher.look(table.photograph(), 0.0, (), BoardHint()).cube is None
    table.lying = [at(NUMBERED, -3, 0.3)]
    picture, geometry = view_of(table)
    fingers = geometry.to_picture(geometry.half_size - np.array([(0, 0), (1, 0), (1, 2), (0, 2)]))
    seen = watcher.look(picture, 1.0, [tuple(map(tuple, fingers / picture.shape[1::-1]))], BoardHint())
    assert seen.checkers.hidden.any()
    assert seen.cube.place is CubePlace.SURFACE


def test_a_cube_on_the_bar_is_not_on_offer():
    table = Table()
    cube = table.look(replace(NUMBERED, y=4.0, floor=table.board.wall))
    assert (cube.place, cube.end) == (CubePlace.BAR, 1)


def test_what_has_lain_on_the_playing_surface_from_the_first_picture_is_an_ornament():
    table, ornament = Table(), at(WITH_LOGO, -3, 0)
    assert [table.look(ornament, *throw(number)) for number in range(3)] == [None] * 3
    assert table.look(ornament, at(NUMBERED, 3, 0)).x > 0


def test_a_die_unlike_those_thrown_stands_in_for_the_cube():
    table = Table("joompex")
    assert [table.look(*throw(number)) for number in range(2)] == [None, None]
    cube = table.look(at(STAND_IN, -3.5, 0.2), *throw(1))
    assert (cube.place, cube.pipped) == (CubePlace.SURFACE, True)
    assert table.look(at(STAND_IN, table.beside, -3)).end == -1


def test_a_stand_in_whose_one_looks_a_little_like_a_numeral_is_still_known_by_its_other_faces(monkeypatch):
    table, spot = Table("joompex"), BlockSpotter.spot

    def with_a_doubtful_face(*arguments):
        blocks, near = spot(*arguments)
        return [structs.replace(block, marked=0.9) for block in blocks], near

    assert [table.look(*throw(number)) for number in range(2)] == [None, None]
    with monkeypatch.context() as patch:
        patch.setattr(BlockSpotter, "spot", with_a_doubtful_face)
        assert all(table.look(at(STAND_IN, table.beside, -3)) for _ in range(6))
    assert table.look(at(replace(STAND_IN, value=4), table.beside, 3)).end == 1


def test_a_lone_die_of_a_new_colour_is_no_double_while_the_cube_lies_in_the_middle():
    table = Table()
    centred = at(NUMBERED, table.beside, 0)
    table.look(centred, *throw(0))
    assert [table.look(centred, at(STAND_IN, -3.5, 0.2)).place for _ in range(2)] == [CubePlace.BESIDE] * 2


def test_the_opening_throw_and_a_pair_laid_beside_the_board_are_no_cube():
    table = Table()
    first, second = throw(0)[0], at(STAND_IN, -3.5, 0.2)
    assert [table.look(first), table.look(first, second), table.look(second)] == [None] * 3
    parked = [at(STAND_IN, table.beside, y) for y in (3, 4)]
    assert [table.look(*parked, *throw(number)) for number in range(4)] == [None] * 4


def test_a_die_like_those_thrown_is_the_cube_once_it_has_lain_aside_through_some_throws():
    table = Table()
    stand_in = at(throw(0)[0], table.beside, 0)
    chances = [table.look(stand_in, *throw(number % 3)).chance for number in range(5)]
    assert chances[0] < 0.5 < 0.8 < chances[-1]
    assert table.look(at(stand_in, -3, 0)).place is CubePlace.SURFACE
    assert table.look(at(stand_in, table.beside, 4)).end == 1


def test_hands_cups_a_clock_and_a_swaying_camera_hide_no_move_of_the_cube():
    rough = Conditions(CubeForm.LOGO, cups=True, clock=True, drumming=True, sway=0.003)
    eager = Customs(pace=1.5, doubling=1, doubling_lead=-np.inf)
    counts = tally(MatchVideo(load_layout("classic"), 3, 9, eager, rough, rate=1, max_turns=3))
    assert counts["seen"] == counts["placings"] == 5
    assert counts["wrong pictures"] == 0
