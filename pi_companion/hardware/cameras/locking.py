"""Locks focus and white balance once they are steady, since a hand over the board would upset both.

Exposure is never locked: it must follow the room.
"""

from collections import deque
from typing import Any

import numpy as np

STEADY_FRAMES = 10
STEADY_SHARE = 0.02
MIN_LUX = 10
"""In the dark, the gains are steady and wrong."""
AF_MANUAL, AF_CONTINUOUS = 0, 2
AF_FOCUSED = 2


class Locking:
    """Decides, from the metadata of a Pi camera's latest frames, when to lock or free its focus and white balance."""

    def __init__(self) -> None:
        self._frames: deque[dict[str, Any]] = deque(maxlen=STEADY_FRAMES)
        self._asked: dict[str, dict[str, Any]] = {}

    @property
    def is_exposed(self) -> bool:
        """Whether the exposure has had time to find the room's light."""
        return len(self._frames) == STEADY_FRAMES

    def controls(self, frame: dict[str, Any], *, hold: bool) -> dict[str, Any]:
        """What to change, given a frame's metadata. Without `hold` both run free, as a camera being aimed needs."""
        self._frames.append(frame)
        changes: dict[str, Any] = {}
        for value, free, locked, is_good in (
            ("ColourGains", {"AwbEnable": True}, {"AwbEnable": False}, frame.get("Lux", 0) >= MIN_LUX),
            ("LensPosition", {"AfMode": AF_CONTINUOUS}, {"AfMode": AF_MANUAL}, frame.get("AfState") == AF_FOCUSED),
        ):
            asked = self._asked.get(value, {})
            if hold and value in asked:
                continue
            wanted = locked | {value: frame[value]} if hold and is_good and self._is_steady(value) else free
            if wanted != asked:
                self._asked[value] = wanted
                changes |= wanted
        return changes

    def _is_steady(self, value: str) -> bool:
        values = [frame[value] for frame in self._frames if value in frame]
        return len(values) == STEADY_FRAMES and np.allclose(values, values[-1], rtol=STEADY_SHARE)
