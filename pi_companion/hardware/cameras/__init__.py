"""Sources of pictures, behind the one small interface `Camera`. `open_camera` opens one by its name."""

import re
from functools import partial
from os.path import expanduser, isfile
from pathlib import Path

from pi_companion.hardware.cameras.absent import NoCamera
from pi_companion.hardware.cameras.browser import BrowserCamera
from pi_companion.hardware.cameras.guarded import GuardedCamera
from pi_companion.hardware.cameras.interface import Camera, CameraError, Sensor
from pi_companion.hardware.cameras.pi_camera import PiCamera
from pi_companion.hardware.cameras.usb_camera import UsbCamera
from pi_companion.language import N_

__all__ = [
    "Camera",
    "CameraError",
    "GuardedCamera",
    "is_absent",
    "is_browser",
    "is_device",
    "is_phone",
    "is_stream",
    "open_camera",
]

BAD_ADDRESS = N_("A camera's address begins with http://, https://, rtsp:// or rtsps://.")


def open_camera(source: str | None, mains_hz: int = 50, *, required: bool = True) -> Camera:
    """Opens `pi`, `usb`, `usb:N`, `phone`, `browser`, `none`, a stream's address or a video file.

    The default is the Pi's camera, or else USB. A device or a stream that is not `required` opens in the background,
    and may even be plugged in later.
    """
    if is_absent(source):
        return NoCamera()
    if is_browser(source):
        return BrowserCamera()
    if source is None or is_device(source):
        camera = GuardedCamera(partial(_open_sensor, source and source.lower(), mains_hz))
    elif is_stream(source):
        camera = GuardedCamera(partial(_open_stream, source), tells_cause=True)
    else:
        return _open_file(source)
    if required:
        camera.require()
    return camera


def is_absent(source: str | None) -> bool:
    return source is not None and source.lower() == "none"


def is_phone(source: str | None) -> bool:
    return source is not None and source.lower() == "phone"


def is_browser(source: str | None) -> bool:
    """Whether the pictures come from a page: a phone's, or one on this computer."""
    return source is not None and source.lower() in ("phone", "browser")


def is_device(source: str) -> bool:
    return bool(re.fullmatch(r"pi|usb(:\d{0,2})?", source.lower()))


def is_stream(source: str) -> bool:
    return bool(re.match(r"\s*(https?|rtsps?)://\S", source.lower()))


def _open_file(source: str) -> Camera:
    # FFmpeg takes memory that is not needed with a real camera.
    from pi_companion.hardware.cameras.video_file import VideoFile

    file = Path(expanduser(source))  # noqa: PTH111 - pathlib raises on a name such as ~game.mp4.
    # A mistyped address may hold a password, so it must not be quoted as a file that is missing.
    if re.search("[:@?=]", source) and not isfile(file):  # noqa: PTH113 - pathlib raises on a very long name.
        raise CameraError(f"There is no such camera or file. {BAD_ADDRESS}")
    return VideoFile(file)


def _open_stream(address: str) -> Sensor:
    from pi_companion.hardware.cameras.stream import StreamCamera

    return StreamCamera(address)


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
            raise CameraError(f"No camera answers. {pi_error} {usb_error} Or use a phone: --camera phone") from None
