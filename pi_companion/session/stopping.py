"""How a live session is stopped. Stopping the service or closing the terminal is the same as Ctrl-C."""

import signal
from collections.abc import Callable


def stop_on_signals(interrupt: Callable[[], None]) -> None:
    """The first signal calls `interrupt`, and only a second raises KeyboardInterrupt.

    Raised at any moment, that could leave a lock held or a fact unwritten.
    """

    def handle(number: int, frame: object) -> None:
        signal.signal(number, signal.default_int_handler)
        interrupt()

    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    signal.signal(signal.SIGINT, handle)
    signal.signal(signal.SIGTERM, handle)
    if not is_under_nohup:
        signal.signal(signal.SIGHUP, handle)
