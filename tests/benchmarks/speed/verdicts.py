"""Picture to verdict through `replay` on one core, and the legal plays of a roll beside it."""

import json
import os
import subprocess
import sys
import timeit
from functools import partial
from itertools import combinations_with_replacement
from statistics import median, quantiles
from time import perf_counter

import cv2

from pi_companion.hardware.panel import mock_pins
from pi_companion.match.terms import Terms
from pi_companion.rules import Position
from pi_companion.session.dice_source import FairDice
from pi_companion.session.outputs import add_panel
from pi_companion.session.scripted import take_step
from pi_companion.session.session import Session
from pi_companion.session.storage import Storage
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import EVENTS_FILE, Recorder
from pi_companion.storage.settings import Pins
from tests.benchmarks.speed.figure import Figure

GAMES = [("classic", 1), ("joompex", 2), ("classic", 3), ("joompex", 4)]
SPREAD_BLOTS = (3, 4, 6, 7, 9, 10, 12, 13, 15, 16, 18, 19, 21, 22, 24)
"""With 1-1 they have 2,226 plays, the most that is known."""


def measure(folder):
    times, positions = [], set()
    for layout, seed in GAMES:
        record(folder / f"game-{seed}", layout, seed)
        for verdict_ms, decode_ms, answer in replay(folder / f"game-{seed}"):
            times.append((verdict_ms, decode_ms))
            positions |= {answer["position"]} if "position" in answer else set()
    verdicts, decodes = zip(*times, strict=True)
    usual = median(verdicts)
    yield Figure(f"verdict, median of {len(times)}", usual, "ms", 10, median(decodes), "decoding")
    yield Figure("verdict, 95th percentile", quantiles(verdicts, n=20)[-1], "ms", 2, usual, "the median")
    rolls = [
        (Position.from_id(each), dice) for each in positions for dice in combinations_with_replacement(range(1, 7), 2)
    ]
    played = max(rolls, key=lambda roll: len(roll[0].legal_plays(roll[1])))
    spread = Position(tuple(int(point in SPREAD_BLOTS) for point in range(26)), (14, *[0] * 23, 1, 0))
    for name, (position, dice) in {"of those games": played, "known": (spread, (1, 1))}.items():
        seconds = median(timeit.repeat(partial(position.legal_plays, dice), "gc.enable()", number=1, repeat=51))
        count = len(position.legal_plays(dice))
        yield Figure(f"legal plays, the most {name} ({count})", seconds * 1000, "ms", 0.1, usual, "a verdict")


def record(folder, layout, seed):
    table, factory = SimulatedTable(load_layout(layout), seed, (1280, 720)), mock_pins()
    players, fingers = Players(table, seed), Fingers(Pins(), factory)
    dice, storage = FairDice.seeded(seed), Storage(recorder=Recorder(folder))
    with Session(table.camera, clock=fingers.clock, dice=dice, storage=storage, outputs=[players]) as session:
        add_panel(session, Pins(), factory)
        session.start(Terms())
        while take_step(session, players, fingers):
            pass


def replay(folder):
    """For each look that brings a verdict: its time, the time to decode its JPEG, and the answer."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    command, pipe = [sys.executable, "-m", "pi_companion", "replay", "-"], subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as referee:
            for event in map(json.loads, (folder / EVENTS_FILE).read_text().splitlines()):
                event |= {"image": str(folder / event["image"])} if "image" in event else {}
                began = perf_counter()
                print(json.dumps(event), file=referee.stdin, flush=True)
                answer, answered = json.loads(referee.stdout.readline()), perf_counter()
                assert "error" not in answer, answer
                if event["event"] == "look" and "verdict" in answer:
                    cv2.imread(event["image"])
                    yield (answered - began) * 1000, (perf_counter() - answered) * 1000, answer
    finally:
        os.sched_setaffinity(0, cores)
