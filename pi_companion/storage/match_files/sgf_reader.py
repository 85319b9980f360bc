"""Reads GNU Backgammon's .sgf files into the same games of actions as a .mat file gives."""

import re
from collections.abc import Iterator

from pi_companion.match.terms import without_controls
from pi_companion.rules import BAR, Position, notation
from pi_companion.rules.moves import Counts
from pi_companion.rules.scoring import MAX_CUBE
from pi_companion.storage.match_files.contents import MatError, MatFile, MatGame, WrittenEntry, read_note, variant_named
from pi_companion.storage.match_files.sgf_syntax import COLOURS, LETTERS, Node, main_lines

BACKGAMMON = "6"
"""The game's number in the Smart Game Format."""
CUBE_WORDS = ("double", "take", "drop")
NOTE_PREFIX = "pi-companion: "
"""It marks a comment that this program wrote about a turn."""
PLAY = re.compile(r"([1-6]{2})((?:[a-y][a-xz]){0,4})")
RESULT = re.compile(r"([WB])\+(\d{1,6})")
VARIANT = re.compile(r"(?i)\w+gammon\d?")


def parse_sgf(text: str) -> MatFile:
    match = MatFile()
    for root, *nodes in main_lines(text):
        game = _heading(match, root)
        match.games.append(game)
        game.actions += _actions(nodes, match.variant.checkers)
        if result := RESULT.match(root.value("RE")):
            game.actions.append(WrittenEntry(root.line, "win", COLOURS.index(result[1]), f"Wins {result[2]}"))
        _read_notes(match, nodes)
    return match


def _heading(match: MatFile, root: Node) -> MatGame:
    """Reads the rules into `match`, and gives the game with its players and score."""
    if root.value("GM").strip() != BACKGAMMON:
        raise MatError(root.line, "this .sgf file is of another game than backgammon. Check that it is the right one.")
    rules = root.value("RU").split(":")
    match.variant = variant_named(next(filter(VARIANT.fullmatch, rules), ""), root.line)
    length, white_score, black_score = (_match_figure(root, name) for name in ("length", "ws", "bs"))
    if match.games and length != match.length:
        raise MatError(root.line, "a second match begins here. Put each match in a file of its own.")
    match.length, match.jacoby, match.has_cube = length, "Jacoby" in rules, "NoCube" not in rules
    white, black = (without_controls(root.value(name)).strip() for name in ("PW", "PB"))
    names = white or "White", black or "Black"
    return MatGame(root.line, names, (white_score, black_score), crawford=length > 0 and "CrawfordGame" in rules)


def _match_figure(root: Node, name: str) -> int:
    figures = dict(each.partition(":")[::2] for each in root.properties.get("MI", []))
    text = figures.get(name, "0").strip()
    if not re.fullmatch(r"[0-9]{1,6}", text):
        raise MatError(root.line, f"the match's {name} is {text!r:.20}, which is no number. Save the match again.")
    return int(text)


def _actions(nodes: list[Node], checkers: int) -> Iterator[WrittenEntry]:
    on_roll: int | None = None
    unplayed: tuple[int | None, str] | None = None
    for node in nodes:
        if (colour := node.value("PL").upper()) in COLOURS:
            on_roll = COLOURS.index(colour)
        if node.properties.keys() & {"AW", "AB"}:
            board = _board(node, checkers)
            if unplayed and unplayed[0] not in (None, on_roll):
                # GNU Backgammon stores an illegal play as a roll, and then the position with the opponent on roll.
                mover, dice = unplayed
                yield WrittenEntry(node.line, "roll", mover, f"{dice}: Illegal play", board if mover else board.turned)
            else:
                yield WrittenEntry(node.line, "board", None, "", board)
            unplayed = None
        yield from _cube_settings(node)
        if re.fullmatch(r"[1-6]{2}", node.value("DI")):
            unplayed = on_roll, node.value("DI")
        for player, colour in enumerate(COLOURS):
            if colour in node.properties:
                yield _move(node, player)
                on_roll, unplayed = 1 - player, None


def _move(node: Node, player: int) -> WrittenEntry:
    text = "".join(node.value(COLOURS[player]).split()).lower()
    if text in CUBE_WORDS:
        return WrittenEntry(node.line, text, player, text)
    play = PLAY.fullmatch(text)
    if not play:
        raise MatError(node.line, f"{text!r:.30} is not a play or a cube action. Save the match again.")
    points = [notation.point_name(LETTERS[player].index(letter)) for letter in play[2]]
    moves = (f"{start}/{end}" for start, end in zip(points[::2], points[1::2], strict=True))
    return WrittenEntry(node.line, "roll", player, f"{play[1]}: {' '.join(moves)}")


def _board(node: Node, checkers: int) -> Position:
    """The position that a node sets up, with White on roll."""

    def counts(player: int) -> Counts:
        letters = node.properties.get(f"A{COLOURS[player]}", [])
        on_board = [letters.count(letter) for letter in LETTERS[player][1 : BAR + 1]]
        if sum(on_board) != len(letters) - letters.count("z") or sum(on_board) > checkers:
            raise MatError(node.line, "this position has too many checkers, or an unknown point. Save it again.")
        return (checkers - sum(on_board), *on_board)

    board = Position(counts(0), counts(1))
    if "AE" not in node.properties or board.shared_points:
        raise MatError(node.line, "this position is not a whole board. Save the match again in GNU Backgammon.")
    return board


def _cube_settings(node: Node) -> Iterator[WrittenEntry]:
    if value := node.value("CV"):
        if value not in (str(2**turns) for turns in range(MAX_CUBE.bit_length())):
            raise MatError(node.line, f"{value!r:.20} is not a value of the cube. Save the match again.")
        yield WrittenEntry(node.line, "cube value", None, value)
    if owner := node.value("CP").upper():
        yield WrittenEntry(node.line, "cube owner", COLOURS.index(owner) if owner in COLOURS else None, "")


def _read_notes(match: MatFile, nodes: list[Node]) -> None:
    for node in nodes:
        if note := re.fullmatch(rf"{NOTE_PREFIX}turn (\d{{1,6}}): (.*)", node.value("C")):
            match.notes[len(match.games), int(note[1])] = read_note(note[2])
