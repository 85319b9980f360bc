"""Keeps the C heap from spreading over a long evening."""

import ctypes
import sys

M_ARENA_MAX = -8
"""From glibc's malloc.h."""


def share_one_heap() -> None:
    """Call it before any thread starts.

    glibc gives each thread a heap of its own, and each keeps the room of the largest pictures that it has held. With
    one heap, what a thread frees serves the next.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)
