from contextlib import closing

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory

from pi_companion.hardware import panel, signals
from pi_companion.hardware.panel import Panel, mock_pins
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages.events import Gesture, Press
from pi_companion.referee.referee import Referee
from pi_companion.rules.sides import Side
from pi_companion.simulator.fingers import Fingers
from pi_companion.storage.settings import Pins
from tests.hardware.waiting import eventually

TAP = Press(Seat.A, Gesture.MAIN_TAP)


class Bench:
    def __init__(self, pins):
        self.factory, self.presses = mock_pins(), []
        self.fingers = Fingers(pins, self.factory)
        self.panel = Panel(pins, self.factory, self.fingers.clock)
        self.panel.on_press = self.presses.append

    def chatter(self, pin, times):
        for _ in range(times):
            self.factory.pin(pin).drive_low()
            self.fingers.wait(0.002)
            self.factory.pin(pin).drive_high()


@pytest.fixture
def bench():
    bench = Bench(Pins(main_a=4))
    with closing(bench.panel):
        yield bench


def test_every_gesture_of_each_seat_comes_through_its_pin(bench):
    presses = [Press(seat, gesture) for seat in Seat for gesture in Gesture][:-1]
    for press in presses:
        bench.fingers.press(press)
        bench.fingers.wait()
    assert bench.presses == presses


def test_bounces_and_double_presses_count_once(bench):
    bench.chatter(4, 5)
    bench.fingers.wait(0.3)
    bench.fingers.press(TAP)
    assert bench.presses == [TAP]


def test_a_hold_is_reported_while_the_button_is_down_and_its_release_is_not_a_tap(bench):
    bench.factory.pin(4).drive_low()
    assert eventually(lambda: bench.presses)
    bench.fingers.wait(3)
    bench.factory.pin(4).drive_high()
    bench.chatter(4, 3)
    assert bench.presses == [Press(Seat.A, Gesture.MAIN_HOLD)]


def test_a_press_just_after_a_question_is_no_answer(bench):
    bench.panel.show([say.Question(Side.LIGHT, Side.LIGHT, (), 0)], Referee().status)
    bench.fingers.press(TAP)
    assert bench.presses == []
    bench.fingers.wait()
    bench.fingers.press(TAP)
    assert bench.presses == [TAP]


def test_lights_and_buzzer_drive_their_pins(bench):
    bench.panel.show([say.GameReady()], Referee().status)
    assert [bench.factory.pin(pin).state for pin in (17, 27, 22, 23)] == [1, 1, 1, 0]
    buzzer = bench.factory.pin(12)
    assert eventually(lambda: any(change.state for change in buzzer.states) and not buzzer.state)


def blinks(pin):
    return sum(bool(change.state) for change in pin.states)


@pytest.mark.parametrize(("dice", "can_move"), [((5, 2), True), ((6, 6), False)])
def test_green_and_amber_count_out_the_roll_and_again_when_asked(bench, monkeypatch, dice, can_move):
    monkeypatch.setattr(panel, "COUNT_SECONDS", 0.001)
    lamps = [bench.factory.pin(17), bench.factory.pin(27)]
    rests_lit = not can_move
    wanted = [(die * signals.COUNT_ROUNDS + rests_lit, rests_lit) for die in dice]
    for _ in range(2):
        bench.panel.show([say.IllegalPlay(Side.LIGHT, None)], Referee().status)
        for lamp in lamps:
            lamp.clear_states()
        bench.panel.show([say.Rolled(Side.LIGHT, dice, can_move)], Referee().status)
        assert eventually(lambda: [(blinks(lamp), lamp.state) for lamp in lamps] == wanted)


def test_the_two_dice_are_never_counted_at_once():
    counts = {"green": 6, "amber": 3}
    green, amber = (signals.timeline(light, counts, rests_lit=False) for light in counts)
    order = "".join("g" * first + "a" * second for first, second in zip(green, amber, strict=True))
    assert order == "ggggggaaa" * signals.COUNT_ROUNDS


def test_a_verdict_cuts_the_count_short(bench):
    bench.panel.show([say.Rolled(Side.LIGHT, (6, 5), can_move=True)], Referee().status)
    assert eventually(lambda: bench.factory.pin(17).state)
    bench.panel.show([say.IllegalPlay(Side.LIGHT, None)], Referee().status)
    bench.factory.pin(17).clear_states()
    assert not eventually(lambda: blinks(bench.factory.pin(17)), seconds=0.6)


def test_amber_counts_out_the_menu_item(bench, monkeypatch):
    monkeypatch.setattr(panel, "COUNT_SECONDS", 0.001)
    bench.panel.show([say.Menu(say.MenuItem.RESIGN_GAMMON)], Referee().status)
    number = list(say.MenuItem).index(say.MenuItem.RESIGN_GAMMON) + 1
    assert eventually(lambda: blinks(bench.factory.pin(27)) == number * signals.COUNT_ROUNDS)


def test_no_two_signals_need_colour_to_be_told_apart():
    every = [value for value in vars(signals).values() if isinstance(value, signals.Signal)]
    assert len({(len(signal.lights), signal.rhythm) for signal in every if len(signal.lights) == 1}) == 5
    assert (
        len({signal.tune for signal in every})
        == len({(signal.lights, signal.rhythm) for signal in every})
        == len(every)
    )


def test_a_pin_that_is_taken_is_named_and_the_rest_work():
    factory = mock_pins()
    with LED(Pins().green, pin_factory=factory), closing(Panel(Pins(), factory)) as panel:
        panel.show([say.GameReady()], Referee().status)
        assert [factory.pin(pin).state for pin in (17, 27, 22)] == [0, 1, 1]
    assert [fault.partition(":")[0] for fault in panel.faults] == ["green, header pin 11 (GPIO17)"]


def test_a_pin_library_that_cannot_make_tones_is_named_as_the_cause():
    with closing(Panel(Pins(), MockFactory())) as silent:
        assert silent.faults == ["buzzer, header pin 32 (GPIO12): PinPWMUnsupported."]
