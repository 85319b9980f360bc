from dataclasses import replace

import cv2
import numpy as np
import pytest

from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.renderer import Renderer
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import layout_files, load_layout
from pi_companion.vision.board.fitting import Fitter, ideal_maps
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.camera_advice import Advice, advise
from pi_companion.vision.checkers.counting import best_guess, likeliest_counts
from pi_companion.vision.checkers.detector import detect, detect_thoroughly
from pi_companion.vision.checkers.placing import place
from pi_companion.vision.locating import at_corners, round_opening
from pi_companion.vision.networks import Finder
from pi_companion.vision.photo import Status, read_photo
from tests.rules.positions import position

CLASSIC = load_layout("classic")
MIDDLE_GAME = position({25: 1, 24: 1, 13: 4, 8: 2, 6: 4, 5: 3}, {25: 2, 21: 2, 13: 3, 7: 2, 6: 3, 4: 3})


def true_corners(table):
    return table.renderer.view.project(table.renderer.look.board.corners)


def redraw(table, look=None, light=None, **view):
    renderer = table.renderer
    table.renderer = Renderer(look or renderer.look, replace(renderer.view, **view), light or renderer.light)


def slip_in_cells(geometry, corners):
    slips = (np.linalg.norm(np.roll(geometry.corners, turn, axis=0) - corners, axis=1).max() for turn in (0, 2))
    return min(slips) / geometry.pixels_a_cell


@pytest.mark.parametrize("name", sorted(layout_files()))
def test_every_layout_is_read_with_its_bar(scanner, name):
    table = SimulatedTable(load_layout(name), seed=3)
    table.arrange(MIDDLE_GAME)
    table.leave_dice((5, 1))
    seen = read_photo(scanner, table.photograph(), load_layout(name), None)
    assert seen.counts.tolist() == table.orientation.counts(MIDDLE_GAME).tolist()


@pytest.mark.parametrize("name", ["classic", "joompex", "joompex-14x10", "joompex-12x12"])
@pytest.mark.parametrize("degrees", [0, 50, 90, 205])
def test_the_board_and_its_kind_are_found_at_any_rotation(scanner, name, degrees):
    table = SimulatedTable(load_layout(name), seed=degrees)
    redraw(table, roll=np.radians(degrees), tilt=np.radians(38), focal=table.renderer.view.focal * 0.7, barrel=0.08)
    geometry = read_photo(scanner, table.photograph(), None, None).detections.geometry
    assert geometry.layout == load_layout(name)
    assert slip_in_cells(geometry, true_corners(table)) < 0.5


def test_an_empty_board_is_found(scanner):
    table = SimulatedTable(CLASSIC, seed=4)
    table.arrange(position({}, {}))
    seen = read_photo(scanner, table.photograph(), None, None)
    assert (seen.status, seen.counts.sum()) == (Status.OK, 0)


@pytest.mark.parametrize("margins", [(0.7, 0.7), (0.2, 0.6), (0.9, 0.4)])
def test_room_between_the_outer_points_and_the_walls_does_not_shift_the_columns(margins):
    """The finder carries the surface, and its stripes, on to the walls."""
    points = np.stack(np.meshgrid(np.arange(-9, 9, 0.27), np.arange(-8, 8, 0.4)), axis=-1).reshape(-1, 2)
    maps = np.where(points[:, 0] < 0, *(ideal_maps(points, 13 + 2 * each, 11, is_grid=False) for each in margins))
    near_bar = np.abs(points[:, 0]) < 3
    maps[:, near_bar] = ideal_maps(points[near_bar], 13, 11, is_grid=False)
    maps[Finder.COLUMNS] = -np.cos(2 * np.pi * (6.5 - np.abs(points[:, 0]))) * maps[Finder.SURFACE]
    corners = UNIT_CORNERS * (6.5, 5.5)
    walls = corners + np.outer([-margins[0], margins[1], margins[1], -margins[0]], (1, 0))
    fit = Fitter(points, maps).fit(Geometry(CLASSIC, walls, 1.0, 11.0), rough=True)
    assert np.abs(fit.geometry.corners - corners).max() < 0.3


