import platform
import subprocess
import sys

import psutil
import pytest

from pi_companion.session.heap import give_back_free_pages

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it needs glibc")

THREADS_THEN_COUNT = """
import contextlib, ctypes, sys, threading
from pi_companion.cli import main

if sys.argv[1:]:
    with contextlib.suppress(SystemExit):
        main()
thread = threading.Thread(target=bytearray, args=(50_000,))
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


def heaps(*arguments):
    done = subprocess.run([sys.executable, "-c", THREADS_THEN_COUNT, *arguments], capture_output=True, check=True)
    return done.stderr.count(b"Arena ")


def test_the_threads_of_a_command_share_one_heap():
    assert heaps() > 1
    assert heaps("--version") == 1


def test_freed_pages_between_blocks_in_use_are_given_back():
    blocks = [b"x" * 50_000 for _ in range(1000)]
    del blocks[::2]
    before = psutil.Process().memory_info().rss
    give_back_free_pages()
    assert psutil.Process().memory_info().rss < before - 15_000_000
