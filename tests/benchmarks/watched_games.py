"""Films simulated games, transcribes each with the real command, and compares. It grades the simulator's own pictures.

python -m tests.benchmarks.watched_games --first 1001 --last 1020
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from tests.films import compare, film, reported

LAYOUTS = ("classic", "joompex")


def transcribed(video):
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "pi_companion", "transcribe", video, "-o", f"{home}/games.mat", "--json"]
        done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | {"PI_COMPANION_HOME": home})
    return json.loads(done.stdout) if done.returncode == 0 else {"games": [], "doubts": []}


def grade(seed, folder):
    video, truth_file = folder / f"{seed}.mkv", folder / f"{seed}.json"
    if not truth_file.exists():
        truth_file.write_text(json.dumps(film(video, LAYOUTS[seed % 2], seed)))
    (truth,) = json.loads(truth_file.read_text())
    tally = compare(truth, *reported(transcribed(video)))
    print(seed, json.dumps(tally), file=sys.stderr, flush=True)
    return tally


@click.command()
@click.option("--first", default=1001)
@click.option("--last", default=1020)
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the videos, which later runs use again.")
def main(first, last, keep):
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for seed in range(first, last + 1):
            total.update(grade(seed, folder))
    print(json.dumps({"games": last - first + 1, **total, "share_right": round(total["right"] / total["turns"], 4)}))


if __name__ == "__main__":
    main()