def test_a_thorough_search_finds_each_checker_where_a_plain_one_does_and_the_same_in_a_mirror(scanner):
    flat = read_photo(scanner, SimulatedTable(CLASSIC, 3).photograph(), None, None).detections.flat
    plain, thorough = (search(scanner.detector, flat).plain_pixels for search in (detect, detect_thoroughly))
    mirrored = detect_thoroughly(scanner.detector, flat[::-1, ::-1]).plain_pixels
    assert len(thorough) == len(plain) == 30
    assert np.linalg.norm(thorough[:, None] - plain, axis=2).min(axis=1).max() < 1.5
    assert thorough == pytest.approx(np.array(flat.shape[1::-1]) - 1 - mirrored, abs=0.01)


def test_sloppy_corners_are_put_right_and_keep_their_order(scanner):
    table = SimulatedTable(CLASSIC, seed=5)
    table.arrange(MIDDLE_GAME)
    sloppy = np.roll(true_corners(table) + np.array([[22, -15], [18, 20], [-20, 14], [-17, -21]]), 2, axis=0)
    seen = read_photo(scanner, table.photograph(), None, sloppy)
    assert seen.counts[:24].tolist() == table.orientation.counts(MIDDLE_GAME)[23::-1].tolist()


@pytest.mark.parametrize("corners", [None, np.array([[100, 100], [500, 100], [500, 400], [100, 400]], float)])
def test_a_bare_table_is_no_board(scanner, corners):
    table_top = Material((60, 100, 150), "wood", 0.2).swatch(np.random.default_rng(0), (480, 640), 40)
    assert read_photo(scanner, table_top, None, corners).status is Status.NO_BOARD


def test_a_resting_hand_is_noticed(scanner):
    table = SimulatedTable(CLASSIC, seed=6)
    table.rest_hand(4)
    seen = read_photo(scanner, table.photograph(), None, None)
    assert seen.status is Status.OBSTRUCTED
    assert 4 in seen.doubtful


def test_no_side_gets_more_than_15():
    light, dark = np.indices((16, 16))
    costs = np.array([8.0 * (abs(light - count) + dark) for count in [5, 5, 5, 1] + [0] * 21])
    costs[3, 0, 1] = 2.0
    counts, _ = likeliest_counts(costs, np.zeros(25, bool))
    assert counts[:4].tolist() == [[5, 0], [5, 0], [5, 0], [0, 1]]


def test_late_in_a_bear_off_rows_in_the_other_home_are_guessed_to_be_the_other_sides():
    light, dark = np.indices((16, 16))
    seen = np.zeros((25, 2), int)
    seen[[8, 10, 22, 23], 0], seen[[9, 11], 1] = (3, 1, 4, 2), 1
    costs = np.array([7.5 * (abs(light - each[0]) + abs(dark - each[1])) for each in seen])
    costs[8, 0, 3] = costs[10, 0, 1] = 4.5
    assert best_guess(costs, seen)[8:12].tolist() == [[0, 3], [0, 1], [0, 1], [0, 1]]


@pytest.mark.parametrize("name", ["classic", "joompex"])
@pytest.mark.parametrize("seed", range(6))
def test_calibration_learns_which_way_each_side_moves(scanner, name, seed):
    table = SimulatedTable(load_layout(name), seed)
    found = calibrate(scanner, table.photograph(), None, None)
    assert (found.problem, found.orientation) == (None, table.orientation)
    assert found.detections.geometry.bar_width == pytest.approx(table.renderer.look.board.bar_width, abs=0.25)


