"""The referee's dealings with systemd: readiness, the watchdog, and shutting the Pi down."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable

from pi_companion.language import N_
from pi_companion.messages import Message
from pi_companion.notices import DeviceNews
from pi_companion.referee import announcements as say
from pi_companion.referee import events
from pi_companion.referee.referee import Status

BEAT_SECONDS = 1.0
FAREWELL_SECONDS = 4.0
"""Time to say it, before the shutdown ends speech."""
CANNOT_SHUT_DOWN = N_("The Pi could not be shut down. The match is saved.")


class Service:
    """An outlet. It adds shutting down to the menu."""

    def __init__(self, post: Callable[[events.Offer | DeviceNews], None]) -> None:
        self._post, self._next_beat = post, 0.0
        post(events.Offer((say.MenuItem.SHUT_DOWN,)))

    def beat(self) -> None:
        """Call this from the event loop alone, so that systemd restarts a referee whose loop has stopped."""
        address = os.environ.get("NOTIFY_SOCKET")
        if address and time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + BEAT_SECONDS
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
                systemd.sendto(b"READY=1\nWATCHDOG=1", address)

    def show(self, messages: list[Message], status: Status) -> None:
        if say.Chosen(say.MenuItem.SHUT_DOWN) in messages:
            threading.Timer(FAREWELL_SECONDS, self._power_off).start()

    def _power_off(self) -> None:
        if subprocess.run(["systemctl", "poweroff", "--no-ask-password"], check=False).returncode:
            self._post(DeviceNews(CANNOT_SHUT_DOWN, working=False))
