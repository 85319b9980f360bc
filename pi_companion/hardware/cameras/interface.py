"""What every camera offers."""

from typing import Protocol, runtime_checkable

from pi_companion.arrays import Picture
from pi_companion.errors import InputError
from pi_companion.language import N_

FROZEN = N_("The camera's picture is frozen, so the camera is being restarted.")
BROKEN_PICAMERA2 = N_("The camera's software, picamera2, is broken. Run the installer again.")


class CameraError(InputError):
    """The camera gave no picture."""


class Camera(Protocol):
    """A source of pictures of the table."""

    def capture(self) -> Picture:
        """The table as it is now, never a frame that was waiting in a queue. Its size is at most a frame's."""

    def preview(self) -> Picture:
        """The same view at a preview's size, and cheap enough to take several times a second."""

    def close(self) -> None: ...


@runtime_checkable
class FiniteCamera(Camera, Protocol):
    """A camera whose pictures come to an end, as those of a video file do."""

    has_ended: bool


class Sensor(Protocol):
    """A real camera, as the child process that holds it sees it. Ending the process releases it."""

    has_noise: bool
    """Whether its frames always differ a little, so that two equal ones show that it has frozen."""

    def pass_frame(self, *, hold: bool) -> None:
        """Wait for a frame that nobody wants, so that none queues up."""

    def capture(self) -> Picture: ...

    def preview(self) -> Picture: ...
