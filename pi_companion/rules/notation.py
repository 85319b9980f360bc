"""Plays as text: `24/18*/13 6/5(2)`."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from pi_companion.rules.moves import BAR, OFF, Dice, Move

MAX_LENGTH = 200
NAMES = {BAR: "bar", OFF: "off"}
POINTS = {str(point): point for point in range(OFF, BAR + 1)} | {name: point for point, name in NAMES.items()}
PATH = re.compile(r"(\w+(?:/\w+\*?)+)(?:\(([1-4])\))?(\*?)")


def point_name(point: int) -> str:
    return NAMES.get(point, str(point))


def paths(moves: Iterable[Move]) -> list[tuple[Move, ...]]:
    """The way that each checker went, with a stop only where it hit."""
    found: list[list[Move]] = []
    for move in sorted(moves, key=lambda move: (-move.start, -move.end)):
        path = next((path for path in found if path[-1].end == move.start), None)
        if path is None:
            found.append([move])
        elif path[-1].hits:
            path.append(move)
        else:
            path[-1] = Move(path[-1].start, move.end, move.hits)
    return list(map(tuple, found))


def write(moves: Iterable[Move]) -> str:
    """Writes moves as GNU Backgammon does: one checker's steps are joined, and a repeat is counted."""
    ways = paths(moves)
    unmarked = {move.end for path in ways for move in path if move.hits}
    words = []
    points_visited = Counter((path[0].start, *(move.end for move in path)) for path in ways)
    for (start, *stops), count in points_visited.items():
        steps = [point_name(stop) + ("*" if stop in unmarked else "") for stop in stops]
        unmarked -= set(stops)
        words.append("/".join([point_name(start), *steps]) + (f"({count})" if count > 1 else ""))
    return " ".join(words)


def read_roll(text: str) -> Dice | None:
    """Reads a roll that is written 31, 3-1 or the like. Anything else gives None."""
    dice = re.fullmatch(r"\s*([1-6])\W*([1-6])\s*", text)
    return (int(dice[1]), int(dice[2])) if dice else None


def _words(text: str) -> list[str]:
    """One word for each checker's way, however it was spaced, and with a dash read as a slash."""
    text = re.sub(r"\s+(?=[(*])", "", text.lower())
    text = re.sub(r"\s*[/-]\s*", "/", text)
    return text.replace(",", " ").split()


def read(text: str) -> list[Move]:
    """Reads the moves of a play as they are written. Each may span several dice."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"A play takes at most {MAX_LENGTH} characters. Write it like 13/7 8/7.")
    moves = []
    for word in _words(text):
        match = PATH.fullmatch(word)
        stops = (match[1] + match[3]).split("/") if match else []
        if not match or any(stop.rstrip("*") not in POINTS for stop in stops):
            raise ValueError(f"{word!r} is not a move. Write it like 13/7, bar/22, 6/off or 8/5(2).")
        for start, end in list(pairwise(stops)) * int(match[2] or 1):
            move = Move(POINTS[start.rstrip("*")], POINTS[end.rstrip("*")], end.endswith("*"))
            if move.start in (OFF, move.end) or move.end == BAR:
                raise ValueError(f"{word!r} is not a move. Go from a point or the bar to another point or off.")
            moves.append(move)
    return moves
