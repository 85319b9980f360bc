"""A phone's or a laptop's camera, whose browser takes a picture whenever one is asked for.

The browser sends nothing unasked, so a still table costs only its previews, and no picture is older than its request.
"""

import threading
import time
from collections.abc import Callable
from io import BytesIO
from math import inf

from PIL import Image

from pi_companion.arrays import Picture
from pi_companion.errors import InputError
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.language import N_
from pi_companion.pictures import FRAME_SIDE_PIXELS, PREVIEW_SIDE_PIXELS, from_jpeg
from pi_companion.value import Value

NOT_STARTED = N_("No camera is sending pictures yet. Start it on the page.")
LOST = N_("The camera has stopped sending. Wake it, keep its page in view, and check its Wi-Fi.")
PATIENCE_SECONDS = 4.0
"""A picture that has been asked for must arrive within this time."""
SILENCE_SECONDS = 8.0
"""An idle browser asks for work more often than this."""
MIN_SIDE_PIXELS = 64


class PictureRequest(Value):
    """Asks the browser for one new picture, with neither side longer than `side` pixels."""

    number: int
    side: int


class BrowserCamera:
    """The table's end of a browser's camera. The page's server passes on its requests, and delivers the answers."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.on_request: Callable[[], None] = lambda: None
        self.on_change: Callable[[str | None], None] = lambda trouble: None
        """It is told why pictures have stopped, and None when they come again."""
        self.request: PictureRequest | None = None
        """The request that waits for its picture."""
        self.is_connected = False
        self._clock = clock
        self._asking, self._changed = threading.Lock(), threading.Condition()
        self._requests, self._jpeg = 0, b""
        self._heard_at = -inf

    def capture(self) -> Picture:
        return self._ask(FRAME_SIDE_PIXELS)

    def preview(self) -> Picture:
        return self._ask(PREVIEW_SIDE_PIXELS)

    def close(self) -> None:
        with self._changed:
            self.on_request = lambda: None
            self.is_connected = False
            self._changed.notify()

    def hear(self) -> None:
        """Notes that a browser is ready to take pictures."""
        with self._changed:
            is_back = not self.is_connected and self._heard_at > -inf
            self.is_connected, self._heard_at = True, self._clock()
        if is_back:
            self.on_change(None)

    def check(self) -> None:
        """Notices a browser that has fallen silent while no picture was wanted. Call it often."""
        if self._clock() > self._heard_at + SILENCE_SECONDS:
            self.lose()

    def lose(self) -> None:
        """Gives the browser up until it is heard again."""
        with self._changed:
            was_connected, self.is_connected = self.is_connected, False
            self._changed.notify()
        if was_connected:
            self.on_change(LOST)

    def deliver(self, number: int, jpeg: bytes) -> None:
        """Takes the answer to a request. One that is late, or was never asked for, is dropped unread."""
        with self._changed:
            if self.request and self.request.number == number:
                _check_size(jpeg, self.request.side)
                self.request, self._jpeg = None, jpeg
                self._changed.notify()

    def _ask(self, side: int) -> Picture:
        with self._asking, self._changed:
            if not self.is_connected:
                raise CameraError(LOST if self._heard_at > -inf else NOT_STARTED)
            self._requests += 1
            self.request, self._jpeg = PictureRequest(self._requests, side), b""
            self.on_request()
            self._changed.wait_for(lambda: self._jpeg or not self.is_connected, PATIENCE_SECONDS)
            self.request, jpeg = None, self._jpeg
        try:
            return from_jpeg(jpeg)
        except ValueError:
            self.lose()
            raise CameraError(LOST) from None


def _check_size(jpeg: bytes, side: int) -> None:
    """Only the header is read, because a small file can unpack into a huge picture."""
    try:
        size = Image.open(BytesIO(jpeg), formats=["JPEG"]).size
    except (OSError, Image.DecompressionBombError):
        size = (0, 0)
    if min(size) < MIN_SIDE_PIXELS or max(size) > side:
        raise InputError(f"Send a JPEG whose sides are from {MIN_SIDE_PIXELS} to {side} pixels.")
