"""Keeps glibc's heap from spreading over a long evening. With any other C library, this does nothing."""

import ctypes
import sys

M_ARENA_MAX = -8
"""From glibc's malloc.h."""


def share_one_heap() -> None:
    """Call it before any thread starts.

    glibc gives each thread a heap of its own, and each keeps the room of the largest pictures that it has held. With
    one heap, what a thread frees serves the next.
    """
    _call("mallopt", M_ARENA_MAX, 1)


def give_back_free_pages() -> None:
    """By itself glibc gives back only the top of the heap, which one small block can hold in place."""
    _call("malloc_trim", ctypes.c_size_t(0))


def _call(name: str, *arguments: object) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
