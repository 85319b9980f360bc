"""Stands where the camera would, at a table that has none."""

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.language import N_

NO_CAMERA = N_("This table has no camera. Hold a main button when the board is set up, and say which play was made.")


class NoCamera:
    """The camera of `run --camera none`. It never gives a picture."""

    def capture(self) -> Picture:
        raise CameraError(NO_CAMERA)

    def preview(self) -> Picture:
        raise CameraError(NO_CAMERA)

    def close(self) -> None:
        """It holds nothing."""
