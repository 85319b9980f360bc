"""Runs the scorer, and fails if a figure is worse than the one that the manual publishes."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HARMLESS = {"false_alarms": 0, "wrong_records": 0, "illegal_missed": 0, "errors": 0}
GAMES = {"legal_right": 222, "illegal_caught": 34, "fault_named": 34, "results_right": 4}
PHOTOS = {"points": 1, "whole": 1, "sure": 1, "hands_noticed": 1, "dice": 1}
HARD_PHOTOS = PHOTOS | {"sure": 0.85, "openings_accepted": 1}
# For each command, slowest first: the lowest figures, then the highest.
BOUNDS: dict[str, tuple[dict[str, float], dict[str, float]]] = {
    "films --only family": (
        {"turns_right": 163, "cube_actions_right": 4, "results_right": 3},
        {"invented": 0, "wrong_unflagged": 0, "false_alarms": 0, "illegal_missed": 0, "questions": 2},
    ),
    "games --find --camera-dice": (GAMES | {"dice_right": 110}, HARMLESS | {"dice_wrong": 0}),
    "games": (GAMES, HARMLESS),
    "photos": (PHOTOS, {"sure_but_wrong_photos": 0}),
    "photos --find": (PHOTOS, {"sure_but_wrong_photos": 0}),
    "photos --find --data data/hard": (HARD_PHOTOS, {"sure_but_wrong_photos": 0, "wrong_setups_accepted": 0}),
    "dice": ({"right": 1}, {}),
    "rules": ({"cases": 8000}, {"wrong": 0}),
    "matches": ({"files": 25}, {"wrong": 0}),
    "cases": ({"cases": 15}, {"wrong": 0}),
}


def regressions(command: str) -> list[str]:
    scorer = Path(sys.argv[1]).resolve()
    arguments = [sys.executable, scorer, *command.split()]
    done = subprocess.run(arguments, cwd=scorer.parent, capture_output=True, text=True, check=False)
    print(f"{done.stderr}score {command}: {done.stdout}", end="", flush=True)
    if done.returncode:
        return [f"score {command}: it failed"]
    figures = json.loads(done.stdout)
    lowest, highest = BOUNDS[command]
    low = [f"{name} is {figures[name]}, below {bound}" for name, bound in lowest.items() if figures[name] < bound]
    high = [f"{name} is {figures[name]}, above {bound}" for name, bound in highest.items() if figures[name] > bound]
    return [f"score {command}: {problem}" for problem in low + high]


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        found = [problem for problems in pool.map(regressions, BOUNDS) for problem in problems]
    sys.exit("\n".join(found) or 0)
