"""Times a press's verdict through Chromium's camera over HTTPS, and counts what a still table costs the network.

python -m tests.benchmarks.phone_camera

It exits 1 if a target is missed.
"""

import json
import os
import socket
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
import httpx
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from tests.end_to_end.camera_game import CameraGame
from tests.end_to_end.chromium_camera import ChromiumCamera
from tests.end_to_end.running import Run

MOST_VERDICT_MS = 500
MOST_STILL_MBITS = 1.0
SIZE = (1920, 1080)
SETTLING_SECONDS = 5
COSTS = ("ms", "referee_cpu_ms", "page_cpu_ms", "rest_of_chromium_cpu_ms", "kb")


class SlowLink(ExitStack):
    """Relays connections to a port on loopback no faster than a weak Wi-Fi would, and counts the bytes both ways."""

    def __init__(self, port, mbits):
        super().__init__()
        self.carried, self._far_port, self._seconds_a_byte = 0, port, 8 / (mbits * 1e6)
        self._air = threading.Lock()
        self._listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._far_port))
                for source, sink in (ends, ends[::-1]):
                    self.enter_context(source).setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=(source, sink), daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                with self._air:
                    self.carried += len(data)
                    time.sleep(len(data) * self._seconds_a_byte)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def mbits_over(self, seconds):
        time.sleep(SETTLING_SECONDS)
        before = self.carried
        time.sleep(seconds)
        return round((self.carried - before) * 8 / seconds / 1e6, 2)


@contextmanager
def table(phone, mbits, *flags):
    """A new referee, whose camera is the phone."""
    with (
        tempfile.TemporaryDirectory() as os.environ["PI_COMPANION_HOME"],
        Run("--camera", "phone", "--host", "127.0.0.1", *flags) as run,
    ):
        address = httpx.URL(run.client.get("/links").json()["camera"]["link"])
        with SlowLink(address.port, mbits) as link:
            phone.page.goto(str(address.copy_with(port=link.port)))
            yield run, link


def processes_by_job(run):
    """The page's script runs in Chromium's renderers. Its other processes mostly make up the video, and draw it."""
    browser = [each for each in psutil.Process().children(recursive=True) if each.pid != run.process.pid]
    page = [each for each in browser if "--type=renderer" in " ".join(each.cmdline())]
    return [psutil.Process(run.process.pid)], page, [each for each in browser if each not in page]


def cpu_ms(processes):
    return 1000 * sum(sum(each.cpu_times()[:2]) for each in processes if each.is_running())


def verdict_costs(game, link, turns):
    """A row of COSTS for each verdict."""
    jobs, readings = processes_by_job(game.run), []

    def read_meters():
        readings.append((time.monotonic() * 1000, *map(cpu_ms, jobs), link.carried / 1000))

    while len(readings) < 2 * turns and not game.position.points_lost:
        game.roll()
        game.move()
        game.press_done(before=read_meters)
        game.verdict()
        read_meters()
        game.is_accepted()
    return np.subtract(readings[1::2], readings[::2])


@click.command(help=__doc__)
@click.option("--turns", default=20)
@click.option("--seconds", default=10, help="How long each still table is watched.")
@click.option("--mbits", default=20.0, help="The speed of the link.")
def main(turns, seconds, mbits):
    still, load = {}, os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        phone = ChromiumCamera(playwright, Path(folder), size=SIZE)
        game = CameraGame(phone.show, size=SIZE)
        opening = game.table.photograph()
        game.leave(game.position.play("13/7").result)
        with table(phone, mbits, "--own-dice") as (run, link):
            run.heard("opening position")
            still["while_aiming"] = link.mbits_over(seconds)
            phone.show(opening)
            game.begin(run)
            game.roll((3, 1))
            game.move()
            game.press_done()
            game.is_accepted()
            still["in_a_turn"] = link.mbits_over(seconds)
            costs = verdict_costs(game, link, turns)
        phone.show(opening)
        with table(phone, mbits, "--hands-free") as (run, link):
            run.until(lambda parts: parts["table"]["phase"] != "setting_up")
            still["hands_free"] = link.mbits_over(seconds)
    figures = {"medians": dict(zip(COSTS, map(round, np.median(costs, axis=0)), strict=True))}
    figures |= {"worst_ms": round(costs[:, 0].max()), "verdicts": len(costs)}
    print(json.dumps(figures | {"still_mbits": still, "load_before": round(load, 1)}))
    sys.exit(figures["worst_ms"] > MOST_VERDICT_MS or max(still.values()) > MOST_STILL_MBITS)


if __name__ == "__main__":
    main()
