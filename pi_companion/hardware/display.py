"""The SSD1306 display, on luma.oled: SDA to header pin 3, SCL to pin 5, and 3.3 V from pin 1."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c
from luma.oled.device import ssd1306
from PIL import Image

from pi_companion.hardware import frames
from pi_companion.hardware.display_messages import DisplayMessages
from pi_companion.language import wording
from pi_companion.language.phrases import joined
from pi_companion.language.phrasing import WRITTEN
from pi_companion.messages import advice, notices
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status

I2C_PORT = 1
ADDRESSES = (0x3C, 0x3D)
REFRESH_SECONDS = 0.2
PAGE_SECONDS = 4.0
PAIRING_SECONDS = 120
SLEEP_SECONDS = 15 * 60
"""A picture that never changes burns into an OLED. Any press wakes it."""
TO_ACT_ON = advice.HintNews | advice.PiPlay | advice.OtherPlay | advice.LessonNews
"""These stay for the whole turn. All else gives way to the dice."""
UNWORDED = (say.DiceSealed, say.SeedShown, notices.PairingOpen)
"""A hash would fill pages, and push aside the start or the end of a game."""

log = logging.getLogger(__name__)


def find_screen() -> Any | None:
    for address in ADDRESSES:
        with suppress(LumaError, OSError):
            return ssd1306(i2c(port=I2C_PORT, address=address))
    return None


class Display:
    """An output that shows the score, the dice and the latest sentences on the display.

    A frame takes a tenth of a second to send, so a thread of its own does that.
    """

    def __init__(self, screen: Any, clock: Callable[[], float] = time.monotonic) -> None:
        self._screen, self._clock = screen, clock
        self._lock = threading.Lock()
        self._sending = threading.Lock()
        self._closed = threading.Event()
        self._status: Status | None = None
        self._display_messages = DisplayMessages()
        self._pairing: tuple[notices.PairingOpen, float] | None = None
        self._news_at = self._woken_at = clock()
        self._shown: partial[Image.Image] | None = None
        self._thread = threading.Thread(target=self._run, name="display", daemon=True)
        self._thread.start()

    def show(self, messages: list[Message], status: Status) -> None:
        with self._lock:
            self._status, self._woken_at = status, self._clock()
            for message in messages:
                if isinstance(message, notices.PairingOpen):
                    self._pairing = message, self._clock() + PAIRING_SECONDS
                elif isinstance(message, notices.Paired | say.Announcement):
                    self._pairing = None
            if worded := [message for message in messages if not isinstance(message, UNWORDED)]:
                self._display_messages = self._display_messages.after(worded, status.phase)
                self._news_at = self._clock()

    def refresh(self) -> None:
        """Send the picture now, if it has changed. A loose wire is no obstacle to play."""
        with self._sending, suppress(LumaError, OSError):
            frame, shown = self._frame(), self._shown
            if shown is None or (frame.func, frame.args) != (shown.func, shown.args):
                self._screen.display(frame())
                self._shown = frame

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.wait(REFRESH_SECONDS):
            try:
                self.refresh()
            except Exception:
                # One message that cannot be drawn must not leave old dice up for the rest of the evening.
                log.debug("The display failed", exc_info=True)

    def _frame(self) -> partial[Image.Image]:
        """Says how to draw the frame, which is far cheaper to compare than the picture is to draw."""
        with self._lock:
            status = self._status
            messages = self._display_messages.messages
            pairing = self._pairing
            age, idle = self._clock() - self._news_at, self._clock() - self._woken_at
        if status is None or idle > SLEEP_SECONDS:
            return partial(frames.blank)
        if pairing and self._clock() < pairing[1]:
            return partial(frames.pairing, pairing[0].address, pairing[0].link)
        phrasing = WRITTEN.in_game(status.game, status.match.terms)
        sentences = [wording.sentence(message, phrasing) for message in messages]
        pages = frames.pages(joined(*sentences))
        number = int(age / PAGE_SECONDS)
        is_read = number >= len(pages) and not any(isinstance(message, TO_ACT_ON) for message in messages)
        if not pages or (status.phase is Phase.MOVING and is_read):
            return partial(frames.game, status, [])
        return partial(frames.game, status, pages[number % len(pages)])
