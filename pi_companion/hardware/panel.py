"""The buttons, LEDs and buzzer, on gpiozero."""

import threading
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from gpiozero import LED, BadPinFactory, Button, Device, GPIOZeroError, TonalBuzzer
from gpiozero.pins.mock import MockFactory, MockPWMPin
from gpiozero.tones import Tone

from pi_companion.errors import InputError
from pi_companion.hardware.signals import Rhythm, signal_for, state_lights
from pi_companion.messages import Message
from pi_companion.referee.announcements import Question
from pi_companion.referee.events import Gesture, Press
from pi_companion.referee.referee import Status
from pi_companion.referee.terms import Seat
from pi_companion.settings import Pins

BOUNCE_SECONDS = 0.01
"""lgpio reports only a level that lasts this long, so more would swallow quick taps."""
HOLD_SECONDS = 1.0
DOUBLE_PRESS_SECONDS = {"main": 0.8, "side": 0.3}
QUESTION_GUARD_SECONDS = 0.7
"""A press this soon after a question was not an answer to it, and must not record a play."""
NOTE_SECONDS = 0.07
CLICK = "A4"
LIGHTS = ("turn_a", "green", "amber", "red", "cube", "turn_b")


def mock_pins() -> Any:
    return MockFactory(pin_class=MockPWMPin)


def real_pins() -> Any | None:
    """The Pi's own pins, or None on a computer that has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            Device.ensure_pin_factory()
    except BadPinFactory:
        return None
    return Device.pin_factory


class Panel:
    """Set `on_press` to hear the buttons. It is called on gpiozero's threads, and should only enqueue."""

    def __init__(self, pins: Pins, factory: Any, clock: Callable[[], float] = time.monotonic) -> None:
        self.on_press: Callable[[Press], None] = lambda press: None
        self.rhythms: dict[str, Rhythm] = {}
        """The lights that are on or blinking."""
        self._clock = clock
        self._lock = threading.RLock()
        self._down_since: dict[tuple[Seat, str], float] = {}
        self._deaf_until = {(seat, kind): float("-inf") for seat in Seat for kind in DOUBLE_PRESS_SECONDS}
        self._verdict_lights: dict[str, Rhythm] = {}
        try:
            with ExitStack() as devices:
                self._leds = {
                    name: devices.enter_context(LED(getattr(pins, name), pin_factory=factory)) for name in LIGHTS
                }
                self._buzzer = devices.enter_context(TonalBuzzer(pins.buzzer, pin_factory=factory))
                self._buzzer.source_delay = NOTE_SECONDS
                for seat, kind in self._deaf_until:
                    pin = getattr(pins, f"{kind}_{seat}")
                    button = Button(pin, bounce_time=BOUNCE_SECONDS, hold_time=HOLD_SECONDS, pin_factory=factory)
                    self._listen(devices.enter_context(button), seat, kind)
                self._devices = devices.pop_all()
        except (GPIOZeroError, OSError) as error:
            raise InputError(f"The panel's pins cannot be used: {error}. Check [pins] in the settings.") from None

    def is_lit(self, light: str) -> bool:
        return bool(self._leds[light].is_lit)

    def press(self, seat: Seat, gesture: Gesture) -> None:
        """Pass a press on, unless it is the echo of the one before. Keys that stand in for buttons come in here."""
        kind = gesture.split()[0]
        with self._lock:
            now = self._clock()
            if now < self._deaf_until[seat, kind]:
                return
            self._deaf_until[seat, kind] = now + DOUBLE_PRESS_SECONDS[kind]
        self.on_press(Press(seat, gesture))

    def show(self, messages: list[Message], status: Status) -> None:
        with self._lock:
            for message in messages:
                if signal := signal_for(message, status):
                    self._verdict_lights = dict.fromkeys(signal.lights, signal.rhythm)
                    self._play(signal.tune)
                if isinstance(message, Question):
                    for seat in Seat:
                        self._deaf_until[seat, "main"] = self._clock() + QUESTION_GUARD_SECONDS
            wanted = self._verdict_lights | state_lights(status)
            for name, led in self._leds.items():
                if (rhythm := wanted.get(name)) is self.rhythms.get(name):
                    continue
                if rhythm is None:
                    led.off()
                elif rhythm is Rhythm.STEADY:
                    led.on()
                else:
                    led.blink(*rhythm.value)
            self.rhythms = wanted

    def close(self) -> None:
        self._devices.close()

    def _listen(self, button: Any, seat: Seat, kind: str) -> None:
        def down() -> None:
            with self._lock:
                self._down_since[seat, kind] = self._clock()
                self._play(CLICK)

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
                self._deaf_until[seat, kind] = max(self._deaf_until[seat, kind], self._clock() + 10 * BOUNCE_SECONDS)

        button.when_pressed, button.when_released = down, up
        button.when_held = lambda: ended(held=True)

    def _play(self, tune: str) -> None:
        middle = self._buzzer.mid_tone.midi
        notes = [None if note == "-" else (Tone(note).midi - middle) / 12 for note in tune.split()]
        self._buzzer.source = [*notes, None]
