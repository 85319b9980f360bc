"""The one GNU Backgammon process. It starts when first asked, and again if it dies or hangs."""

import json
import logging
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

ANSWER_SECONDS = 15.0
TRIES = 2
DEBIAN_GAMES = "/usr/games"
"""Where Debian installs GNU Backgammon. The folder is not on the path of root or of services."""

log = logging.getLogger(__name__)


class GnubgError(Exception):
    """GNU Backgammon did not answer, even after a restart."""


def find_gnubg() -> str | None:
    """`PI_COMPANION_GNUBG` names the program. Set empty, it switches GNU Backgammon off."""
    name = os.environ.get("PI_COMPANION_GNUBG", "gnubg")
    found = shutil.which(name) or shutil.which(name, path=DEBIAN_GAMES)
    if not found and name not in ("", "gnubg"):
        log.warning("PI_COMPANION_GNUBG is %r, but no such program can be run. The built-in engine stands in.", name)
    return found


class GnubgChild:
    """A GNU Backgammon process that answers one request at a time, from any thread."""

    def __init__(self, program: str, answer_seconds: float = ANSWER_SECONDS) -> None:
        self._program, self._answer_seconds = program, answer_seconds
        self._lock, self._parts = threading.Lock(), ExitStack()
        self.closed = False
        self.starts = 0
        self.process: subprocess.Popen[bytes] | None = None

    def ask(self, request: dict[str, Any]) -> Any:
        with self._lock:
            for _ in range(TRIES):
                if self.closed:
                    break
                with suppress(OSError, ValueError):
                    if self.process is None:
                        self._start()
                    self._socket.sendall(json.dumps(request).encode() + b"\n")
                    if (reply := json.loads(self._replies.readline())) is not None:
                        return reply
                self._stop()
        raise GnubgError(f"{self._program} does not answer. Install it again, with: sudo apt install gnubg")

    def close(self) -> None:
        self.closed = True
        if process := self.process:
            process.kill()
        with self._lock:
            self._stop()

    def _start(self) -> None:
        self.starts += 1
        self._socket, theirs = socket.socketpair()
        self._parts.enter_context(self._socket).settimeout(self._answer_seconds)
        self._replies = self._parts.enter_context(self._socket.makefile("rb"))
        preferences = self._parts.enter_context(tempfile.TemporaryDirectory(prefix="pi-companion-"))
        worker = Path(__file__).with_name("gnubg_worker.py")
        with theirs:
            self.process = subprocess.Popen(
                [self._program, "-t", "-q", "-r", "-l", "C", "-s", preferences, "-p", str(worker)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Its Python is the system's, and must not find ours.
                env={"PATH": os.defpath, "HOME": preferences},
                start_new_session=True,
            )

    def _stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None
        self._parts.close()
