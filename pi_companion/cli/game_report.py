"""One stored game, for a person or a script."""

from collections.abc import Iterator

from pi_companion.language.phrases import counted, roll
from pi_companion.language.turns import marks
from pi_companion.match.game import CubeAction, Edit, Entry, Game, Turn
from pi_companion.match.match import Match
from pi_companion.messages.codec import dump_turn
from pi_companion.value import Json


def game_fields(match: Match, index: int) -> Json:
    game = match.games[index]
    return {
        "light": game.light.number,
        "crawford": game.crawford,
        "entries": [_entry_fields(game, entry) for entry in game.entries],
        "winner": game.result and game.seat(game.result.winner).number,
        "points": match.points(index),
        "ending": game.result and game.result.ending,
    }


def _entry_fields(game: Game, entry: Entry) -> Json:
    match entry:
        case Turn(player):
            return {"kind": "play"} | dump_turn(entry) | {"player": game.seat(player).number}
        case CubeAction(player, word, value):
            return {"kind": word, "player": game.seat(player).number, "cube": value}
        case Edit(player, position):
            return {"kind": "edit", "player": game.seat(player).number, "position": position.id}
    return {"kind": "rewind"}


def game_lines(match: Match, index: int) -> Iterator[str]:
    game, names = match.games[index], match.terms.names
    width = max(map(len, names))
    turn = 0
    yield f"\nGame {index + 1}{' (Crawford)' if game.crawford else ''}: {names[game.light.number]} plays light"
    for entry in game.entries:
        if isinstance(entry, Turn):
            turn += 1
            text = f"{roll(entry.rolls[0])}  {str(entry.play) or 'no move'}"
            text += "".join(f"  [{mark}]" for mark in marks(entry))
        elif isinstance(entry, CubeAction):
            text = f"{entry.word} (cube {entry.value})"
        elif isinstance(entry, Edit):
            text = f"is on roll in the edited position {entry.position.id}"
        else:
            yield "      [play went back to here, past a roll already shown]"
            continue
        yield f"{turn if isinstance(entry, Turn) else '':4}  {names[game.seat(entry.player).number]:{width}}  {text}"
    if game.result:
        winner = names[game.seat(game.result.winner).number]
        yield f"      {winner} wins {counted(match.points(index), 'point')} ({game.result.ending})"
