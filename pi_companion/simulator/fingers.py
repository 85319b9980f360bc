"""Presses the panel's buttons through gpiozero's mock pins, on a simulated clock."""

from typing import Any

from pi_companion.match.terms import Seat
from pi_companion.messages.events import Gesture, Press
from pi_companion.storage.settings import Pins

PAUSE_SECONDS = 2.0
TAP_SECONDS = 0.12
HOLD_SECONDS = 1.5


class Fingers:
    """Presses and holds the buttons of a panel that is wired to mock pins."""

    def __init__(self, pins: Pins, factory: Any) -> None:
        self._pins, self._factory = pins, factory
        self._now = 0.0

    def clock(self) -> float:
        return self._now

    def wait(self, seconds: float = PAUSE_SECONDS) -> None:
        self._now += seconds

    def press(self, press: Press) -> None:
        seats = list(Seat) if press.gesture is Gesture.BOTH_SIDES else [press.seat]
        pins = [self._factory.pin(getattr(self._pins, f"{press.gesture.split()[0]}_{seat}")) for seat in seats]
        for pin in pins:
            pin.drive_low()
        self.wait(HOLD_SECONDS if "hold" in press.gesture else TAP_SECONDS)
        for pin in pins:
            pin.drive_high()
