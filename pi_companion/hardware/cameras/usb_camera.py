"""USB cameras, through OpenCV."""

import fcntl
import struct
from contextlib import suppress
from pathlib import Path

import cv2

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.pictures import FRAME_SIDE_PIXELS, PREVIEW_SIDE_PIXELS, from_jpeg, shrunk

NO_PICTURE = "The USB camera gives no picture. Check its cable."
USB_SIZE = (1280, 720)
MJPEG = cv2.VideoWriter.fourcc(*"MJPG")
DAMAGED_FRAMES = 5
"""A few are usual as a camera starts."""
VIDIOC_S_CTRL = 0xC008561C
V4L2_CID_POWER_LINE_FREQUENCY = 0x00980918
POWER_LINE = {50: 1, 60: 2}
"""Video4Linux has these values for the mains frequencies."""
USB_CAMERAS = Path("/dev/v4l/by-id")
"""On a Pi the first video devices are its own, and a camera that is plugged in again can get another number."""


class UsbCamera:
    """A USB webcam. Its calls block when the camera hangs, so `guarded` runs it in a process of its own."""

    has_noise = True

    def __init__(self, mains_hz: int, number: int | None = None) -> None:
        if number is None:
            devices = sorted(USB_CAMERAS.glob("usb-*-video-index0"))
            number = int(devices[0].resolve().name.removeprefix("video")) if devices else 0
        self._capture = cv2.VideoCapture(number)
        if not self._capture.isOpened():
            raise CameraError("No USB camera answers. Plug one in, or use --camera phone.")
        _set_mains_frequency(number, mains_hz)
        # Uncompressed, USB 2 carries only a few frames of this size a second.
        self._capture.set(cv2.CAP_PROP_FOURCC, MJPEG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, USB_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, USB_SIZE[1])
        self._width = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH)
        if self._capture.get(cv2.CAP_PROP_FOURCC) == MJPEG:
            # On Linux a frame then comes as one row of JPEG, which can be decoded at the size that is wanted.
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)

    def pass_frame(self, *, hold: bool) -> None:
        if not self._capture.grab():
            raise CameraError(NO_PICTURE)

    def capture(self) -> Picture:
        # Frames are passed all the time, so the next is the one that is being exposed.
        return self._next_frame(FRAME_SIDE_PIXELS)

    def preview(self) -> Picture:
        return self._next_frame(PREVIEW_SIDE_PIXELS)

    def _next_frame(self, side: int) -> Picture:
        for _ in range(DAMAGED_FRAMES):
            delivered, frame = self._capture.read()
            if not delivered:
                break
            with suppress(ValueError):
                return shrunk(from_jpeg(frame.tobytes(), self._width / side) if len(frame) == 1 else frame, side)
        raise CameraError(NO_PICTURE)


def _set_mains_frequency(number: int, mains_hz: int) -> None:
    """OpenCV has no name for this control. A camera that lacks it serves all the same."""
    with suppress(OSError), Path(f"/dev/video{number}").open("r+b", buffering=0) as device:
        fcntl.ioctl(device, VIDIOC_S_CTRL, struct.pack("Ii", V4L2_CID_POWER_LINE_FREQUENCY, POWER_LINE[mains_hz]))
