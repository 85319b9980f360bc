"""A real camera, in a process of its own. Camera drivers can hang in any call, and only a process can be killed."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError, Sensor
from pi_companion.language import N_

LOST = N_("The camera does not answer. Check its cable, or tap main and then hold it to go on by hand.")
PATIENCE_SECONDS = 3.0
OPENING_SECONDS = 40.0
"""Most of it is for a Zero 2 W to import picamera2."""
CHECK_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 8.0
SENSOR_PROCESS = "pi_companion.hardware.cameras.sensor_process"


class GuardedCamera:
    """Any thread may use it. While the camera is lost, calls fail at once, and it is reopened in the background."""

    def __init__(self, open_sensor: Callable[[], Sensor]) -> None:
        """The camera opens in the background, and calls wait for that."""
        self.hold = True
        """Whether focus and white balance are to be locked once they have settled."""
        self.fault: str | None = None
        """Why there are no pictures."""
        self.on_change: Callable[[str | None], None] = lambda trouble: None
        self._open_sensor, self._trouble = open_sensor, LOST
        self._lock, self._tried, self._closed = threading.Lock(), threading.Event(), threading.Event()
        self._child: subprocess.Popen[bytes] | None = None
        self._pipe: Connection | None = None
        threading.Thread(target=self._mind, args=(self._launch(),), name="camera", daemon=True).start()

    def require(self) -> None:
        """Waits for it to open, and gives it up if it does not."""
        self._tried.wait()
        if fault := self.fault:
            self.close()
            raise CameraError(fault)

    def capture(self) -> Picture:
        return self._ask("capture")

    def glimpse(self) -> Picture:
        return self._ask("glimpse")

    def close(self) -> None:
        self._closed.set()
        self._kill()

    def _ask(self, method: str) -> Picture:
        self._tried.wait()
        with self._lock:
            if self._pipe:
                answer: Picture | str = LOST
                with suppress(EOFError, OSError):
                    self._pipe.send((method, self.hold))
                    if self._pipe.poll(PATIENCE_SECONDS):
                        answer = _receive(self._pipe)
                if not isinstance(answer, str):
                    return answer
                self._pipe.close()
                self._kill()
                self._pipe, self.fault, self._trouble = None, answer, answer
                self.on_change(answer)
        raise CameraError(self._trouble)

    def _mind(self, pipe: Connection) -> None:
        self._await(pipe)
        self._tried.set()
        pause = CHECK_SECONDS
        while not self._closed.wait(pause):
            try:
                self.glimpse()
            except CameraError:
                self._await(self._launch())
                self._trouble = LOST
                if not self.fault:
                    self.on_change(None)
            pause = min(2 * pause, LONGEST_RETRY_SECONDS) if self.fault else CHECK_SECONDS

    def _launch(self) -> Connection:
        # A forked child would keep the GPIO lines busy, and multiprocessing's spawn adds a third process.
        pipe, far_end = Pipe()
        with self._lock, far_end:
            if not self._closed.is_set():
                pipe.send(self._open_sensor)
                self._child = subprocess.Popen(
                    [sys.executable, "-P", "-m", SENSOR_PROCESS, str(far_end.fileno())],
                    stdin=subprocess.DEVNULL,
                    pass_fds=[far_end.fileno()],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    start_new_session=True,
                )
        return pipe

    def _await(self, pipe: Connection) -> None:
        fault: str | None = "The camera does not start. Check its cable, and that no other program uses it."
        with suppress(EOFError, OSError):
            if pipe.poll(OPENING_SECONDS):
                fault = pipe.recv()
        if fault or self._closed.is_set():
            pipe.close()
            self._kill()
        else:
            self._pipe = pipe
        self.fault = fault

    def _kill(self) -> None:
        if child := self._child:
            child.kill()
            # A process that is stuck in the driver outlives even this.
            with suppress(subprocess.TimeoutExpired):
                child.wait(CHECK_SECONDS)


def _receive(pipe: Connection) -> Picture | str:
    shape = pipe.recv()
    if isinstance(shape, str):
        return shape
    picture = np.empty(shape, np.uint8)
    with open(pipe.fileno(), "rb", closefd=False) as stream:
        return picture if stream.readinto(picture.data) == picture.size else LOST
