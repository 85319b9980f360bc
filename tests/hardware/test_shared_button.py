"""A table with one button, which both players press."""

from contextlib import ExitStack, closing

import pytest

from pi_companion.hardware.panel import Panel, mock_pins
from pi_companion.language import one_button, wording
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.status import Phase
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.session.dice_source import FairDice
from pi_companion.session.session import Session
from pi_companion.simulator.strategy import play_score
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Pins

TAP, HOLD, LONG_HOLD, MENU_HOLD = 0.1, 1.5, 3.5, 6.5


class Table:
    def __init__(self, stack):
        self.now, self.messages, self.said, self.pins = 0.0, [], [], mock_pins()
        self.checkers = SimulatedTable(load_layout("classic"), seed=11)
        panel = stack.enter_context(closing(Panel(Pins(), self.pins, lambda: self.now, one_button=True)))
        self.session = stack.enter_context(
            Session(self.checkers.camera, clock=lambda: self.now, dice=FairDice.seeded(1), outputs=[panel, self])
        )
        panel.on_press = self.session.post
        self.session.start(Terms(length=5, names=("Ann", "Bob")))
        self.session.finish()
        self.session.set_up()
        self.session.finish()

    @property
    def game(self):
        return self.session.status.game

    def show(self, messages, status):
        self.messages += messages
        self.said += map(wording.sentence, messages)

    def press(self, seconds, after=2.0):
        self.now += after
        self.pins.pin(Pins().main_a).drive_low()
        self.now += seconds
        self.pins.pin(Pins().main_a).drive_high()
        self.session.finish()
        return self.session.status.phase

    def leave(self, result):
        self.checkers.arrange(seen_by_light(result, self.game.player.other))

    def play(self):
        best = max(self.game.position.legal_plays(self.game.dice), key=play_score).result
        self.leave(best)
        phase = self.press(TAP)
        while phase is Phase.QUESTION:
            asked = next(each for each in reversed(self.messages) if hasattr(each, "candidates"))
            phase = self.press(TAP if asked.candidates[asked.index].result == best else HOLD)
        assert self.game.turns[-1].play.result == best
        return phase


@pytest.fixture
def table():
    one_button.choose(True)
    with ExitStack() as stack:
        yield Table(stack)
    one_button.choose(False)


def test_a_whole_game_with_an_illegal_play_an_undo_and_a_double(table):
    assert table.press(HOLD) is Phase.MOVING
    assert table.game.seat(Side.LIGHT) is Seat.B
    start = table.game.position
    table.leave(start.play("13/3" if sum(table.game.dice) != 10 else "13/2").result)
    assert table.press(TAP) is Phase.ILLEGAL
    assert table.play() is Phase.BEFORE_ROLL
    assert (table.press(LONG_HOLD), table.game.turns) == (Phase.MOVING, [])
    table.play()
    assert table.press(HOLD) is Phase.DOUBLED
    assert table.said[-1].endswith("tap to take, or hold to pass.")
    assert table.press(TAP) is Phase.BEFORE_ROLL
    while table.press(TAP) is Phase.MOVING and table.play() is not Phase.GAME_OVER:
        pass
    assert (table.session.status.phase, sum(table.session.status.match.scores()[-1]) >= 2) == (Phase.GAME_OVER, True)
    assert [sentence for sentence in table.said if " main" in sentence or "side button" in sentence] == []


def test_a_double_is_passed_with_a_hold(table):
    table.press(TAP)
    table.play()
    doubler = table.session.status.active_seat
    table.press(HOLD)
    assert table.press(HOLD) is Phase.GAME_OVER
    assert table.session.status.match.scores()[-1][doubler.number] == 1


def test_a_double_tap_ends_the_turn_and_does_not_roll_for_the_opponent(table):
    table.press(TAP)
    table.play()
    assert table.press(TAP, after=0.2) is Phase.BEFORE_ROLL


def test_the_player_on_roll_resigns_from_the_menu(table):
    table.press(TAP)
    resigner = table.session.status.active_seat
    assert (table.press(HOLD), table.press(LONG_HOLD), table.press(HOLD)) == (Phase.MENU, Phase.MOVING, Phase.MENU)
    table.press(TAP)
    assert (table.press(HOLD), table.press(TAP)) == (Phase.RESIGNING, Phase.GAME_OVER)
    assert table.session.status.match.scores()[-1][resigner.other.number] == 1


def test_the_longest_hold_opens_the_menu_and_undoes_nothing(table):
    table.press(TAP)
    table.play()
    assert (table.press(MENU_HOLD), len(table.game.turns)) == (Phase.MENU, 1)
