"""The referee's dealings with systemd: readiness, the watchdog, a port that is taken, and shutting the Pi down."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable

from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.language import N_
from pi_companion.messages import Message
from pi_companion.notices import DeviceNews
from pi_companion.referee import announcements as say
from pi_companion.referee import events
from pi_companion.referee.referee import Status
from pi_companion.settings import Page
from pi_companion.web.addresses import Addresses, listen

BEAT_SECONDS = 1.0
STUCK_SECONDS = 90.0
"""No job of the vision worker takes this long, not even one that waits for the camera to open."""
FAREWELL_SECONDS = 4.0
"""Time to say it, before the shutdown ends speech."""
CANNOT_SHUT_DOWN = N_("The Pi could not be shut down. The match is saved.")
PAGE_MOVED = N_("The page is not at its usual address.")


def listen_anywhere(settings: Page) -> tuple[socket.socket, DeviceNews | None]:
    """A device with no keyboard cannot be given another port, so it takes one, and tells the players which and why."""
    try:
        return listen(settings), None
    except InputError as error:
        try:
            listener = listen(replace(settings, port=None))
        except InputError:
            listener = listen(Page())
        bound, port = listener.getsockname()[:2]
        address = Addresses(bound, port, settings.names).urls[0]
        return listener, DeviceNews(PAGE_MOVED, working=False, detail=f"{address} {error}")


class Service:
    """An outlet. It adds shutting down to the menu."""

    def __init__(self, post: Callable[[events.Offer | DeviceNews], None], vision_waited: Callable[[], float]) -> None:
        """`vision_waited` gives the seconds for which the vision worker has owed an answer."""
        self._post, self._vision_waited, self._next_beat = post, vision_waited, 0.0
        post(events.Offer((say.MenuItem.SHUT_DOWN,)))

    def beat(self) -> None:
        """Call this from the event loop alone, so that systemd restarts a referee whose loop has stopped.

        A thread cannot be killed, so a stuck vision worker is cured in the same way: by leaving the watchdog unfed.
        """
        address = os.environ.get("NOTIFY_SOCKET")
        if address and time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + BEAT_SECONDS
            is_stuck = self._vision_waited() > STUCK_SECONDS
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
                systemd.sendto(b"STATUS=The vision worker is stuck." if is_stuck else b"READY=1\nWATCHDOG=1", address)

    def show(self, messages: list[Message], status: Status) -> None:
        if say.Chosen(say.MenuItem.SHUT_DOWN) in messages:
            threading.Timer(FAREWELL_SECONDS, self._power_off).start()

    def _power_off(self) -> None:
        if subprocess.run(["systemctl", "poweroff", "--no-ask-password"], check=False).returncode:
            self._post(DeviceNews(CANNOT_SHUT_DOWN, working=False))
