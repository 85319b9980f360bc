"""Deep cases, thick checkers, piles, cups and ornaments."""

from dataclasses import replace

import numpy as np
import pytest

from pi_companion.board.layout import BAR_PLACE, COLUMNS, column_x
from pi_companion.rules import OFF, Position
from pi_companion.rules.sides import Side
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover, Die
from pi_companion.simulator.drawing.renderer import Renderer
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.tracking.live import LiveTracker
from pi_companion.tracking.verdicts import Kind
from pi_companion.vision.calibration import calibrate, overruled
from pi_companion.vision.camera_advice import Advice, advise
from pi_companion.vision.checkers.counting import best_guess, likeliest_counts
from pi_companion.vision.dice.photo import dice_in_photo
from pi_companion.vision.dice.reader import DiceReader
from pi_companion.vision.observer import Observer
from pi_companion.vision.photo import Status, read_photo
from tests.rules.positions import position

LIGHT, DARK = np.indices((16, 16))
BEARING_OFF = position({6: 9, 2: 3, 1: 3}, {6: 5, 5: 5, 4: 5})


def table_of(seed, degrees, thickness=0.22, **board):
    table = SimulatedTable(load_layout("classic"), seed)
    look, view = table.renderer.look, table.renderer.view
    checkers = tuple(replace(each, thickness=thickness) for each in look.checkers)
    look = replace(look, board=replace(look.board, **board), checkers=checkers)
    view = replace(view, tilt=np.radians(degrees), bearing=np.pi / 2, roll=0.0, distance=30.0)
    table.renderer = Renderer(look, view.framing(look.board.outline, 0.8), table.renderer.light)
    return table


def photograph(table, pieces):
    return table.renderer.photograph(pieces, [], [], np.random.default_rng(0))[0]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "kind", [{"wall": 1.3}, {"wall": 1.2, "lacquer": 0.45}, {"wall": 0.6, "thickness": 0.45}], ids=str
)
def test_a_deep_case_or_thick_checkers_seen_from_the_front_are_read_and_start_a_game(scanner, kind, seed):
    table = table_of(seed, 40, **kind)
    picture = table.photograph()
    assert read_photo(scanner, picture, None, None).counts.tolist() == table.orientation.counts(table.board).tolist()
    assert calibrate(scanner, picture, None, None).problem is None


def test_a_checker_wholly_behind_the_wall_is_known_from_its_row_and_the_camera_is_to_be_moved(scanner):
    table = table_of(1, 48, wall=1.7)
    picture = table.photograph()
    assert (table.renderer.shares_in_view(table.pieces) < 0.05).sum() == 4
    found = calibrate(scanner, picture, None, None)
    assert found.problem is None
    assert Advice.WALL_HIDES in advise(picture, found.detections)
    table.arrange(position({24: 2, 13: 4, 8: 3, 6: 5}, {24: 2, 13: 4, 8: 3, 6: 5}))
    assert calibrate(scanner, table.photograph(), None, None).problem


def test_a_cup_is_harmless_only_if_all_thirty_are_in_view_and_an_arm_never(scanner):
    table = table_of(2, 10)
    place = table.orientation.place(3)
    x, y = table.pieces[0].x, table.pieces[0].y
    empty_x, empty_y = (3.9 if place % 12 > 5 else -3.9), (3.0 if place > 11 else -3.0)
    statuses = []
    for kind, at in [("cup", (empty_x, empty_y)), ("cup", (x * 0.9, y * 0.8)), ("hand", (empty_x, empty_y * 1.3))]:
        table.clear_view()
        skin = Material((130, 160, 215), "mottle", 0.03)
        table.put_down(Cover(kind, *at, np.sign(at[1]) * np.pi / 2, 1.9, skin, Material((60, 50, 50))))
        statuses.append(read_photo(scanner, table.photograph(), None, None).status)
    assert statuses == [Status.OK, Status.OBSTRUCTED, Status.OBSTRUCTED]


def test_a_wrong_set_up_is_not_blamed_on_a_cup_that_hides_no_checker(scanner):
    table = table_of(2, 10)
    table.arrange(Position.opening().play("8/3(3)").result.turned)
    place = table.orientation.place(8)
    x, y = column_x(place % COLUMNS, table.renderer.look.board.bar_width), 3.0 if place >= COLUMNS else -3.0
    table.put_down(Cover("cup", x, y, np.sign(y) * np.pi / 2, 1.9, Material((40, 40, 160))))
    problem = calibrate(scanner, table.photograph(), None, None).problem
    assert (problem.covered, len(problem.misplaced)) == (False, 2)


