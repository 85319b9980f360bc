"""Reads throws on simulated tables: flat, with one die cocked, and with one partly hidden. The pictures are drawn.

python -m tests.benchmarks.dice --tables 40
"""

import json
import time
from collections import Counter, defaultdict

import click
import cv2
import numpy as np

from pi_companion.rules.sides import Side
from pi_companion.simulator.dice_box import DiceBox
from pi_companion.vision.dice.reader import DiceReader
from pi_companion.vision.dice.seen import roll_of
from tests.vision.thrown_dice import part_hide, table_with, view_of

KINDS = ("flat", "flat", "flat", "cocked", "hidden")


@click.command()
@click.option("--tables", default=40)
def main(tables):
    cv2.setNumThreads(1)
    reader, tallies, seconds = DiceReader(), defaultdict(Counter), []
    for seed in range(tables):
        table, rng = table_with((), ("classic", "joompex")[seed % 2], seed), np.random.default_rng(seed)
        box = DiceBox(table, rng)
        before = reader.read(*view_of(table))
        for kind in KINDS:
            values = tuple(sorted(rng.integers(1, 7, 2).tolist(), reverse=True))
            first, _ = box.throw(Side.LIGHT, values, cocked=kind == "cocked")
            if kind == "hidden":
                part_hide(table, first, rng.uniform(0, 2 * np.pi))
            view, started = view_of(table), time.process_time()
            roll = roll_of([die for die in reader.read(*view) if all(die.distance(old) > 0.25 for old in before)])
            seconds.append(time.process_time() - started)
            tallies[kind]["asked" if roll is None else "right" if roll == values else "wrong"] += 1
    print(json.dumps(tallies | {"median_ms": round(np.median(seconds) * 1000)}))


if __name__ == "__main__":
    main()
