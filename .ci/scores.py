"""Runs the scorer, and fails if a figure is past its bound."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

HARMLESS = {"false_alarms": 0, "wrong_records": 0, "illegal_missed": 0, "errors": 0}
GAMES = {"legal_right": 219, "illegal_caught": 31, "fault_named": 30, "results_right": 4}
# For each command: the lowest figures, then the highest.
BOUNDS: dict[str, tuple[dict[str, float], dict[str, float]]] = {
    "games": ({**GAMES}, {**HARMLESS}),
    "photos": ({"points": 0.995, "whole": 0.9, "sure": 0.75, "dice": 0.8}, {"sure_but_wrong_photos": 1}),
    "photos --find": ({"points": 0.99, "whole": 0.9, "hands_noticed": 0.85}, {"sure_but_wrong_photos": 1}),
    "games --find --camera-dice": ({**GAMES, "dice_right": 107}, {**HARMLESS, "dice_wrong": 0}),
    "dice": ({"right": 0.95}, {}),
    "rules": ({"cases": 1}, {"wrong": 0}),
    "matches": ({"files": 1}, {"wrong": 0}),
}


def regressions(command: str) -> list[str]:
    done = subprocess.run([sys.executable, sys.argv[1], *command.split()], stdout=subprocess.PIPE, check=True)
    figures = json.loads(done.stdout)
    print(f"score {command}: {figures}", flush=True)
    lowest, highest = BOUNDS[command]
    low = [f"{name} is {figures[name]}, below {bound}" for name, bound in lowest.items() if figures[name] < bound]
    high = [f"{name} is {figures[name]}, above {bound}" for name, bound in highest.items() if figures[name] > bound]
    return [f"score {command}: {problem}" for problem in low + high]


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        found = [problem for problems in pool.map(regressions, BOUNDS) for problem in problems]
    sys.exit("\n".join(found) or 0)
