"""USB cameras and video files, through OpenCV."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import cv2

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.pictures import (
    FRAME_SIDE_PIXELS,
    GLIMPSE_SIDE_PIXELS,
    NOT_A_VIDEO,
    VIDEO_CONTAINERS,
    check_video_size,
    from_jpeg,
    shrunk,
)

NO_PICTURE = "The USB camera gives no picture. Check its cable."
USB_SIZE = (1280, 720)
MJPEG = cv2.VideoWriter.fourcc(*"MJPG")
DAMAGED_FRAMES = 5
"""A few are usual as a camera starts."""
STILLS = "image2,jpeg_pipe,png_pipe"
USB_CAMERAS = Path("/dev/v4l/by-id")
"""On a Pi the first video devices are its own, and a camera that is plugged in again can get another number."""


class UsbCamera:
    """It blocks when the camera hangs: see `guarded`."""

    def __init__(self, number: int | None = None) -> None:
        if number is None:
            devices = sorted(USB_CAMERAS.glob("usb-*-video-index0"))
            number = int(devices[0].resolve().name.removeprefix("video")) if devices else 0
        self._capture = cv2.VideoCapture(number)
        if not self._capture.isOpened():
            raise CameraError("No USB camera answers. Plug one in, or use --camera simulated.")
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

    def glimpse(self) -> Picture:
        return self._next_frame(GLIMPSE_SIDE_PIXELS)

    def _next_frame(self, side: int) -> Picture:
        for _ in range(DAMAGED_FRAMES):
            delivered, frame = self._capture.read()
            if not delivered:
                break
            with suppress(ValueError):
                return shrunk(from_jpeg(frame.tobytes(), self._width / side) if len(frame) == 1 else frame, side)
        raise CameraError(NO_PICTURE)


class VideoFile:
    """Plays at its own speed from the first capture on, as if it were live, and then stays on its last frame."""

    def __init__(self, file: Path, clock: Callable[[], float] = time.monotonic) -> None:
        if not file.is_file():
            raise CameraError(f"There is no camera or file {str(file)!r}. Give pi, usb, simulated or a video's path.")
        _check_container(file)
        # FFmpeg would print pages of its own about a file that fails.
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        self._capture = cv2.VideoCapture(str(file.resolve()), cv2.CAP_FFMPEG)
        check_video_size(file, *map(self._capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)))
        delivered, picture = self._capture.read()
        if not delivered:
            raise CameraError(NOT_A_VIDEO.format(file=file))
        self._picture, self._clock = shrunk(picture, FRAME_SIDE_PIXELS), clock
        self._started: float | None = None
        self._has_ended = False

    def capture(self) -> Picture:
        if self._started is None:
            self._started = self._clock()
        due, latest = (self._clock() - self._started) * 1000, None
        while not self._has_ended and self._capture.get(cv2.CAP_PROP_POS_MSEC) < due:
            delivered, picture = self._capture.read(latest)
            latest, self._has_ended = picture if delivered else latest, not delivered
        if latest is not None:
            self._picture = shrunk(latest, FRAME_SIDE_PIXELS)
        return self._picture

    def glimpse(self) -> Picture:
        return shrunk(self.capture(), GLIMPSE_SIDE_PIXELS)

    def close(self) -> None:
        self._capture.release()


def _check_container(file: Path) -> None:
    """OpenCV 4.11 passes no options on to FFmpeg, so it cannot be told which containers to accept."""
    import av  # It costs 16 MB, which a USB camera is spared.

    allowed = {"format_whitelist": f"{VIDEO_CONTAINERS},{STILLS}"}
    try:
        av.open(str(file.resolve()), options=allowed, metadata_errors="ignore").close()
    except av.FFmpegError:
        raise CameraError(NOT_A_VIDEO.format(file=file)) from None
