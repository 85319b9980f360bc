"""The buttons, LEDs and buzzer, on gpiozero."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from gpiozero import LED, Button, TonalBuzzer
from gpiozero.pins.mock import MockFactory, MockPWMPin
from gpiozero.tones import Tone

from pi_companion.hardware import shared_button
from pi_companion.hardware.gpio import pin_name
from pi_companion.hardware.signals import COUNT_SECONDS, Rhythm, counts_for, signal_for, state_lights, timeline
from pi_companion.language import N_
from pi_companion.match.terms import Seat
from pi_companion.messages.announcements import Question
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.notices import DeviceNews
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.storage.settings import Pins

BOUNCE_SECONDS = 0.01
"""lgpio reports only a level that lasts this long, so more would swallow quick taps."""
HOLD_SECONDS = 1.0
DOUBLE_PRESS_SECONDS = {"main": 0.8, "side": 0.3}
QUESTION_GUARD_SECONDS = 0.7
"""A press this soon after a question was not an answer to it, and must not record a play."""
NOTE_SECONDS = 0.07
CLICK = "A4"
LIGHTS = ("turn_a", "green", "amber", "red", "cube", "turn_b")
BUTTONS = ("main_a", "side_a", "main_b", "side_b")
STUCK_SECONDS = 10.0
STUCK = {
    Seat.A: N_("A button of seat A is stuck down. Free it, or use the page."),
    Seat.B: N_("A button of seat B is stuck down. Free it, or use the page."),
}
FREED = N_("The button works again.")
PINS_OUT_OF_USE = N_("Some buttons, lights or sounds cannot be used. The page does all that they do.")
BUSY_PIN_CURE = "Stop the program or the overlay in config.txt that holds it, or change [pins] in the settings."
REMEMBERED_STATES = 100


class _MockPin(MockPWMPin):  # type: ignore[misc]
    """A mock pin with a short history. gpiozero's own keeps every blink of a whole evening."""

    def clear_states(self) -> None:
        super().clear_states()
        self.states: deque[Any] = deque(self.states, REMEMBERED_STATES)


def mock_pins() -> Any:
    return MockFactory(pin_class=_MockPin)


class _Buzzer(TonalBuzzer):  # type: ignore[misc]
    """A buzzer whose pin rests low. lgpio stops a tone in mid-cycle, and a pin left high heats a magnetic buzzer."""

    @TonalBuzzer.value.setter  # type: ignore[untyped-decorator]
    def value(self, value: float | None) -> None:
        TonalBuzzer.value.fset(self, value)
        if value is None:
            self.pwm_device.off()


