"""The Smart Game Format as GNU Backgammon uses it: games of nodes, and the letters that name points."""

import re
from dataclasses import dataclass, field

from pi_companion.storage.match_files.contents import MatError

COLOURS = ("W", "B")
"""White is the first player, and stands where a .mat file has its left column."""
LETTERS = ("zabcdefghijklmnopqrstuvwxy", "zxwvutsrqponmlkjihgfedcbay")
"""For each player, the letter of each place in their own numbering, from off to the bar."""

START = re.compile(r"[\s\ufeff]*\(\s*;")
TOKEN = re.compile(r"\s*+(?:(?P<mark>[();])|(?P<name>[A-Z]++)|\[(?P<value>(?:[^\\\]]++|\\.)*+)\])", re.DOTALL)
MAX_NODES_A_GAME = 2000


@dataclass(slots=True)
class Node:
    """One node of a game: the line on which it begins, and each property's values."""

    line: int
    properties: dict[str, list[str]] = field(default_factory=dict)

    def value(self, name: str) -> str:
        """The property's first value, or an empty text."""
        return next(iter(self.properties.get(name, [])), "")


def is_sgf(text: str) -> bool:
    return START.match(text) is not None


def escaped(text: str) -> str:
    return re.sub(r"([\\\]])", r"\\\1", text)


def main_lines(text: str) -> list[list[Node]]:
    """The nodes of each game. Where a game branches, its first branch is the one that was played."""
    text = re.sub(r"\r\n?", "\n", text).replace("\ufeff", " ").rstrip("\x1a \t\n")
    games: list[list[Node]] = []
    values: list[str] | None = None
    depth, at, line, on_main_line = 0, 0, 1, True
    while at < len(text):
        token = TOKEN.match(text, at)
        if not token or (token["mark"] != "(" and not depth):
            rest = text[at:]
            line += rest[: len(rest) - len(rest.lstrip())].count("\n")
            raise MatError(line, f"{rest.strip()!r:.30} is not part of an .sgf game. Is the file cut off or damaged?")
        line += text.count("\n", at, token.end())
        at = token.end()
        if token["mark"] == "(":
            if not depth:
                games.append([])
                on_main_line = True
            depth += 1
        elif token["mark"] == ")":
            depth -= 1
            on_main_line = False
        elif not on_main_line:
            continue
        elif token["mark"] == ";":
            games[-1].append(Node(line))
            values = None
            if len(games[-1]) > MAX_NODES_A_GAME:
                raise MatError(line, f"this game has over {MAX_NODES_A_GAME} nodes. Check that it is the right file.")
        elif token["name"] and games[-1]:
            values = games[-1][-1].properties.setdefault(token["name"], [])
        elif token["value"] is not None and values is not None:
            values.append(re.sub(r"\\(.)", r"\1", token["value"], flags=re.DOTALL))
        else:
            raise MatError(line, "a value belongs to no node or property. Save the match again.")
    if depth or not all(games):
        raise MatError(line, "the file is cut off in the middle of a game. Save or copy it again.")
    return games
