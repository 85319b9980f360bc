"""The ways in which commands drive an `App`: live, scripted, from a recording, or from a video."""

import signal
import sys
from contextlib import ExitStack

THREAD_TURN_SECONDS = 0.001
"""A press waits this long for each thread that is busy in Python. The usual 0.005 would be felt."""


def until_stopped() -> ExitStack:
    """Prepares the process for a live table. Its parts go on the stack."""
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    # Stopping the service must switch the LEDs and the buzzer off, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return ExitStack()
