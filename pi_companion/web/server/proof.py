"""Pairs a phone that proves it is at the table, by showing its screen to the table's camera."""

import hashlib
import threading
import time
from collections.abc import Callable
from math import inf

import cv2

from pi_companion.arrays import Picture

CODE_DIGITS = 24
"""So many fit the smallest QR code, whose large squares can be read from the camera's height."""
FRESH_SECONDS = 1.5


def code_for(secret: str) -> str:
    """The digits that the phone shows. Whoever else sees them cannot work out the secret, and so cannot use them."""
    return str(int(hashlib.sha256(secret.encode()).hexdigest(), 16) % 10**CODE_DIGITS).zfill(CODE_DIGITS)


class CodeWatcher:
    """Reads the QR codes under the camera. However many phones ask, it reads only one picture in a while."""

    def __init__(self, capture: Callable[[], Picture], clock: Callable[[], float] = time.monotonic) -> None:
        self._capture, self._clock = capture, clock
        self._lock = threading.Lock()
        self._codes: set[str] = set()
        self._read_at = -inf

    def sees(self, code: str) -> bool:
        """Whether this code lies under the camera. It raises CameraError if there is no picture."""
        if self._lock.acquire(blocking=False):
            try:
                if self._clock() >= self._read_at + FRESH_SECONDS:
                    self._codes = set()
                    self._codes = _codes_in(self._capture())
                    self._read_at = self._clock()
            finally:
                self._lock.release()
        return code in self._codes


def _codes_in(picture: Picture) -> set[str]:
    try:
        return set(cv2.QRCodeDetectorAruco().detectAndDecodeMulti(picture)[1]) - {""}
    except cv2.error:
        return set()
