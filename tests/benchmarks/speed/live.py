"""A live table: its cost at rest, its memory, and a press while all else is busy."""

import itertools
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from statistics import median

import httpx

from pi_companion.rules import Position
from pi_companion.storage.settings import Pins
from tests.benchmarks.speed.figure import Figure
from tests.benchmarks.speed.running import READY, Running, Studio

REST_SECONDS = 20
PRESSES = 300
PHONES = 10
OPENING = Position.opening()
PLAYS = [("31", "8/5 6/5"), ("42", "8/4 6/4"), ("61", "13/7 8/7"), ("53", "8/3 6/3")]


def rest(folder):
    studio = Studio(folder)
    for name, board, flags in (
        ("in a turn, with clocks", OPENING, ["--clock"]),
        ("hands-free", OPENING, ["--hands-free"]),
        ("waiting for a set-up", OPENING.play("8/5 6/5").result, []),
    ):
        studio.show(board)
        with Running(studio, *flags) as running:
            client = open_page(running)
            if board == OPENING:
                running.heard(READY)
                press(client)
            time.sleep(6)
            before = running.processor_seconds()
            time.sleep(REST_SECONDS)
            share = (running.processor_seconds() - before) / REST_SECONDS
        yield Figure(f"a still table, {name}", share * 100, "% of a core", 5)


def memory(folder):
    for width, height in ((1280, 720), (4000, 3000)):
        studio, peaks = Studio(folder / str(width), (width, height)), []
        with Running(studio, "--own-dice", "--coaching", "hints", "hints") as running, ExitStack() as stack:
            stack.enter_context(repeating(lambda: peaks.append(running.megabytes()), 0.005))  # noqa: B023
            client = open_page(running)
            running.heard(READY)
            client.get("/view").raise_for_status()
            press(client)
            position = OPENING
            for (dice, play), player in zip(PLAYS, itertools.cycle(["light", "dark"])):
                position, since = position.play(play).result, len(running.lines)
                studio.show(position.turned if player == "light" else position)
                tell(client, event="roll", player=player, dice=list(map(int, dice)))
                client.post("/coach/hint", json={"step": "top"}).raise_for_status()
                tell(client, event="done")
                running.heard(play, since)
                for path in ("/look.jpg", "/view", "/matches"):
                    client.get(path).raise_for_status()
        yield Figure(f"peak memory, a camera of {width}x{height}", max(peaks), "MB", 200)


def presses(folder):
    """The built-in engine is the worst case, because it holds the interpreter's lock where gnubg would not."""
    studio, rng, pins, delays = Studio(folder), random.Random(1), Pins(), []
    for name in ("presses", "clicks"):
        os.mkfifo(folder / name)
    flags = ["--own-dice", "--coaching", "hints", "hints"]
    with Running(studio, *flags, PI_COMPANION_GNUBG="") as running, ExitStack() as stack:
        finger = stack.enter_context((folder / "presses").open("w", buffering=1))
        ear = stack.enter_context((folder / "clicks").open())
        client = running.client()
        running.heard(READY)
        press(client)
        tell(client, event="roll", player="light", dice=[2, 1])
        for _ in range(PHONES):
            open_page(running)
        stack.enter_context(repeating(partial(running.client().get, "/view"), 0.1))
        stack.enter_context(repeating(partial(running.client().post, "/coach/hint", json={"step": "top"}), 0.05))
        stack.enter_context(repeating(partial(tell, running.client(), event="done"), 0.1))
        before, began = running.processor_seconds(), time.monotonic()
        for _ in range(PRESSES):
            time.sleep(rng.uniform(0.03, 0.1))
            print(time.monotonic(), pins.main_b, pins.buzzer, file=finger)
            delays.append(float(ear.readline()) * 1000)
        load = (running.processor_seconds() - before) / (time.monotonic() - began)
    yield Figure(f"press to click, median, {load:.0%} of a core in use", median(delays), "ms", 20)
    yield Figure(f"press to click, slowest of {PRESSES}", max(delays), "ms", 20)


def tell(client, **event):
    client.post("/event", json={"event": event}).raise_for_status()


def press(client):
    tell(client, event="press", seat="a", gesture="main tap")


def open_page(running):
    """A phone that reads all that it is sent, until the program ends."""
    client = running.client()

    def read():
        with (
            suppress(httpx.TransportError),
            httpx.stream("GET", f"{client.base_url}feed", timeout=60, trust_env=False) as feed,
        ):
            for _ in feed.iter_raw():
                pass

    threading.Thread(target=read, daemon=True).start()
    return client


@contextmanager
def repeating(job, pause):
    stopped = threading.Event()

    def repeat():
        while not stopped.wait(pause):
            job()

    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(repeat)
        try:
            yield
        finally:
            stopped.set()
        done.result()
