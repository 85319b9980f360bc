"""Joins the optional parts to the table: the display, and the health of a real camera."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing

from pi_companion.hardware.cameras import Camera, GuardedCamera
from pi_companion.hardware.cameras.guarded import LOST
from pi_companion.hardware.display import Display, find_screen
from pi_companion.language import N_
from pi_companion.messages import Message, Outlet
from pi_companion.notices import CameraTrouble, DeviceNews, Notice
from pi_companion.referee.referee import Status

CAMERA_BACK = N_("The camera works again.")


def outlets(camera: Camera, post: Callable[[Notice], None], stack: ExitStack, *, has_pins: bool) -> Iterator[Outlet]:
    if isinstance(camera, GuardedCamera):
        yield CameraMinder(camera, post)
    # On a computer with no pins, the I2C bus belongs to its own chips.
    if has_pins and (screen := find_screen()):
        yield stack.enter_context(closing(Display(screen)))


class CameraMinder:
    """An outlet. It tells the players when the camera goes and comes, and frees its focus while it may be aimed."""

    def __init__(self, camera: GuardedCamera, post: Callable[[Notice], None]) -> None:
        self._camera = camera
        camera.on_change = lambda working: post(DeviceNews(CAMERA_BACK, True) if working else CameraTrouble(LOST))

    def show(self, messages: list[Message], status: Status) -> None:
        self._camera.hold = not status.boards_wanted