def test_a_wrong_set_up_is_pointed_out_point_by_point(scanner):
    table = SimulatedTable(CLASSIC, seed=1)
    table.arrange(position({24: 2, 13: 5, 7: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 5}))
    problem = calibrate(scanner, table.photograph(), None, None).problem
    assert {(each.place, each.seen, each.wanted) for each in problem.misplaced} == {
        (table.orientation.place(7), (3, 0), (0, 0)),
        (table.orientation.place(8), (0, 0), (3, 0)),
    }


@pytest.mark.parametrize("name", ["classic", "joompex"])
@pytest.mark.parametrize("seed", range(3))
def test_thirty_checkers_are_not_a_set_up_of_six(scanner, name, seed):
    table, six = SimulatedTable(load_layout(name), seed), position({24: 1, 23: 1, 22: 1}, {24: 1, 23: 1, 22: 1})
    assert calibrate(scanner, table.photograph(), None, None, (six,)).problem.misplaced
    sideways = np.roll(true_corners(table), 1, axis=0)
    assert calibrate(scanner, table.photograph(), None, sideways, (six,)).problem.misplaced
    table.arrange(six)
    assert calibrate(scanner, table.photograph(), None, None, (six,)).problem is None


@pytest.mark.parametrize(
    ("name", "chosen"),
    [("joompex", "classic"), ("joompex-14x10", "classic"), ("classic", "joompex"), ("joompex-12x12", "joompex")],
)
@pytest.mark.parametrize("with_corners", [False, True])
def test_a_layout_that_the_picture_contradicts_gives_way(scanner, name, chosen, with_corners):
    table, chosen = SimulatedTable(load_layout(name), seed=4), load_layout(chosen)
    picture = table.photograph()
    found = calibrate(scanner, picture, chosen, true_corners(table) if with_corners else None)
    assert (found.problem, found.detections.geometry.layout) == (None, load_layout(name))
    assert Advice.OTHER_LAYOUT in advise(picture, found.detections, chosen)


def test_a_layout_that_no_picture_can_tell_from_another_is_kept(scanner):
    spot = load_layout("joompex-spot")
    blurred = cv2.GaussianBlur(SimulatedTable(spot, seed=4).photograph(), (0, 0), 3)
    assert calibrate(scanner, blurred, spot, None).detections.geometry.layout == spot


def test_without_the_finder_the_checkers_show_the_board_and_its_bar(scanner):
    table = SimulatedTable(CLASSIC, seed=2)
    picture, corners = table.photograph(), true_corners(table)
    assert min(slip_in_cells(guess, corners) for guess in round_opening(scanner, picture, [CLASSIC])) < 0.6
    measured = at_corners(scanner, picture, corners, [CLASSIC]).bar_width
    assert measured == pytest.approx(table.renderer.look.board.bar_width, abs=0.3)


@pytest.mark.parametrize(
    "advice", [None, *(each for each in Advice if each not in (Advice.SIDES_ALIKE, Advice.WALL_HIDES))]
)
def test_advice_names_what_is_wrong_with_the_picture(scanner, advice):
    table = SimulatedTable(CLASSIC, seed=7)
    look = replace(table.renderer.look, board=replace(table.renderer.look.board, gloss=1.0))
    glare = {Advice.GLARE_LEFT: -3.5, Advice.GLARE_RIGHT: 3.5}.get(advice, 0)
    light = replace(table.renderer.light, glare=0.9 * bool(glare), glare_centre=(glare, 2), glare_radius=1.6)
    redraw(
        table,
        look,
        light,
        tilt=np.radians(50 if advice is Advice.TOO_LOW else 10),
        focal=table.renderer.view.focal * 0.9,
    )
    picture = table.photograph()
    spoil = {
        Advice.CUT_OFF: lambda: picture[:, int(true_corners(table)[:, 0].min()) + 22 :],
        Advice.TOO_SMALL: lambda: cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        Advice.TOO_DARK: lambda: picture // 5,
        Advice.BLURRED: lambda: cv2.GaussianBlur(picture, (0, 0), 3.5),
    }
    picture = spoil.get(advice, lambda: picture)()
    chosen = load_layout("joompex") if advice is Advice.OTHER_LAYOUT else CLASSIC
    given = advise(picture, read_photo(scanner, picture, CLASSIC, None).detections, chosen)
    assert advice in given if advice else given == []


