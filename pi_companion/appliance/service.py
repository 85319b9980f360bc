"""The referee's dealings with systemd: readiness, the watchdog, and shutting the Pi down."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable

from pi_companion.language import N_
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.messages.notices import DeviceNews
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status

BEAT_SECONDS = 1.0
STUCK_SECONDS = 90.0
"""No job of the vision worker takes this long, not even one that waits for the camera to open."""
SHUTDOWN_DELAY_SECONDS = 4.0
"""This leaves time to announce the shutdown, which ends speech."""
CANNOT_SHUT_DOWN = N_("The Pi could not be shut down. The match is saved.")


class Service:
    """An output that feeds systemd's watchdog, and adds shutting down to the menu."""

    def __init__(self, post: Callable[[events.Offer | DeviceNews], None], vision_waited: Callable[[], float]) -> None:
        """`vision_waited` gives the seconds for which the vision worker has owed an answer."""
        self._post = post
        self._vision_waited = vision_waited
        self._next_beat = 0.0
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
            threading.Timer(SHUTDOWN_DELAY_SECONDS, self._power_off).start()

    def _power_off(self) -> None:
        if subprocess.run(["systemctl", "poweroff", "--no-ask-password"], check=False).returncode:
            self._post(DeviceNews(CANNOT_SHUT_DOWN, working=False))
