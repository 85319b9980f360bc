"""GNU Backgammon as a person would use it: typed commands in, and text out."""

import re
import subprocess
import tempfile

from pi_companion.coach.gnubg_child import find_gnubg

BEST = re.compile(r"^ +1\. Cube\w+ \d-ply +(.*?) +Eq\.: +([-+][\d.]+)", re.MULTILINE)


def _typed(state):
    cube = "on" if state.has_cube else "off"
    rules = [f"set cube use {cube}", f"set evaluation chequerplay evaluation cubeful {cube}"]
    return ["set cube use on", f"set xgid {state.xgid}", *rules, "clear cache", "hint 3"]


def command_line_hints(states):
    """The best play and its equity, for each."""
    opening = ["set player 0 human", "set confirm new off", "set output mwc off", "set threads 1"]
    lines = opening + [line for state in states for line in _typed(state)]
    with tempfile.TemporaryDirectory() as preferences:
        command = [find_gnubg(), "-t", "-q", "-r", "-l", "C", "-s", preferences]
        done = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, text=True, check=True)
    return [(text, float(equity)) for text, equity in BEST.findall(done.stdout)]