def test_a_checker_that_was_hit_late_in_a_bear_off_is_not_guessed_away(scanner):
    table = SimulatedTable(CLASSIC, 3)
    table.arrange(position({22: 1, 3: 2, 2: 3}, {6: 3, 5: 3, 4: 3, 2: 3, 1: 3}))
    seen = read_photo(scanner, table.photograph(), None, None)
    assert seen.counts.tolist() == table.orientation.counts(table.board).tolist()


@pytest.mark.parametrize(("outwards", "belongs"), [(0.5, True), (1.0, False)])
def test_a_row_that_is_pushed_against_a_side_wall_belongs_to_the_outer_point(outwards, belongs):
    geometry = Geometry(CLASSIC, UNIT_CORNERS * 100, 1.0, 11.0)
    faces = np.array([(x, depth - 5) for x in (-6, -2, 1, 3, 6 + outwards) for depth in (0, 0.9)])
    shares = place(geometry, faces, np.full(10, 6.0), np.zeros(10, bool), np.full(10, 9.0), 0.9).shares
    assert shares[-2:, 11] == pytest.approx(float(belongs), abs=0.02)


def test_a_board_that_the_picture_cuts_close_is_sure_if_all_thirty_show(scanner):
    table = SimulatedTable(CLASSIC, 3)
    redraw(table, tilt=0.0, roll=0.0)
    picture = table.photograph()[round(true_corners(table)[:, 1].min()) + 22 :]
    assert read_photo(scanner, picture, None, None).status is Status.OK


def test_a_side_that_is_one_short_far_from_home_is_in_doubt(scanner):
    table = SimulatedTable(CLASSIC, seed=8)
    table.arrange(position({24: 2, 13: 4, 8: 4, 6: 4}, {6: 4, 5: 4}))
    assert read_photo(scanner, table.photograph(), None, None).status is Status.UNSURE


@pytest.mark.parametrize(("six_point", "status"), [(3, Status.OK), (5, Status.UNSURE)])
def test_a_set_that_has_lost_a_pair_is_sure_only_if_no_row_may_hide_them(scanner, six_point, status):
    table, side = SimulatedTable(CLASSIC, seed=8), {24: 2, 13: 4, 8: 3, 6: six_point, 5: 5 - six_point}
    table.arrange(position(side, side))
    seen = read_photo(scanner, table.photograph(), None, None)
    assert (seen.status, seen.counts.sum(axis=0).tolist()) == (status, [14, 14])


@pytest.mark.parametrize(("row", "status"), [(4, Status.OK), (5, Status.UNSURE)])
def test_a_full_row_of_a_side_that_is_bearing_off_may_hide_a_checker(scanner, row, status):
    table = SimulatedTable(CLASSIC, seed=8)
    table.arrange(position({6: row, 5: 3, 2: 2}, {6: 4, 5: 4}))
    assert read_photo(scanner, table.photograph(), None, None).status is status


@pytest.mark.parametrize(("behind", "is_settled"), [(2, True), (0, False)])
def test_a_checker_astride_two_points_belongs_to_the_row_that_goes_on_from_it(behind, is_settled):
    geometry = Geometry(CLASSIC, UNIT_CORNERS * (6.5, 5.5), 1.0, 11.0)
    faces = np.array(
        [(-2 + 0.46 * (step == 0), 5 - step) for step in range(1 + behind)] + [(x, -5) for x in (-6, -2, 2, 6)]
    )
    sure = np.full(len(faces), 8.0)
    shares = place(geometry, faces, sure, np.zeros(len(faces), bool), sure, 0.95).shares
    assert (shares[0, 16] > 0.9) == is_settled
