"""Sources of pictures, behind the one small interface `Camera`. `open_camera` opens one by its name."""

import re
from functools import partial
from os.path import expanduser
from pathlib import Path

from pi_companion.hardware.cameras.absent import NoCamera
from pi_companion.hardware.cameras.guarded import GuardedCamera
from pi_companion.hardware.cameras.interface import Camera, CameraError, Sensor
from pi_companion.hardware.cameras.pi_camera import PiCamera
from pi_companion.hardware.cameras.usb_camera import UsbCamera

__all__ = ["Camera", "CameraError", "GuardedCamera", "is_absent", "is_device", "open_camera"]


def open_camera(source: str | None, mains_hz: int = 50, *, required: bool = True) -> Camera:
    """Opens `pi`, `usb`, `usb:N`, `none` or a video file. The default is the Pi's camera, or else USB.

    A device that is not `required` opens in the background, and may even be plugged in later.
    """
    if is_absent(source):
        return NoCamera()
    if source is not None and not is_device(source):
        # FFmpeg takes memory that is not needed with a real camera.
        from pi_companion.hardware.cameras.video_file import VideoFile

        return VideoFile(Path(expanduser(source)))  # noqa: PTH111 - pathlib raises on a name such as ~game.mp4.
    camera = GuardedCamera(partial(_open_sensor, source and source.lower(), mains_hz))
    if required:
        camera.require()
    return camera


def is_absent(source: str | None) -> bool:
    return source is not None and source.lower() == "none"


def is_device(source: str) -> bool:
    return bool(re.fullmatch(r"pi|usb(:\d{0,2})?", source.lower()))


def _open_sensor(source: str | None, mains_hz: int) -> Sensor:
    if source == "pi":
        return PiCamera(mains_hz)
    if source:
        number = source.partition(":")[2]
        return UsbCamera(mains_hz, int(number) if number else None)
    try:
        return PiCamera(mains_hz)
    except CameraError as pi_error:
        try:
            return UsbCamera(mains_hz)
        except CameraError as usb_error:
            raise CameraError(f"No camera answers. {pi_error} {usb_error}") from None
