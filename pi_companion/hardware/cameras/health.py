"""Tells the players when a camera stops giving pictures, and when it gives them again."""

from collections.abc import Callable

from pi_companion.hardware.cameras.browser import BrowserCamera
from pi_companion.hardware.cameras.guarded import GuardedCamera
from pi_companion.language import N_
from pi_companion.messages.notices import CameraTrouble, DeviceNews, Notice
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status

CAMERA_BACK = N_("The camera works again.")


class CameraHealth:
    """An output that tells the players when the camera goes and comes, and frees its focus while it may be aimed."""

    def __init__(self, camera: GuardedCamera | BrowserCamera, post: Callable[[Notice], None]) -> None:
        self._camera = camera
        camera.on_change = lambda trouble: post(CameraTrouble(trouble) if trouble else DeviceNews(CAMERA_BACK, True))

    def show(self, messages: list[Message], status: Status) -> None:
        if isinstance(self._camera, GuardedCamera):
            self._camera.hold = not status.boards_wanted
