"""Times a verdict's way from the referee to the last of many clients, each on a connection of its own.

python -m tests.benchmarks.page_latency --clients 20
"""

import json
import multiprocessing
import os
import selectors
import socket
import statistics
import tempfile
import time

import click

from pi_companion.messages import events
from pi_companion.messages.announcements import LegalPlay
from pi_companion.messages.status import Phase
from pi_companion.simulator.visitor import DemoCommand
from tests.web.serving import Served

REQUEST = b"GET /api/feed HTTP/1.0\r\nHost: localhost\r\n\r\n"


def read_feeds(port, count, arrivals):
    """Reports the time at which all clients have parsed a state with a new position in it."""
    selector, positions, reported = selectors.DefaultSelector(), {}, None
    for _ in range(count):
        (connection := socket.create_connection(("127.0.0.1", port))).sendall(REQUEST)
        selector.register(connection, selectors.EVENT_READ, bytearray())
    while True:
        for key, _ in selector.select():
            key.data.extend(key.fileobj.recv(1 << 20))
            *whole, key.data[:] = key.data.split(b"\n\n")
            for event in whole:
                positions[key.fd] = json.loads(event.partition(b"data: ")[2])["parts"]["table"]["position"]
        if len(positions) == count and len(seen := set(positions.values())) == 1 and seen != reported:
            reported = seen
            arrivals.send(time.monotonic())


class Stopwatch:
    def show(self, messages, status):
        if any(isinstance(message, LegalPlay) for message in messages):
            self.verdict_at = time.monotonic()


@click.command(help=__doc__)
@click.option("--clients", default=20)
@click.option("--turns", default=40)
def main(clients, turns):
    context = multiprocessing.get_context("spawn")
    arrivals, sender = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as os.environ["PI_COMPANION_HOME"], Served() as served:
        session, stopwatch, delays = served.session, Stopwatch(), []
        session.add_output(stopwatch)
        served.begin()
        served.enter_context(socket.create_connection(("127.0.0.1", served.port))).sendall(REQUEST)
        readers = context.Process(target=read_feeds, args=(served.port, clients, sender), daemon=True)
        readers.start()
        served.callback(readers.kill)
        arrivals.recv()
        while len(delays) < turns and session.status.phase is Phase.MOVING:
            before = session.status.game.position.id
            served.visitor.do(DemoCommand.PLAY, session.status)
            served.do(events.Done())
            if session.status.phase is Phase.QUESTION:
                served.do(events.Answer(True))
            if session.status.game.position.id != before:
                delays.append((arrivals.recv() - stopwatch.verdict_at) * 1000)
            served.do(events.Press(session.status.active_seat, events.Gesture.MAIN_TAP))
    figures = {"median_ms": round(statistics.median(delays), 1), "worst_ms": round(max(delays), 1)}
    print(json.dumps({"clients": clients, "never_reading": 1, "verdicts": len(delays)} | figures))


if __name__ == "__main__":
    main()
