"""A real camera, in a process of its own. Camera drivers can hang in any call, and only a process can be killed."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Pipe

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import BROKEN_PICAMERA2, CameraError, Sensor
from pi_companion.language import N_

LOST = N_("The camera does not answer. Check its cable. With buttons, tap main and then hold it to go on by hand.")
PATIENCE_SECONDS = 3.0
OPENING_SECONDS = 40.0
"""Most of it is for a Zero 2 W to import picamera2."""
CHECK_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 8.0
SENSOR_PROCESS = "pi_companion.hardware.cameras.sensor_process"


class SensorChild:
    """The process that holds the camera, and the pipe to it."""

    def __init__(self) -> None:
        # A forked child would keep the GPIO lines busy, and multiprocessing's spawn adds a third process.
        self._pipe, far_end = Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", SENSOR_PROCESS, str(far_end.fileno()), str(os.getpid())],
                stdin=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,
            )

    def open(self, open_sensor: Callable[[], Sensor]) -> str | None:
        """Why the camera did not open, or None."""
        with suppress(EOFError, OSError):
            self._pipe.send(open_sensor)
            if self._pipe.poll(OPENING_SECONDS):
                return self._pipe.recv()
        return "The camera does not start. Check its cable, and that no other program uses it."

    def ask(self, method: str, *, hold: bool) -> Picture | str:
        """The picture, or why there is none."""
        with suppress(EOFError, OSError):
            self._pipe.send((method, hold))
            if self._pipe.poll(PATIENCE_SECONDS):
                if isinstance(shape := self._pipe.recv(), str):
                    return shape
                picture = np.empty(shape, np.uint8)
                with open(self._pipe.fileno(), "rb", closefd=False) as stream:
                    if stream.readinto(picture.data) == picture.size:
                        return picture
        return LOST

    def close(self) -> None:
        self._process.kill()
        # A process that is stuck in the driver outlives even this.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(CHECK_SECONDS)


class GuardedCamera:
    """A real camera that cannot hang its callers, from any thread.

    While the camera is lost, calls fail at once, and it is reopened in the background.
    """

    def __init__(self, open_sensor: Callable[[], Sensor], *, tells_cause: bool = False) -> None:
        """The camera opens in the background, and calls wait for that.

        With `tells_cause`, the sensor's errors are entries of the catalogues, and the players hear them as they are.
        """
        self.hold = True
        """Whether focus and white balance are to be locked once they are steady."""
        self.fault: str | None = None
        """Why there are no pictures."""
        self.on_change: Callable[[str | None], None] = lambda trouble: None
        self._open_sensor = open_sensor
        self._tells_cause = tells_cause
        self._trouble = LOST
        self._child = SensorChild()
        self._lock = threading.Lock()
        self._tried = threading.Event()
        self._closed = threading.Event()
        self._answered = False
        """Whether a picture came since the last check, which then needs none of its own."""
        threading.Thread(target=self._keep_open, name="camera", daemon=True).start()

    def require(self) -> None:
        """Waits for it to open, and gives it up if it does not."""
        self._tried.wait()
        if fault := self.fault:
            self.close()
            raise CameraError(fault)

    def capture(self) -> Picture:
        return self._ask("capture")

    def preview(self) -> Picture:
        return self._ask("preview")

    def close(self) -> None:
        self._closed.set()
        self._child.close()

    def _ask(self, method: str) -> Picture:
        self._tried.wait()
        with self._lock:
            if not self.fault:
                if not isinstance(answer := self._child.ask(method, hold=self.hold), str):
                    self._answered = True
                    return answer
                self._child.close()
                self.fault = self._trouble = answer
                self.on_change(answer)
        raise CameraError(self._trouble)

    def _keep_open(self) -> None:
        self._open()
        self._tried.set()
        pause = CHECK_SECONDS
        while not self._closed.wait(pause):
            try:
                if self.fault or not self._answered:
                    self.preview()
            except CameraError:
                # With no memory or descriptor to spare, a process cannot start until later.
                with suppress(OSError):
                    self._reopen()
            self._answered = False
            pause = min(2 * pause, LONGEST_RETRY_SECONDS) if self.fault else CHECK_SECONDS

    def _reopen(self) -> None:
        self._child = SensorChild()
        self._open()
        if not self.fault:
            self.on_change(None)

    def _open(self) -> None:
        self.fault = LOST if self._closed.is_set() else self._child.open(self._open_sensor)
        self._trouble = BROKEN_PICAMERA2 if BROKEN_PICAMERA2 in (self.fault or "") else LOST
        if self.fault and self._tells_cause:
            self._trouble = self.fault
        if self.fault:
            self._child.close()
