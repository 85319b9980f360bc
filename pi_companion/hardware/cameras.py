"""Sources of pictures, behind one small interface."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import cv2

from pi_companion.arrays import Picture
from pi_companion.errors import InputError

GLIMPSE_WIDTH_PIXELS = 320
USB_SIZE = (1280, 720)
USB_QUEUED_FRAMES = 5
PI_WIDTH_PIXELS = 1280
PI_PATIENCE_SECONDS = 2.0


class CameraError(InputError):
    """The camera gave no picture."""


class Camera(Protocol):
    def capture(self) -> Picture:
        """The table as it is now, never a frame that was waiting in a queue."""

    def glimpse(self) -> Picture:
        """The same view, about 320 pixels wide, and cheap enough to take several times a second."""

    def close(self) -> None: ...


def shrunk(picture: Picture) -> Picture:
    """A glimpse, for a source that has no small stream of its own."""
    height, width = picture.shape[:2]
    size = (GLIMPSE_WIDTH_PIXELS, max(1, round(GLIMPSE_WIDTH_PIXELS * height / width)))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


class PiCamera:
    """A camera module on the Pi's ribbon cable."""

    def __init__(self) -> None:
        try:
            from picamera2 import Picamera2
        except ImportError:
            raise CameraError(
                "picamera2 is not installed. On a Pi, apt install python3-picamera2 and make the environment with "
                "--system-site-packages. Elsewhere use --camera usb or --camera simulated."
            ) from None
        try:
            self._camera = Picamera2()
            # Small sensor modes crop the view, so take the smallest that still sees all of it.
            modes = self._camera.sensor_modes
            mode = min(modes, key=lambda each: (-each["crop_limits"][2] * each["crop_limits"][3], each["size"]))
            width, height = mode["size"]
            # picamera2's RGB888 puts the bytes in OpenCV's order.
            main = {"format": "RGB888", "size": (PI_WIDTH_PIXELS, PI_WIDTH_PIXELS * height // width // 2 * 2)}
            sensor = {"output_size": mode["size"]}
            self._camera.configure(self._camera.create_video_configuration(main=main, sensor=sensor, queue=False))
            self._camera.start()
        except (RuntimeError, IndexError):
            raise CameraError(
                "No Pi camera answers. Check its ribbon cable, and that no other program uses it."
            ) from None

    def capture(self) -> Picture:
        try:
            return self._camera.capture_array("main", wait=PI_PATIENCE_SECONDS)
        except (TimeoutError, RuntimeError):
            self._camera.cancel_all_and_flush()
            raise CameraError("The Pi camera has stopped answering. Check its ribbon cable.") from None

    def glimpse(self) -> Picture:
        return shrunk(self.capture())

    def close(self) -> None:
        self._camera.close()


class UsbCamera:
    def __init__(self, index: int = 0) -> None:
        self._capture = _open_quietly(index)
        if not self._capture.isOpened():
            raise CameraError(f"No USB camera answers as number {index}. Plug one in, or use --camera simulated.")
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, USB_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, USB_SIZE[1])

    def capture(self) -> Picture:
        for _ in range(USB_QUEUED_FRAMES):
            self._capture.grab()
        delivered, picture = self._capture.read()
        if not delivered:
            raise CameraError("The USB camera has stopped answering. Check its cable.")
        return picture

    def glimpse(self) -> Picture:
        return shrunk(self.capture())

    def close(self) -> None:
        self._capture.release()


class VideoFile:
    """Plays at its own speed from the first capture on, as if it were live, and then stays on its last frame."""

    def __init__(self, file: Path, clock: Callable[[], float] = time.monotonic) -> None:
        if not file.is_file():
            raise CameraError(f"There is no camera or file {str(file)!r}. Give pi, usb, simulated or a video's path.")
        self._capture = _open_quietly(str(file.resolve()))
        delivered, self._picture = self._capture.read()
        if not delivered:
            raise CameraError(f"{file} is not a video that can be read. Give an MP4, AVI, MKV or MOV file.")
        self._clock = clock
        self._started: float | None = None

    def capture(self) -> Picture:
        if self._started is None:
            self._started = self._clock()
        due = (self._clock() - self._started) * 1000
        while self._capture.get(cv2.CAP_PROP_POS_MSEC) < due:
            delivered, picture = self._capture.read()
            if not delivered:
                break
            self._picture = picture
        return self._picture

    def glimpse(self) -> Picture:
        return shrunk(self.capture())

    def close(self) -> None:
        self._capture.release()


def open_camera(source: str | None) -> Camera:
    """`pi`, `usb`, `usb:N` or a video file. With None, the Pi's camera if there is one, or else USB."""
    if source is None:
        try:
            return PiCamera()
        except CameraError:
            return UsbCamera()
    kind, _, number = source.lower().partition(":")
    if kind == "usb" and (not number or (number.isdecimal() and len(number) < 3)):
        return UsbCamera(int(number or 0))
    return PiCamera() if source.lower() == "pi" else VideoFile(Path(source))


def _open_quietly(source: int | str) -> cv2.VideoCapture:
    """OpenCV and FFmpeg print pages of their own about a source that fails."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(0)
    return cv2.VideoCapture(source)
