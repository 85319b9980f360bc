"""What goes wrong in an evening. Play goes on at each `yield`: until those words are said, or else for one step."""

import resource
import socket
import time
from contextlib import ExitStack
from unittest import mock


def frozen_camera(evening):
    evening.relay.is_frozen = True
    yield "picture is frozen"
    yield "camera works again"


def black_frames(evening):
    evening.relay.is_black = True
    yield "picture is black"
    yield from [None] * 12
    evening.relay.is_black = False


def stuck_button(evening):
    pin = evening.pins.pin(evening.settings.pins.side_b)
    pin.drive_low()
    yield "stuck down"
    yield from [None] * 12
    pin.drive_high()
    yield "button works again"


def full_disk(evening):
    """The kernel refuses every write to a file, for the rest of this match and the start of the next."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield "journal cannot be written"
        yield "wins the match"
        yield from [None] * 4
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    yield "nothing was lost"


def dead_gnubg(evening):
    child, program = evening.session.coach.engines.child, evening.gnubg.readlink()
    child.process.kill()
    yield "is running again"
    evening.gnubg.unlink()
    child.process.kill()
    yield "built-in engine stands in"
    evening.gnubg.symlink_to(program)
    yield "is running again"


def clock_jump(evening):
    real = time.time
    with mock.patch("time.time", lambda: real() + 30 * 24 * 3600):
        yield "time of day has jumped"
        yield from [None] * 12
    yield "time of day has jumped"


def clients_that_never_read(evening):
    with ExitStack() as stack:
        for _ in range(10):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(("127.0.0.1", evening.port))
            client.sendall(b"GET /api/feed HTTP/1.1\r\nHost: localhost\r\n\r\n")
        yield "stopped reading the page"


MISHAPS = [frozen_camera, black_frames, stuck_button, dead_gnubg, clock_jump, full_disk, clients_that_never_read]
