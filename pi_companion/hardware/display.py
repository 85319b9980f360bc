"""The SSD1306 display, on luma.oled: SDA to header pin 3, SCL to pin 5, and 3.3 V from pin 1."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c
from luma.oled.device import ssd1306
from PIL import Image

from pi_companion import notices, wording
from pi_companion.hardware import frames
from pi_companion.messages import Message
from pi_companion.notices import Notice
from pi_companion.referee import announcements as say
from pi_companion.referee.buttons import Phase
from pi_companion.referee.referee import Status
from pi_companion.wording.phrases import joined
from pi_companion.wording.phrasing import WRITTEN

I2C_PORT = 1
ADDRESSES = (0x3C, 0x3D)
REFRESH_SECONDS = 0.2
PAGE_SECONDS = 4.0
PAIRING_SECONDS = 120
SLEEP_SECONDS = 15 * 60
"""A picture that never changes burns into an OLED. Any press wakes it."""
UNWORDED = (say.DiceSealed, say.SeedShown, notices.BoardFound, notices.PairingOpen)


def find_screen() -> Any | None:
    for address in ADDRESSES:
        with suppress(LumaError, OSError):
            return ssd1306(i2c(port=I2C_PORT, address=address))
    return None


class Display:
    """An outlet. A frame takes a tenth of a second to send, so a thread of its own does that."""

    def __init__(self, screen: Any, clock: Callable[[], float] = time.monotonic) -> None:
        self._screen, self._clock = screen, clock
        self._lock, self._sending, self._closed = threading.Lock(), threading.Lock(), threading.Event()
        self._status: Status | None = None
        self._said: list[Message] = []
        self._noticed: list[Message] = []
        """They come at any time, so they stand before what the referee said and not in its place."""
        self._news_at = self._woken_at = clock()
        self._shown: Image.Image | None = None
        self._thread = threading.Thread(target=self._run, name="display", daemon=True)
        self._thread.start()

    def show(self, messages: list[Message], status: Status) -> None:
        said: list[Message] = []
        for message in messages:
            if isinstance(message, say.Rolled):
                # The pips say it, and nothing older may hold them up.
                said = [] if message.can_move else [message]
            elif not isinstance(message, Notice):
                said.append(message)
        noticed: list[Message] = [message for message in messages if isinstance(message, Notice)]
        with self._lock:
            self._status, self._woken_at = status, self._clock()
            if len(noticed) < len(messages):
                self._said = said
                # A lost camera is the reason for that one, and must stay.
                self._noticed = self._noticed if said == [say.Obstructed()] else []
            if noticed:
                # Advice comes hard on the heels of the problem that it explains.
                is_advice = all(isinstance(each, notices.CameraAdvice) for each in noticed)
                problems = [each for each in self._noticed if is_advice and isinstance(each, notices.SetUpProblem)]
                self._noticed = [*noticed, *problems]
            if messages:
                self._news_at = self._clock()

    def refresh(self) -> None:
        """Send the picture now, if it has changed. A loose wire is no obstacle to play."""
        with self._sending, suppress(LumaError, OSError):
            if (frame := self._frame()) != self._shown:
                self._screen.display(frame)
                self._shown = frame

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.wait(REFRESH_SECONDS):
            self.refresh()

    def _frame(self) -> Image.Image:
        with self._lock:
            status, messages = self._status, [*self._noticed, *self._said]
            age, idle = self._clock() - self._news_at, self._clock() - self._woken_at
        if status is None or idle > SLEEP_SECONDS:
            return frames.blank()
        for message in messages:
            if isinstance(message, notices.PairingOpen) and age < PAIRING_SECONDS:
                return frames.pairing(message.address, message.link)
        phrasing = WRITTEN.in_game(status.game, status.match.terms)
        sentences = [wording.sentence(message, phrasing) for message in messages if not isinstance(message, UNWORDED)]
        pages, number = frames.pages(joined(*sentences)), int(age / PAGE_SECONDS)
        if not pages or (status.phase is Phase.MOVING and status.game.dice and number >= len(pages)):
            return frames.table(status, [])
        return frames.table(status, pages[number % len(pages)])
