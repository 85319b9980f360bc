"""Spares the processor while the referee waits for a set-up or a clear view, and nobody touches the table."""

from collections.abc import Callable
from contextlib import suppress

from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.session.observer import VisionResult
from pi_companion.vision.motion import Preview

QUICK_TRIES = 2
"""On an unchanged table. The first may have failed on noise, or on a hand that was only just leaving."""
RETRY_SECONDS = 120.0


class Retries:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._seen: Preview | None = None
        self._task: object = None
        self._tries, self._tried_at = 0, 0.0

    def run(self, look: Callable[[], VisionResult], task: object, seconds: float) -> VisionResult | None:
        """None, with no look, if this task has already been tried on the table as it is."""
        preview = None
        if task == self._task:
            with suppress(CameraError):
                preview = Preview(self._camera.preview())
        if preview is None or self._seen is None or preview.differs(self._seen):
            self._tries = 0
        elif self._tries >= QUICK_TRIES and seconds < self._tried_at + RETRY_SECONDS:
            return None
        sighting = look()
        self._task, self._seen = task, None if sighting.blind else preview
        self._tries, self._tried_at = self._tries + 1, seconds
        return sighting
