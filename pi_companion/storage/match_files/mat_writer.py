"""Writes a match as a .mat file that GNU Backgammon imports without a warning."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pi_companion.language.club import correction_notes
from pi_companion.language.phrases import counted
from pi_companion.language.turns import marks
from pi_companion.match.game import CubeAction, CubeWord, Edit, Ending, Entry, Game, Rewind, Turn
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat
from pi_companion.rules import Variant
from pi_companion.rules.sides import Side
from pi_companion.rules.situation import xg_board
from pi_companion.storage.match_files import snowie

LEFT_WIDTH = 33
MIN_LINE_WIDTH = 20
"""GNU Backgammon 1.07 reads on past the end of a shorter line, into what is left of the one before."""
MAX_NAME_BYTES = 31
CUBE_WORDS = {
    CubeWord.DOUBLE: " Doubles => {}",
    CubeWord.TAKE: " Takes",
    CubeWord.PASS: " Drops",
    CubeWord.BEAVER: " Beavers => {}",
    CubeWord.RACCOON: " Raccoons => {}",
}
VARIATIONS = {
    Variant.BACKGAMMON: "Backgammon",
    Variant.NACKGAMMON: "NackGammon",
    Variant.HYPERGAMMON: "HyperGammon (3)",
}
"""GNU Backgammon needs these very words."""
REDOUBLES = (CubeWord.BEAVER, CubeWord.RACCOON)


def write_mat(match: Match, began: str | None = None) -> str:
    """`began` is an ISO date and time. Seat A is the left column."""
    terms, names = match.terms, player_names(match.terms.names)
    occasion = terms.occasion
    tags = {
        "Site": occasion.site or "pi-companion",
        "Event": occasion.event,
        "Round": str(occasion.round),
        "Variation": VARIATIONS[terms.variant],
        "EventDate": str(occasion.date or began or "")[:10].replace("-", "."),
    }
    switches = {"Crawford": True} if terms.length else {"Jacoby": terms.jacoby, "Beaver": terms.beavers}
    tags |= {name: "On" if is_on else "Off" for name, is_on in switches.items()}
    if not terms.has_cube:
        tags["CubeLimit"] = "1"
    # A header has no way to hold a double quote.
    lines = ['; [{} "{}"]'.format(name, value.replace('"', "'")) for name, value in tags.items() if value]
    # GNU Backgammon warns of any comment inside a game, so the notes all come first.
    lines += [f"; In game {number}, {note}" for number, game in enumerate(match.games, 1) for note in notes(game)]
    lines += [f"; {note}" for note in correction_notes(match)]
    lines += ["", f" {terms.length or 0} point match"]
    for index, (game, score) in enumerate(zip(match.games, match.scores(), strict=False)):
        lines += ["", f" Game {index + 1}", f" {f'{names[0]} : {score[0]}':{LEFT_WIDTH + 2}}  {names[1]} : {score[1]}"]
        lines += _game_lines(game)
        if game.result:
            ends_match = terms.length and match.winner and game is match.games[-1]
            text = f" Wins {counted(match.points(index), 'point')}{' and the match' if ends_match else ''}"
            indent = 5 if game.seat(game.result.winner) is Seat.A else LEFT_WIDTH + 6
            lines.append(" " * indent + text)
    return "\n".join(lines) + "\n"


def notes(game: Game) -> Iterator[str]:
    """What the columns cannot say."""
    turn = 0
    for entry in _last_edits_only(game.entries):
        if isinstance(entry, Turn):
            turn += 1
            if found := marks(entry):
                yield f"turn {turn}: {', '.join(found)}"
        elif isinstance(entry, Edit):
            yield f"before turn {turn + 1}: the position was set by hand"
        elif isinstance(entry, Rewind):
            yield f"before turn {turn + 1}: play went back past a roll already shown"
    if game.result and game.result.ending is Ending.TIME:
        yield "the loser ran out of time"


def player_names(names: tuple[str, str]) -> list[str]:
    """Colons, semicolons and a comma before a number all mean something on the line of names."""
    plain = (" ".join(re.sub(r"[:;#,]", " ", name).split()) for name in names)
    cut = [name.encode()[: MAX_NAME_BYTES - 2].decode(errors="ignore").strip() for name in plain]
    distinct = cut[0].lower() != cut[1].lower() and all(cut)
    return cut if distinct else [f"{name} {seat.name}".strip() for name, seat in zip(cut, Seat, strict=True)]


def cube_words(action: CubeAction, following: Entry | None) -> Iterator[tuple[Side, CubeWord]]:
    """Who is written as saying what. In a file, a redouble implies the take before it, and is itself taken."""
    is_redoubled = isinstance(following, CubeAction) and following.word in REDOUBLES
    if not (action.word is CubeWord.TAKE and is_redoubled):
        yield action.player, action.word
    if action.word in REDOUBLES and not is_redoubled:
        yield action.player.other, CubeWord.TAKE


def _last_edits_only(entries: Sequence[Entry]) -> list[Entry]:
    """Of several edits in a row, the last says it all."""
    pairs = zip_longest(entries, entries[1:])
    return [entry for entry, following in pairs if not (isinstance(entry, Edit) and isinstance(following, Edit))]


def _game_lines(game: Game) -> list[str]:
    lines: list[str] = []
    number, left_is_open = 0, False
    for column, text in _cells(game):
        if column is None:
            lines.append(text)
        elif column and left_is_open:
            lines[-1] = f"{lines[-1]:{LEFT_WIDTH + 4}}  {text}"
        else:
            number += 1
            indent = " " * (LEFT_WIDTH + 1) if column else ""
            lines.append(f"{number:3}) {indent}{text}")
        left_is_open = column == 0 and "Illegal" not in text
    return [line.ljust(MIN_LINE_WIDTH) for line in lines]


def _cells(game: Game) -> Iterator[tuple[int | None, str]]:
    """Each entry's column and text. A line of its own has no column."""
    entries = [entry for entry in _last_edits_only(game.entries) if not isinstance(entry, Rewind)]
    if game.result and not entries:
        # GNU Backgammon ignores the result of a game that nothing has begun.
        yield None, f"; Set Pos={xg_board(game.position)}/0"
    begun = edited = False
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        begun |= not isinstance(entry, Edit)
        column = game.seat(entry.player).number
        match entry:
            case Turn():
                yield column, _turn_text(entry, column, as_position=edited)
                edited = False
            case CubeAction():
                for player, word in cube_words(entry, following):
                    yield game.seat(player).number, CUBE_WORDS[word].format(entry.value)
            case Edit() if begun:
                # In mid-game GNU Backgammon may give a `Set Pos` to the wrong side, so the next play carries the edit.
                edited = True
            case Edit(player, position, cube):
                from_left = position if game.side(Seat.A) is player else position.turned
                yield None, f"; Set Pos={xg_board(from_left)}/{-cube.pips if cube.owner == 0 else cube.pips}"


def _turn_text(turn: Turn, column: int, *, as_position: bool) -> str:
    roll = f"{max(turn.rolls[0])}{min(turn.rolls[0])}:"
    if as_position or not turn.is_legal:
        return f"{roll} {snowie.write_position(turn.play.result, column)}"
    moves = [f"{move.start}/{move.end}{'*' if move.hits else ''}" for move in turn.play.moves]
    return " ".join([roll, *moves])
