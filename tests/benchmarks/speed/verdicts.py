"""Picture to verdict through `replay` on one core."""

import json
import os
import subprocess
import sys
from statistics import median
from time import perf_counter

import cv2

from pi_companion.hardware.panel import mock_pins
from pi_companion.match.terms import Terms
from pi_companion.session.dice_source import FairDice
from pi_companion.session.outputs import add_panel
from pi_companion.session.session import Session
from pi_companion.session.simulated_match import take_step
from pi_companion.session.storage import Storage
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import EVENTS_FILE, Recorder
from pi_companion.storage.settings import Pins
from tests.benchmarks.speed.figure import Figure

GAMES = [("classic", 1), ("joompex", 2), ("classic", 3), ("joompex", 4)]


def measure(folder):
    times = []
    for layout, seed in GAMES:
        record(folder / f"game-{seed}", layout, seed)
        times += replay(folder / f"game-{seed}")
    verdicts, decodes = zip(*times, strict=True)
    yield Figure(f"verdict, median of {len(times)}", median(verdicts), "ms", 10, median(decodes), "decoding")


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
    """For each look that brings a verdict: its time, and the time to decode its JPEG."""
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
                    yield (answered - began) * 1000, (perf_counter() - answered) * 1000
    finally:
        os.sched_setaffinity(0, cores)
