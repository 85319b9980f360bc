"""GNU Backgammon as a person would use it: typed commands in, and text out."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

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


def inside_gnubg(*lines):
    """Runs Python lines inside GNU Backgammon, and gives what they left in `answer`."""
    with tempfile.TemporaryDirectory() as folder:
        script, output = Path(folder, "script.py"), Path(folder, "answer.json")
        opening = ["import gnubg, json", "gnubg.command('set threads 1')", "gnubg.command('set display off')"]
        script.write_text("\n".join([*opening, *lines, f"json.dump(answer, open({str(output)!r}, 'w'))"]))
        command = [find_gnubg(), "-t", "-q", "-r", "-l", "C", "-s", folder, "-p", script]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, env={"PATH": os.defpath})
        return json.loads(output.read_bytes())


def analyse_match(file, plies, jacoby=False, has_cube=True):
    """The equity that each player of a match file lost, in checker play and with the cube, by `analyse match`."""
    commands = [
        f"set jacoby {'on' if jacoby else 'off'}",
        f"load match {file}" if file.suffix == ".sgf" else f"import mat {file}",
        f"set analysis chequerplay evaluation plies {plies}",
        f"set analysis cubedecision evaluation plies {plies}",
        # Even in a game with no cube, it would otherwise rate the plays as if there were one.
        f"set analysis chequerplay evaluation cubeful {'on' if has_cube else 'off'}",
        "analyse match",
    ]
    stats = inside_gnubg(
        *(f"gnubg.command({each!r})" for each in commands),
        "answer = gnubg.match(analysis=0, boards=0, statistics=1)['stats']",
    )

    def cube_loss(figures):
        return sum(abs(value) for name, value in figures.items() if re.fullmatch("err-.*-skill", name))

    return [{"checker": stats[side]["moves"]["error-skill"], "cube": cube_loss(stats[side]["cube"])} for side in "XO"]