class Panel:
    """The buttons, lights and buzzer. It is an output, and reports each press to `on_press`.

    That is called on gpiozero's threads, and should only enqueue.
    """

    def __init__(
        self, pins: Pins, factory: Any, clock: Callable[[], float] = time.monotonic, *, one_button: bool = False
    ) -> None:
        """With `one_button`, both players share the button at the pin of `main_a`, and the others are not used."""
        self.buttons = BUTTONS[:1] if one_button else BUTTONS
        self.on_press: Callable[[Press], None] = lambda press: None
        self.rhythms: dict[str, Rhythm] = {}
        """The lights that are on or blinking."""
        self._clock = clock
        self._status: Status | None = None
        self._test_presses: queue.SimpleQueue[str] | None = None
        self._lock = threading.RLock()
        self._down_since: dict[tuple[Seat, str], float] = {}
        self._ignore_until = {(seat, kind): float("-inf") for seat in Seat for kind in DOUBLE_PRESS_SECONDS}
        self._verdict_lights: dict[str, Rhythm] = {}
        self._counts: dict[str, int] = {}
        self._last_up = dict.fromkeys(BUTTONS, clock())
        self._stuck: set[str] = set()
        self.faults: list[str] = []
        """Each names a part that is out of use because its pin could not be had, and why."""
        self._devices = ExitStack()
        self._leds = {name: self._attach(LED, name, pins, factory) for name in LIGHTS}
        self._buzzer = self._attach(_Buzzer, "buzzer", pins, factory)
        self._buzzer.source_delay = NOTE_SECONDS
        button = partial(Button, bounce_time=BOUNCE_SECONDS, hold_time=HOLD_SECONDS)
        self._buttons = {name: self._attach(button, name, pins, factory) for name in self.buttons}
        if one_button:
            self._listen_to_shared(self._buttons["main_a"])
        else:
            for seat, kind in self._ignore_until:
                self._listen(self._buttons[f"{kind}_{seat}"], seat, kind)

    @property
    def trouble(self) -> DeviceNews | None:
        """What to tell the players of the parts that are out of use, if there are any."""
        detail = " ".join([*self.faults, BUSY_PIN_CURE])
        return DeviceNews(PINS_OUT_OF_USE, working=False, detail=detail) if self.faults else None

    def buttons_down(self) -> list[str]:
        return [name for name, button in self._buttons.items() if button.is_pressed]

    def report_stuck(self, tell: Callable[[DeviceNews], None]) -> None:
        """Call it often. A stuck button counts as one hold, and then as nothing."""
        now, down = self._clock(), self.buttons_down()
        self._last_up |= {name: now for name in BUTTONS if name not in down}
        stuck = {name for name in down if now - self._last_up[name] > STUCK_SECONDS}
        for name in sorted(stuck - self._stuck):
            tell(DeviceNews(STUCK[Seat(name[-1])], working=False))
        if self._stuck and not stuck:
            tell(DeviceNews(FREED, working=True))
        self._stuck = stuck

    def press(self, seat: Seat, gesture: Gesture) -> None:
        """Pass a press on, unless it comes too soon after another. Keys that stand in for buttons come in here."""
        kind = gesture.split()[0]
        with self._lock:
            now = self._clock()
            if now < self._ignore_until[seat, kind]:
                return
            self._ignore_until[seat, kind] = now + DOUBLE_PRESS_SECONDS[kind]
        self.on_press(Press(seat, gesture))

    @contextmanager
    def under_test(self) -> Iterator["queue.SimpleQueue[str]"]:
        """Meanwhile the lights are the caller's, and the name of each button that goes down is put in the queue."""
        with self._lock:
            presses = self._test_presses = queue.SimpleQueue()
            self._counts = {}
            for name in LIGHTS:
                self.light(name, None)
        try:
            yield presses
        finally:
            with self._lock:
                self._test_presses = None
                for name in LIGHTS:
                    self.light(name, None)
                self.rhythms = {}
                if self._status:
                    self.show([], self._status)

    def show(self, messages: list[Message], status: Status) -> None:
        with self._lock:
            self._status = status
            if self._test_presses:
                return
            restarted: set[str] = set()
            for message in messages:
                if signal := signal_for(message, status):
                    restarted |= self._counts.keys() | counts_for(message)
                    self._verdict_lights = dict.fromkeys(signal.lights, signal.rhythm)
                    self._counts = counts_for(message)
                    self.play(signal.tune)
                if isinstance(message, Question):
                    for seat in Seat:
                        self._ignore_until[seat, "main"] = self._clock() + QUESTION_GUARD_SECONDS
            wanted = self._verdict_lights | state_lights(status)
            for name in LIGHTS:
                if name in restarted or wanted.get(name) is not self.rhythms.get(name):
                    self.light(name, wanted.get(name))
            self.rhythms = wanted

    def light(self, name: str, rhythm: Rhythm | None) -> None:
        led = self._leds[name]
        led.source = None
        if name in self._counts:
            led.off()
            led.source_delay = COUNT_SECONDS
            led.source = timeline(name, self._counts, rests_lit=rhythm is not None)
        elif rhythm is None:
            led.off()
        elif rhythm is Rhythm.STEADY:
            led.on()
        else:
            led.blink(*rhythm.value)

    def play(self, tune: str) -> None:
        middle = self._buzzer.mid_tone.midi
        notes = [None if note == "-" else (Tone(note).midi - middle) / 12 for note in tune.split()]
        self._buzzer.source = [*notes, None]

    def close(self) -> None:
        self._devices.close()

    def _attach(self, device: Callable[..., Any], name: str, pins: Pins, factory: Any) -> Any:
        """A part whose pin cannot be had gets a mock one, so that all the others work."""
        pin = getattr(pins, name)
        try:
            attached = device(pin, pin_factory=factory)
        except Exception as error:  # lgpio's errors have no narrower base class.
            cause = str(error).strip("'") or type(error).__name__
            self.faults.append(f"{name}, {pin_name(pin)}: {cause}.")
            attached = device(pin, pin_factory=mock_pins())
        return self._devices.enter_context(attached)

    def _went_down(self, seat: Seat, kind: str) -> None:
        # The click begins before anything that could wait for another thread.
        self._buzzer.play(CLICK)
        with self._lock:
            if self._test_presses:
                self._test_presses.put(f"{kind}_{seat}")
            else:
                self._down_since[seat, kind] = self._clock()
            self.play(CLICK)

    def _listen_to_shared(self, button: Any) -> None:
        """It acts when it is let go, because only then is the length of the press known."""
        key = Seat.A, "main"

        def held() -> None:
            seconds = self._clock() - self._down_since.get(key, float("-inf"))
            if round(seconds) in shared_button.CLICK_SECONDS:
                self.play(CLICK)

        def up() -> None:
            with self._lock:
                now, since, status = self._clock(), self._down_since.pop(key, None), self._status
                if since is None or status is None or now < self._ignore_until[key] or now - since > STUCK_SECONDS:
                    return
                self._ignore_until[key] = now + DOUBLE_PRESS_SECONDS["main"]
            if press := shared_button.stands_for(now - since, status):
                self.on_press(press)

        button.hold_repeat = True
        button.when_pressed, button.when_held, button.when_released = lambda: self._went_down(*key), held, up

    def _listen(self, button: Any, seat: Seat, kind: str) -> None:
        def ended(*, held: bool) -> None:
            with self._lock:
                since = self._down_since.pop((seat, kind), None)
                if since is None:
                    return
                held = held or self._clock() - since >= HOLD_SECONDS
                # Two people never press at quite the same time, so the later one need not have held for long.
                together = held and kind == "side" and self._down_since.pop((seat.other, kind), None) is not None
            self.press(seat, Gesture.BOTH_SIDES if together else Gesture(f"{kind} {'hold' if held else 'tap'}"))

        def up() -> None:
            ended(held=False)
            with self._lock:
                # Contacts also bounce as they open, long after a hold was reported.
                self._ignore_until[seat, kind] = max(
                    self._ignore_until[seat, kind], self._clock() + 10 * BOUNCE_SECONDS
                )

        button.when_pressed, button.when_released = lambda: self._went_down(seat, kind), up
        button.when_held = lambda: ended(held=True)
