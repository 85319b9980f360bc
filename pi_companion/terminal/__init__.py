"""The table in a terminal: what is drawn, and the keys that stand in for the buttons."""

import sys


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
