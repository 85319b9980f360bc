"""Runs the scorer, and fails if a figure is worse than the one that docs/figures.md or docs/dice.md publishes."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

HARMLESS = {"false_alarms": 0, "wrong_records": 0, "illegal_missed": 0, "errors": 0}
GAMES = {"legal_right": 222, "illegal_caught": 34, "fault_named": 34, "results_right": 4}
PHOTOS = {"points": 1, "whole": 1, "sure": 1, "hands_noticed": 1}
# For each command: the lowest figures, then the highest.
BOUNDS: dict[str, tuple[dict[str, float], dict[str, float]]] = {
    "games": (GAMES, HARMLESS),
    "photos": (PHOTOS | {"dice": 1}, {"sure_but_wrong_photos": 0}),
    "photos --find": (PHOTOS | {"dice": 0.95}, {"sure_but_wrong_photos": 0}),
    "games --find --camera-dice": (GAMES | {"dice_right": 110}, HARMLESS | {"dice_wrong": 0}),
    "dice": ({"right": 1}, {}),
    "rules": ({"cases": 8000}, {"wrong": 0}),
    "matches": ({"files": 25}, {"wrong": 0}),
    "cases": ({"cases": 15}, {}),
}
KNOWN_MISSES = (
    "With own dice, the 3-2 that lies on the board",
    "A video that starts after the first play",
    "GNU Backgammon's own file",
    "DailyGammon's Nackgammon marker",
)
"""These are the openings of the only cases that may miss. They are named, so that one mended cannot hide one broken."""


def regressions(command: str) -> list[str]:
    done = subprocess.run([sys.executable, sys.argv[1], *command.split()], capture_output=True, text=True, check=False)
    print(f"{done.stderr}score {command}: {done.stdout}", end="", flush=True)
    if done.returncode:
        return [f"score {command}: it failed"]
    figures = json.loads(done.stdout)
    lowest, highest = BOUNDS[command]
    low = [f"{name} is {figures[name]}, below {bound}" for name, bound in lowest.items() if figures[name] < bound]
    high = [f"{name} is {figures[name]}, above {bound}" for name, bound in highest.items() if figures[name] > bound]
    missed = case_regressions(done.stderr, figures["wrong"]) if command == "cases" else []
    return [f"score {command}: {problem}" for problem in low + high + missed]


def case_regressions(report: str, wrong: int) -> list[str]:
    known = [opening for opening in KNOWN_MISSES if f"miss {opening}" in report]
    return [f"{wrong} are missed, of which only {len(known)} may be"] if wrong > len(known) else []


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        found = [problem for problems in pool.map(regressions, BOUNDS) for problem in problems]
    sys.exit("\n".join(found) or 0)
