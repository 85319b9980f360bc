"""What goes wrong at the table. Play goes on at each `yield`: until those words are said, or else for one step."""

import resource
import socket
import time
from contextlib import ExitStack
from unittest import mock


def frozen_camera(table):
    table.relay.is_frozen = True
    yield "picture is frozen"
    yield "camera works again"


def black_frames(table):
    table.relay.is_black = True
    yield "picture is black"
    yield from [None] * 12
    table.relay.is_black = False


def stuck_button(table):
    pin = table.pins.pin(table.settings.pins.side_b)
    pin.drive_low()
    yield "stuck down"
    yield from [None] * 12
    pin.drive_high()
    yield "button works again"


def full_disk(table):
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


def dead_gnubg(table):
    child, program = table.session.coach.engines.child, table.gnubg.readlink()
    child.process.kill()
    yield "is running again"
    table.gnubg.unlink()
    child.process.kill()
    yield "built-in engine stands in"
    table.gnubg.symlink_to(program)
    yield "is running again"


def clock_jump(table):
    real = time.time
    with mock.patch("time.time", lambda: real() + 30 * 24 * 3600):
        yield "time of day has jumped"
        yield from [None] * 12
    yield "time of day has jumped"


def clients_that_never_read(table):
    with ExitStack() as stack:
        for _ in range(10):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(("127.0.0.1", table.port))
            client.sendall(b"GET /api/feed HTTP/1.1\r\nHost: localhost\r\n\r\n")
        yield "stopped reading the page"


MISHAPS = [frozen_camera, black_frames, stuck_button, dead_gnubg, clock_jump, full_disk, clients_that_never_read]
