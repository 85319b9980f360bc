"""The ways in which commands drive an `App`: live, scripted, from a recording, or from a video."""

import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack

THREAD_TURN_SECONDS = 0.001
"""A press waits this long for each thread that is busy in Python. The usual 0.005 would be felt."""


def until_stopped() -> ExitStack:
    """Prepares the process for a live table. Its parts go on the stack."""
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    # Stopping the service or closing the terminal must switch the LEDs and the buzzer off, as Ctrl-C does.
    for number in _stop_signals():
        signal.signal(number, signal.default_int_handler)
    return ExitStack()


def stop_gently(interrupt: Callable[[], None]) -> None:
    """The first signal to stop calls this. Raised at any moment, it could leave a lock held or a fact unwritten."""

    def handle(number: int, frame: object) -> None:
        signal.signal(number, signal.default_int_handler)
        interrupt()

    for number in _stop_signals():
        signal.signal(number, handle)


def _stop_signals() -> list[signal.Signals]:
    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM] if is_under_nohup else [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
