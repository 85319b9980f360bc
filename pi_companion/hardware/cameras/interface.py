"""What every camera offers."""

from typing import Protocol

from pi_companion.arrays import Picture
from pi_companion.errors import InputError


class CameraError(InputError):
    """The camera gave no picture."""


class Camera(Protocol):
    def capture(self) -> Picture:
        """The table as it is now, never a frame that was waiting in a queue. Its size is at most a frame's."""

    def glimpse(self) -> Picture:
        """The same view at a glimpse's size, and cheap enough to take several times a second."""

    def close(self) -> None: ...
