import platform
import subprocess
import sys

import pytest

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


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it needs glibc")
def test_the_threads_of_a_command_share_one_heap():
    assert heaps() > 1
    assert heaps("--version") == 1
