"""Small parts that several kinds of sentence use."""

from collections.abc import Iterable
from functools import reduce

from pi_companion.language import _, ngettext
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side


def listed(items: Iterable[str]) -> str:
    *most, last = [*items] or [""]
    return _("{some} and {last}", some=", ".join(most), last=last) if most else last


def either(items: Iterable[str]) -> str:
    return reduce(lambda one, other: _("{one} or {other}", one=one, other=other), items)


def joined(*sentences: object) -> str:
    """Joins the sentences with spaces, and leaves out any that is empty or false."""
    return " ".join(str(each) for each in sentences if each)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def colour(side: Side) -> str:
    return _("light") if side is Side.LIGHT else _("dark")


def checkers(count: int, side: Side) -> str:
    if side is Side.LIGHT:
        return ngettext("{count} light", "{count} light", count)
    return ngettext("{count} dark", "{count} dark", count)


def points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count)


def roll(dice: Dice) -> str:
    return f"{max(dice)}-{min(dice)}"


def counted(count: int, thing: str) -> str:
    """A count with its noun, for the command line and match files, which are in English."""
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"
