"""Plays many simulated games, to find rare failures. It grades the simulator's own pictures, so it is not accuracy.

python -m tests.benchmarks.simulated_games --first 1 --last 20 classic joompex
"""

import json
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict

import click
import cv2

from pi_companion.match.terms import Terms
from pi_companion.session.simulated_match import play_headless
from pi_companion.storage.layouts import load_layout


def play(game):
    cv2.setNumThreads(1)
    layout, seed = game
    players, _ = play_headless(load_layout(layout), seed, Terms())
    print(layout, seed, json.dumps(asdict(players.tally)), file=sys.stderr)
    return Counter(asdict(players.tally)) + Counter({f"made {fault}": count for fault, count in players.faults.items()})


@click.command()
@click.argument("layouts", nargs=-1, required=True)
@click.option("--first", default=1)
@click.option("--last", default=20)
@click.option("--jobs", default=2)
def main(layouts, first, last, jobs):
    games = [(layout, seed) for seed in range(first, last + 1) for layout in layouts]
    with ProcessPoolExecutor(jobs) as pool:
        total = sum(pool.map(play, games), Counter())
    print(json.dumps({"games": len(games), "false_alarms": 0, "wrong_records": 0} | dict(sorted(total.items()))))


if __name__ == "__main__":
    main()
