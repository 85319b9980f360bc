"""Writes a match as an .sgf file, GNU Backgammon's own format."""

from collections.abc import Iterator

from pi_companion.language.club import correction_notes
from pi_companion.language.turns import marks
from pi_companion.match.game import CubeAction, CubeWord, Edit, Ending, Game, Rewind, Turn
from pi_companion.match.match import Match
from pi_companion.rules import BAR, Position, Variant
from pi_companion.storage.match_files.mat_writer import cube_words, player_names
from pi_companion.storage.match_files.sgf_reader import BACKGAMMON, NOTE_PREFIX
from pi_companion.storage.match_files.sgf_syntax import COLOURS, LETTERS, escaped

CUBE_WORDS = {
    CubeWord.DOUBLE: "double",
    CubeWord.TAKE: "take",
    CubeWord.PASS: "drop",
    CubeWord.BEAVER: "double",
    CubeWord.RACCOON: "double",
}


def write_sgf(match: Match, began: str | None = None) -> str:
    """`began` is an ISO date and time. Seat A is White."""
    games = ("\n;".join([_root(match, index, began), *_nodes(game)]) for index, game in enumerate(match.games))
    return "".join(f"(;{game})\n" for game in games)


def _root(match: Match, index: int, began: str | None) -> str:
    terms, game, score = match.terms, match.games[index], match.scores()[index]
    white, black = map(escaped, player_names(terms.names))
    switches = {
        "NoCube": not terms.has_cube,
        "Crawford": bool(terms.length),
        "CrawfordGame": game.crawford,
        "Jacoby": terms.jacoby,
        "Nackgammon": terms.variant is Variant.NACKGAMMON,
        "Hypergammon3": terms.variant is Variant.HYPERGAMMON,
    }
    rules = ":".join(name for name, is_on in switches.items() if is_on)
    properties = [
        f"FF[4]GM[{BACKGAMMON}]CA[UTF-8]AP[pi-companion:1]",
        f"MI[length:{terms.length or 0}][game:{index}][ws:{score[0]}][bs:{score[1]}]PW[{white}]PB[{black}]",
    ]
    occasion = terms.occasion
    day = str(occasion.date or began or "")[:10]
    headers = {"EV": occasion.event, "PC": occasion.site, "RO": str(occasion.round), "DT": day}
    properties += [f"{name}[{escaped(value)}]" for name, value in headers.items() if value]
    if index == 0 and match.corrections:
        properties.append(f"GC[{'. '.join(correction_notes(match))}]")
    if rules:
        properties.append(f"RU[{rules}]")
    if result := game.result:
        is_played_out = result.ending is Ending.PASSED or (
            result.ending is Ending.BORNE_OFF and game.turns[-1].is_legal
        )
        winner = COLOURS[game.seat(result.winner).number]
        properties.append(f"RE[{winner}+{match.points(index)}{'' if is_played_out else 'R'}]")
    return "".join(properties)


def _nodes(game: Game) -> Iterator[str]:
    entries = [entry for entry in game.entries if not isinstance(entry, Rewind)]
    turns = 0
    for index, (entry, following) in enumerate(zip(entries, [*entries[1:], None], strict=False)):
        seat = game.seat(entry.player).number
        match entry:
            case Turn():
                turns += 1
                yield from _turn_nodes(entry, turns, seat)
            case CubeAction():
                for player, word in cube_words(entry, following):
                    yield f"{COLOURS[game.seat(player).number]}[{CUBE_WORDS[word]}]"
            case Edit(position=position, cube=cube):
                yield _board_node(position, seat)
                if index == 0 and cube.value > 1:
                    yield f"CV[{cube.value}]"
                if index == 0 and cube.owner is not None:
                    yield f"CP[{COLOURS[cube.owner].lower()}]"


def _turn_nodes(turn: Turn, number: int, seat: int) -> Iterator[str]:
    dice = f"{max(turn.rolls[0])}{min(turn.rolls[0])}"
    comment = f"C[{NOTE_PREFIX}turn {number}: {escaped(', '.join(marks(turn)))}]" if marks(turn) else ""
    if turn.is_legal:
        letters = "".join(LETTERS[seat][move.start] + LETTERS[seat][move.end] for move in turn.play.moves)
        yield f"{COLOURS[seat]}[{dice}{letters}]{comment}"
    else:
        yield f"PL[{COLOURS[seat]}]DI[{dice}]{comment}"
        yield _board_node(turn.play.result, 1 - seat)


def _board_node(position: Position, on_roll: int) -> str:
    by_seat = (position.opponent, position.mover) if on_roll else (position.mover, position.opponent)
    node = f"PL[{COLOURS[on_roll]}]AE[a:y]"
    for seat, counts in enumerate(by_seat):
        if values := "".join(f"[{LETTERS[seat][point]}]" * counts[point] for point in range(1, BAR + 1)):
            node += f"A{COLOURS[seat]}{values}"
    return node
