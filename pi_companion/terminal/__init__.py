"""The game in a terminal: the board as text, a plain log, and the keys that stand in for the buttons."""

import sys


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