@pytest.mark.parametrize("seed", range(3))
def test_a_checker_of_the_wrong_colour_in_a_row_is_never_sure_and_starts_no_game(scanner, seed):
    table = table_of(seed, 10)
    pieces = list(table.pieces)
    for side in (0, 1):
        # The nearest to the middle of the board ends a row of five.
        index = min((n for n, each in enumerate(table.pieces) if each.side == side), key=lambda n: abs(pieces[n].y))
        pieces[index] = replace(pieces[index], side=1 - side)
    picture = photograph(table, pieces)
    assert read_photo(scanner, picture, None, None).status is Status.UNSURE
    assert len(calibrate(scanner, picture, None, None).problem.misplaced) == 2


def test_nobody_can_vouch_for_a_set_up_whose_checkers_are_all_seen_on_other_points(scanner):
    table = table_of(2, 10)
    table.arrange(Position.opening().play("8/7(3)").result)
    assert not calibrate(scanner, table.photograph(), None, None).problem.may_be_misread


def test_a_faint_checker_that_would_make_up_the_fifteen_is_only_guessed():
    costs = np.array([8.0 * (abs(LIGHT - count) + DARK) for count in [4, 4, 3, 3] + [0] * 21])[np.roll(range(25), 4)]
    costs[20] = 8.0 * (LIGHT + abs(DARK - 15))
    costs[10, 1, 0] = 0.5
    seen, leads = likeliest_counts(costs, np.zeros(25, bool))
    assert (seen[10, 0], leads[10]) == (0, 0.5)
    assert best_guess(costs, seen)[10, 0] == 1


def test_a_neat_pile_on_the_bar_is_counted(scanner):
    table = table_of(3, 8)
    table.arrange(position({25: 1, 13: 4, 8: 3, 6: 3, 5: 3}, {24: 2, 13: 4, 8: 3, 6: 4, 5: 2}))
    pieces = [each for each in table.pieces if abs(each.x) < 7]
    (on_bar,) = [each for each in pieces if abs(each.x) < 0.3]
    picture = photograph(table, [*pieces, replace(on_bar, floor=on_bar.floor + 0.22, piled=True)])
    assert read_photo(scanner, picture, None, None).counts[BAR_PLACE].tolist() == [2, 0]


def test_dice_that_are_left_on_the_bar_are_read(scanner):
    table = table_of(4, 10)
    wall = table.renderer.look.board.wall
    table.lying = [Die(0.05, -0.5, 4, 0.3, floor=wall), Die(-0.05, 0.6, 5, 1.0, floor=wall)]
    picture = table.photograph()
    dice = dice_in_photo(DiceReader(), picture, read_photo(scanner, picture, None, None).detections)
    assert sorted(die.value for die in dice) == [4, 5]


def test_an_ornament_is_learned_at_set_up_and_a_checker_on_it_still_counts(scanner):
    table = table_of(5, 10)
    table.arrange(position({10: 1}, {}))
    renderer, place = table.renderer, table.orientation.place(10)
    (spot,) = [each for each in table.pieces if abs(each.x) < 7]
    renderer.painters[1].paint(renderer.empty, spot, renderer.view, renderer.light)
    table.arrange(Position.opening())
    refused = calibrate(scanner, table.photograph(), None, None)
    assert [each.place for each in refused.problem.misplaced] == [place]
    observer = Observer(scanner)
    observer.learn_board(overruled(scanner, refused).detections)
    assert observer.observe(table.photograph(), 0.0).checkers.counts[place].tolist() == [0, 0]
    assert observer.observe(photograph(table, [*table.pieces, spot]), 1.0).checkers.counts[place].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("taken", "in_view", "kind", "doubtful"),
    [(4, True, Kind.LEGAL, False), (3, True, Kind.UNSURE, False), (3, False, Kind.LEGAL, True)],
)
def test_a_bear_off_from_a_neat_pile_is_counted_beside_the_board_or_else_marked(
    scanner, taken, in_view, kind, doubtful
):
    table, observer, live = table_of(6, 2), Observer(scanner), LiveTracker()
    found = calibrate(scanner, table.photograph(), None, None)
    observer.learn_board(found.detections)
    table.arrange(position({6: 5, 2: 3, 1: 3}, {6: 5, 5: 5, 4: 5}))
    board = table.renderer.look.board
    below = [each for each in table.pieces if abs(each.x) < board.width / 2]
    row = [each for each in below if each.side == 0 and abs(each.x) < board.bar_width / 2 + 1]
    piled = [replace(each, x=each.x + 0.02, floor=0.22, piled=True, angle=each.angle + 1) for each in row[:4]]
    live.set_up(found.orientation, BEARING_OFF, observer.observe(photograph(table, below + piled), 0.0))
    beside = [Piece(0, board.outline[1, 0] + 0.8, 1.2 * number - 2) for number in range(taken if in_view else 0)]
    live.glance(observer.observe(photograph(table, below + piled[taken:] + beside), 1.0))
    verdict = live.judge(Side.LIGHT, ((6, 6),))
    assert (verdict.kind, verdict.doubtful) == (kind, doubtful)
    if kind is Kind.UNSURE:
        assert [each.result.opponent[OFF] for each in verdict.candidates[:2]] == [4, 3]
