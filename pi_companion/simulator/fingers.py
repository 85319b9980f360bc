"""Presses the panel's buttons through gpiozero's mock pins, on a clock that waits for nobody."""

from typing import Any

from pi_companion.referee.events import Press
from pi_companion.settings import Pins

PAUSE_SECONDS = 2.0
SECONDS_DOWN = {"tap": 0.12, "hold": 1.5}


class Fingers:
    def __init__(self, pins: Pins, factory: Any) -> None:
        self._pins, self._factory = pins, factory
        self._now = 0.0

    def clock(self) -> float:
        return self._now

    def wait(self, seconds: float = PAUSE_SECONDS) -> None:
        self._now += seconds

    def press(self, press: Press) -> None:
        kind, length = press.gesture.split()
        pin = self._factory.pin(getattr(self._pins, f"{kind}_{press.seat}"))
        pin.drive_low()
        self.wait(SECONDS_DOWN[length])
        pin.drive_high()
