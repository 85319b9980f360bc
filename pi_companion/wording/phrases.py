"""Small parts that several kinds of sentence use."""

from collections.abc import Iterable

from pi_companion.rules import BAR, OFF
from pi_companion.rules.moves import Dice


def listed(items: Iterable[str], last_joint: str = "and") -> str:
    *most, last = [*items] or [""]
    return f"{', '.join(most)} {last_joint} {last}" if most else last


def point(number: int) -> str:
    return {BAR: "the bar", OFF: "off the board"}.get(number, f"the {number}-point")


def roll(dice: Dice) -> str:
    return f"{max(dice)}-{min(dice)}"


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
