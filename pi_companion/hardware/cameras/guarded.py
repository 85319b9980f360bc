"""A real camera, in a process of its own. Camera drivers can hang in any call, and only a process can be killed."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Protocol

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.language import N_

LOST = N_("The camera does not answer. Check its cable, or tap main and then hold it to go on by hand.")
FROZEN = N_("The camera's picture is frozen, so the camera is being restarted.")
PATIENCE_SECONDS = 3.0
OPENING_SECONDS = 40.0
"""Most of it is for a Zero 2 W to import picamera2."""
CHECK_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 8.0
FLAT_LEVELS = 20
"""A picture with no more contrast than this, such as a black one, may well have no noise either."""


class Sensor(Protocol):
    """The camera as the child process has it. Ending the process releases it."""

    def pass_frame(self, *, hold: bool) -> None:
        """Wait for a frame that nobody wants, so that none queues up."""

    def capture(self) -> Picture: ...

    def glimpse(self) -> Picture: ...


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
        self._child: BaseProcess | None = None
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
                        answer = self._pipe.recv()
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
        # A forked child would inherit the GPIO lines, and keep them busy.
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe()
        with self._lock, far_end:
            if not self._closed.is_set():
                child = context.Process(target=_serve, args=(self._open_sensor, far_end), daemon=True)
                child.start()
                self._child = child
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
        samples: dict[str, Picture] = {}
        with suppress(CameraError):
            while True:
                while not pipe.poll():
                    sensor.pass_frame(hold=hold)
                method, hold = pipe.recv()
                picture = getattr(sensor, method)()
                before, samples[method] = samples.get(method), picture[::8, ::8].copy()
                is_repeat = before is not None and np.array_equal(before, samples[method])
                pipe.send(
                    FROZEN if is_repeat and np.ptp(samples[method]) > FLAT_LEVELS and _is_frozen(sensor) else picture
                )


def _is_frozen(sensor: Sensor) -> bool:
    """However still the table, a working sensor's noise differs from frame to frame."""
    return np.array_equal(sensor.capture(), sensor.capture())
