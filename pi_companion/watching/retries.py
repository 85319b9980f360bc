"""Spares the processor while the referee waits for a set-up or a clear view, and nobody touches the table."""

from collections.abc import Callable
from contextlib import suppress

from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.lookout import Sighting
from pi_companion.watching.stillness import Glimpse

QUICK_TRIES = 2
"""On an unchanged table. The first may have failed on noise, or on a hand that was only just leaving."""
RETRY_SECONDS = 120.0


class Retries:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._seen: Glimpse | None = None
        self._task: object = None
        self._tries, self._tried_at = 0, 0.0

    def run(self, look: Callable[[], Sighting], task: object, seconds: float) -> Sighting | None:
        """None, with no look, if this task has already been tried on the table as it is."""
        glimpse = None
        if task == self._task:
            with suppress(CameraError):
                glimpse = Glimpse(self._camera.glimpse())
        if glimpse is None or self._seen is None or glimpse.differs(self._seen):
            self._tries = 0
        elif self._tries >= QUICK_TRIES and seconds < self._tried_at + RETRY_SECONDS:
            return None
        sighting = look()
        self._task, self._seen = task, None if sighting.blind else glimpse
        self._tries, self._tried_at = self._tries + 1, seconds
        return sighting
