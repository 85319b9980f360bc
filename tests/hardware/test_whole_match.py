"""Play with no screen, keyboard or phone. The players know only what the display and the LEDs' pins show them."""

import re
from contextlib import ExitStack, closing
from unittest.mock import Mock

import pytest
from luma.core.device import dummy

from pi_companion.hardware.cameras import CameraError
from pi_companion.hardware.display import PAGE_SECONDS, Display
from pi_companion.hardware.panel import Panel, mock_pins
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.events import Gesture, Press
from pi_companion.rules import Position
from pi_companion.session.dice_source import FairDice
from pi_companion.session.session import Session
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.strategy import play_score
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Pins
from tests.hardware import read_display

ANN, BOB = Seat


class Table:
    """Ann plays light. `board` is the players' own idea of the position, with light on roll."""

    def __init__(self, stack):
        self.checkers, self.screen = SimulatedTable(load_layout("classic"), seed=11), dummy(mode="1")
        self.pins, self.camera = mock_pins(), self.checkers.camera
        self.fingers = Fingers(Pins(), self.pins)
        panel = stack.enter_context(closing(Panel(Pins(), self.pins, self.fingers.clock)))
        self._display = stack.enter_context(closing(Display(self.screen, self.fingers.clock)))
        self._session = stack.enter_context(
            Session(self.camera, clock=self.fingers.clock, dice=FairDice.seeded(1), outputs=[panel, self._display])
        )
        panel.on_press = self._session.post
        self._session.start(Terms(length=3, names=("Ann", "Bob")))

    def wait(self, seconds=2):
        self._session.finish()
        self.fingers.wait(seconds)
        self._session.tick()
        self._session.finish()
        self._display.refresh()

    def press(self, seat, gesture=Gesture.MAIN_TAP):
        self.wait()
        self.fingers.press(Press(seat, gesture))
        self.wait(0)
        return read_display.text(self.screen.image)

    def read_on(self):
        pages = []
        while (page := read_display.text(self.screen.image)) not in pages:
            pages.append(page)
            self.wait(PAGE_SECONDS)
        return " ".join(pages)

    def is_lit(self, light):
        return bool(self.pins.pin(getattr(Pins(), light)).state)

    def begin(self):
        self.checkers.arrange(Position.opening())
        self.wait()
        assert "Whoever plays light, press" in self.read_on()
        self.press(ANN)
        (first,) = (seat for seat in Seat if self.is_lit(f"turn_{seat}"))
        return first

    def seen_by(self, seat):
        return self.checkers.board if seat is ANN else self.checkers.board.turned

    def leave(self, seat, result):
        self.checkers.arrange(result.turned if seat is ANN else result)

    def move(self, seat):
        play = max(self.seen_by(seat).legal_plays(read_display.dice(self.screen.image)), key=play_score)
        self.leave(seat, play.result)
        return play

    def done(self, seat, play):
        self.confirm(seat, play, self.press(seat))

    def confirm(self, seat, play, text):
        while "Did " in text:
            text = self.press(seat, Gesture.MAIN_TAP if f" play {play}?" in text else Gesture.SIDE_TAP)
        assert (f" plays {play}." if play.moves else " passes.") in self.read_on()

    def choose(self, seat, item):
        text = self.press(seat, Gesture.BOTH_SIDES)
        while item not in text:
            text = self.press(seat, Gesture.SIDE_TAP)
        return self.press(seat, Gesture.MAIN_HOLD)

    def score(self):
        return tuple(int(re.fullmatch(r"\w+ (\d+)/3", each)[1]) for each in read_display.corners(self.screen.image))


@pytest.fixture
def table():
    with ExitStack() as stack:
        yield Table(stack)


def test_a_whole_match(table):
    seat = table.begin()
    start, dice = table.seen_by(seat), read_display.dice(table.screen.image)
    table.leave(seat, start.play("13/3").result if sum(dice) != 10 else start.play("13/2").result)
    assert table.press(seat).startswith("Illegal.")
    table.leave(seat, start.turned)
    table.press(seat, Gesture.SIDE_TAP)
    table.done(seat, table.move(seat))
    assert table.is_lit("green")
    assert table.press(seat, Gesture.SIDE_HOLD).startswith("Taken back")
    table.leave(seat, start.turned)
    assert read_display.dice(table.screen.image) == dice
    table.done(seat, play := table.move(seat))
    while not play.result.points_lost:
        table.press(seat := seat.other)
        table.done(seat, play := table.move(seat))
    assert play.result.points_lost == table.score()[seat.number] == sum(table.score()) == 1
    leader = seat

    seat = table.begin()
    table.done(seat, table.move(seat))
    assert "doubles to 2" in table.press(seat.other, Gesture.SIDE_HOLD)
    table.press(seat, Gesture.MAIN_HOLD)
    assert (read_display.cube(table.screen.image), table.is_lit("cube")) == ("2", True)
    assert "resigns a single game" in table.choose(leader.other, "resign a single")
    table.press(leader, Gesture.MAIN_HOLD)
    assert table.score()[leader.number] == 3
    assert f"{('Ann', 'Bob')[leader.number]} wins the match." in table.read_on()


def test_a_game_begins_and_goes_on_by_hand_until_the_camera_comes(table):
    working, table.camera.capture = table.camera.capture, Mock(side_effect=CameraError("Unplugged."))
    table.wait()
    assert table.read_on() == "Unplugged."
    table.press(ANN, Gesture.MAIN_HOLD)
    seat = table.begin()
    play = table.move(seat)
    table.confirm(seat, play, table.press(seat))
    table.camera.capture = working
    table.press(seat.other)
    table.done(seat.other, table.move(seat.other))


def test_a_hold_offers_no_plays_while_a_hand_is_all_that_is_wrong(table):
    seat = table.begin()
    table.move(seat)
    table.checkers.rest_hand(6)
    table.press(seat)
    assert "cannot be seen" in table.press(seat, Gesture.MAIN_HOLD)
