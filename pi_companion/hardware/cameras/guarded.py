"""A real camera, in a process of its own. Camera drivers can hang in any call, and only a process can be killed."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Protocol

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.language import N_

LOST = N_("The camera does not answer. Check its cable, or tap main and then hold it to go on by hand.")
PATIENCE_SECONDS = 3.0
OPENING_SECONDS = 40.0
"""Most of it is for a Zero 2 W to import picamera2."""
CHECK_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 8.0


class Sensor(Protocol):
    """The camera as the child process has it. Ending the process releases it."""

    def pass_frame(self, *, hold: bool) -> None:
        """Wait for a frame that nobody wants, so that none queues up."""

    def capture(self) -> Picture: ...

    def glimpse(self) -> Picture: ...


class GuardedCamera:
    """Any thread may use it. While the camera is lost, calls fail at once, and it is reopened in the background."""

    def __init__(self, open_sensor: Callable[[], Sensor], *, required: bool = True) -> None:
        self.hold = True
        """Whether focus and white balance are to be locked once they have settled."""
        self.fault: str | None = None
        """Why there are no pictures."""
        self.on_change: Callable[[bool], None] = lambda working: None
        self._open_sensor = open_sensor
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._child: BaseProcess | None = None
        self._pipe: Connection | None = None
        self._open()
        if self.fault and required:
            raise CameraError(self.fault)
        threading.Thread(target=self._mind, name="camera", daemon=True).start()

    def capture(self) -> Picture:
        return self._ask("capture")

    def glimpse(self) -> Picture:
        return self._ask("glimpse")

    def close(self) -> None:
        self._closed.set()
        self._kill()

    def _ask(self, method: str) -> Picture:
        with self._lock:
            if self._pipe:
                with suppress(EOFError, OSError):
                    self._pipe.send((method, self.hold))
                    if self._pipe.poll(PATIENCE_SECONDS):
                        return self._pipe.recv()
                self._pipe.close()
                self._kill()
                self._pipe, self.fault = None, LOST
                self.on_change(False)
        raise CameraError(LOST)

    def _mind(self) -> None:
        pause = CHECK_SECONDS
        while not self._closed.wait(pause):
            try:
                self.glimpse()
            except CameraError:
                self._open()
                if not self.fault:
                    self.on_change(True)
            pause = min(2 * pause, LONGEST_RETRY_SECONDS) if self.fault else CHECK_SECONDS

    def _open(self) -> None:
        # A forked child would inherit the GPIO lines, and keep them busy.
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe()
        with self._lock, far_end:
            if self._closed.is_set():
                return
            child = context.Process(target=_serve, args=(self._open_sensor, far_end), daemon=True)
            child.start()
            self._child = child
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
            child.join(CHECK_SECONDS)


def _serve(open_sensor: Callable[[], Sensor], pipe: Connection) -> None:
    """The child. Its first word is why the camera did not open, or None."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        try:
            sensor, hold = open_sensor(), True
            sensor.glimpse()
            pipe.send(None)
        except CameraError as error:
            pipe.send(str(error))
            return
        with suppress(CameraError):
            while True:
                while not pipe.poll():
                    sensor.pass_frame(hold=hold)
                method, hold = pipe.recv()
                pipe.send(getattr(sensor, method)())
