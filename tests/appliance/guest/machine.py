"""The guest as its owner would handle it."""

import re
import subprocess
import time
from pathlib import Path

PROJECT = Path(__file__).parents[3]
FIRST_ROLL = Path("/run/first-roll")
MAIN_A, SIDE_A, SIDE_B = 5, 16, 26


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def unit(name):
    return run("systemctl", "show", "--value", "--property", name, "pi-companion").strip()


def until(condition, seconds=400):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(1)
    return found


def said():
    """By the service, since it last started."""
    return " ".join(run("journalctl", "--output=cat", f"_SYSTEMD_INVOCATION_ID={unit('InvocationID')}").split())


def roll():
    found = re.search(r" (?:rolls|heittää) (\d-\d)", said())
    return found and found[1]


def press(*pins, hold=False):
    Path("/run/virtual-pi-buttons").write_text(" ".join(map(str, [1.5 if hold else 0.2, *pins])))
    time.sleep(3)


def choose(item):
    """From the menu, by the words that offer it."""

    def is_offered():
        before = len(said())
        press(SIDE_A)
        return item in until(lambda: said()[before:])

    before = said()
    press(SIDE_A, SIDE_B, hold=True)
    until(lambda: said() != before)
    until(is_offered)
    press(MAIN_A, hold=True)
