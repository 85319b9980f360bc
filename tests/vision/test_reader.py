"""Turns read against the picture before, from almost straight above, where piles are hardest to see."""

from dataclasses import replace

import numpy as np
import pytest

from pi_companion.board.observation import Touch
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.simulator.drawing.renderer import Renderer
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.tracking.live import LiveTracker
from pi_companion.tracking.verdicts import Kind
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.checkers import detector
from pi_companion.vision.checkers.detector import detect
from pi_companion.vision.checkers.pixels import handled
from pi_companion.vision.observer import Observer, Reads
from tests.rules.positions import position

FULL_ROWS = position({13: 2, 9: 3, 6: 5, 5: 5}, {6: 5, 5: 5, 4: 5})
ONE_PILE = position({13: 2, 9: 3, 6: 5, 5: 5}, {6: 6, 5: 5, 4: 4})
BLOT = position({24: 2, 13: 5, 8: 3, 6: 5}, {24: 1, 22: 1, 13: 5, 8: 3, 6: 5})


class Game:
    def __init__(self, scanner, name, seed, board):
        self.table = table = SimulatedTable(load_layout(name), seed)
        table.renderer = Renderer(
            table.renderer.look, replace(table.renderer.view, tilt=np.radians(4)), table.renderer.light
        )
        found = calibrate(scanner, table.photograph(), load_layout(name), None)
        self.observer, self.live = Observer(scanner), LiveTracker()
        self.observer.learn_board(found.detections)
        self.live.set_up(found.orientation, board, self.read(board))
        self.before = self.observer.detections

    def read(self, board):
        self.table.arrange(board)
        return self.observer.observe(self.table.photograph(), 0.0)

    def verdict(self, dice, board):
        self.live.glance(self.read(board))
        return self.live.judge(Side.LIGHT, (dice,))


@pytest.mark.parametrize(("name", "seed"), [("classic", 102), ("joompex", 105), ("joompex", 15)])
def test_a_checker_laid_on_a_full_row_shows_which_row_was_handled(scanner, name, seed):
    game = Game(scanner, name, seed, FULL_ROWS)
    verdict = game.verdict((4, 3), FULL_ROWS.play("13/6").result.turned)
    assert (verdict.kind, str(verdict.candidates[0].play)) == (Kind.LEGAL, "13/6")
    nats, place = handled(game.before, game.observer.detections), game.table.orientation.place
    assert nats[place(6)] > 2
    assert nats[place(5)] < -2


@pytest.mark.parametrize(("name", "seed"), [("classic", 122), ("joompex", 105)])
def test_moving_an_opposing_checker_from_pile_to_pile_is_not_recorded_as_legal(scanner, name, seed):
    game = Game(scanner, name, seed, ONE_PILE)
    verdict = game.verdict((4, 2), position({11: 1, 9: 4, 6: 5, 5: 5}, {6: 5, 5: 6, 4: 4}))
    assert verdict.kind in (Kind.UNSURE, Kind.ILLEGAL)


@pytest.mark.parametrize(("name", "seed"), [("classic", 1), ("classic", 3), ("joompex", 1), ("joompex", 2)])
@pytest.mark.parametrize(("before", "play"), [(Position.opening(), "13/3"), (BLOT, "13/3*")], ids=["alone", "hitting"])
def test_a_lone_checker_that_the_detector_misses_brings_no_accusation(scanner, monkeypatch, name, seed, before, play):
    game, after = Game(scanner, name, seed, before), before.play(play).result.turned
    game.table.arrange(after)
    detections, peaks = scanner.examine(game.before.flattener.view(game.table.photograph())), detector._peaks
    lone = detections.found.pixels[detections.placing.shares[:, game.table.orientation.place(3)].argmax()]

    def blinded(maps, layer):
        found = peaks(maps, layer)
        return found[np.linalg.norm(found[:, :2] - lone, axis=1) > 14]

    monkeypatch.setattr(detector, "_peaks", blinded)
    verdict = game.verdict((6, 4), after)
    assert verdict.kind in (Kind.LEGAL, Kind.UNSURE)
    assert after.turned in [each.result for each in verdict.candidates]


@pytest.mark.parametrize("name", ["classic", "joompex"])
def test_looking_only_where_the_picture_changed_finds_what_a_whole_look_does(scanner, name):
    game = Game(scanner, name, 3, Position.opening())
    game.read(Position.opening().play("24/18 13/10").result.turned)
    detections = game.observer.detections
    assert (detections.found.maps == game.before.found.maps).mean() > 0.6
    quick, whole = (
        each.pixels[each.logits > 1] for each in (detections.found, detect(scanner.detector, detections.flat))
    )
    assert len(quick) == len(whole) == 30
    assert np.linalg.norm(quick[:, None] - whole, axis=2).min(axis=1).max() < 1


def test_a_picture_that_is_given_for_its_dice_does_not_make_places_look_touched(scanner):
    game = Game(scanner, "classic", 102, Position.opening())
    before = game.table.photograph()
    game.table.arrange(Position.opening().play("8/5 6/5").result.turned)
    game.observer.observe(game.table.photograph(), 0.0, reads=Reads.ONLY_DICE)
    assert Touch.TOUCHED not in game.observer.observe(before, 0.0).checkers.touch
