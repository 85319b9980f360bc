"""Single keys from a terminal, without waiting for Enter."""

import os
import select
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unbuffered_keys() -> Iterator[None]:
    saved = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, saved)


def typed() -> str:
    """What was typed since the last call. Arrow and function keys are dropped: their codes contain letters."""
    if not select.select([sys.stdin], [], [], 0)[0]:
        return ""
    keys = os.read(sys.stdin.fileno(), 1024).decode(errors="ignore")
    if not keys:
        raise EOFError
    return keys if keys == "\x1b" else keys.partition("\x1b")[0]
