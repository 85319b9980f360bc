"""The corrections that a browser can post, and the place in the transcript at which each leaves it."""

from typing import Annotated, TypeAlias, assert_never

from msgspec import Meta

from pi_companion.board.orientation import Orientation
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.match.game import CubeWord
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.storage import transcript_edits as edits
from pi_companion.storage import transcript_history, transcripts
from pi_companion.storage.transcripts import Transcript
from pi_companion.value import Value
from pi_companion.web.transcribed.items import Item, Kind, items_of
from pi_companion.web.transcribed.views import ENDINGS, item_at, revision

Die: TypeAlias = Annotated[int, Meta(ge=1, le=6)]
Place: TypeAlias = tuple[int, int]
"""A game and one of its items, both counted from 1."""


class _Change(Value, tag_field="change", tag=str.lower):
    """Its JSON holds its class's name, in small letters, under the key "change"."""


class Turn(_Change):
    """Corrects the turn, or with `insert` puts a new one before the item."""

    player: Side
    dice: tuple[Die, Die]
    play: str
    illegal: bool = False
    insert: bool = False


class Double(_Change):
    """Corrects the double's answer, or with `insert` puts a new double before the item."""

    answer: CubeWord
    insert: bool = False


class Result(_Change):
    """Corrects how the game ended, or with `insert` ends it before the item. No ending leaves it unfinished."""

    ending: Annotated[int, Meta(ge=0, lt=len(ENDINGS))] | None
    insert: bool = False


class Board(_Change):
    """Corrects the position from which play goes on."""

    light: tuple[int, ...]
    dark: tuple[int, ...]


class Confirm(_Change):
    """Marks the item as checked."""


class Remove(_Change):
    """Removes the item. Without its result, a game is joined to the next."""


class Undo(_Change):
    """Takes back the last correction, wherever it was."""


class AddGame(_Change):
    """Adds an empty game after this one."""


class RemoveGame(_Change):
    """Removes this game."""


class SwapPlayers(_Change):
    """Gives the light checkers of this game to the other player."""


class Lie(_Change):
    """Says which way the board lies in this game's pictures."""

    homes_on_right: bool
    light_at_bottom: bool


class Heading(_Change):
    """Corrects the names and the length of the match."""

    names: tuple[str, str]
    length: int


Change: TypeAlias = (
    Turn | Double | Result | Board | Confirm | Remove | Undo | AddGame | RemoveGame | SwapPlayers | Lie | Heading
)


class Correction(Value):
    """One change, made at one item of one revision of a transcript."""

    transcript: int
    revision: int
    game: int
    item: int
    change: Change


def apply(correction: Correction) -> Place:
    """Stores the correction, and gives the place to show next."""
    number, change, place = correction.transcript, correction.change, (correction.game, correction.item)
    old = transcripts.load(number)
    if revision(old) != correction.revision:
        raise InputError(_("The transcript has just been changed elsewhere. Look at it again."))
    old_games = items_of(old)
    if isinstance(change, Undo):
        return _first_difference(old_games, items_of(transcript_history.undo(number))) or place
    item = item_at(old_games, *place)
    new = _changed(old, correction.game, item, change)
    transcript_history.store(number, new)
    return _next_place(place, item, change, items_of(new))


def _changed(old: Transcript, game: int, item: Item, change: Change) -> Transcript:
    entry = item.entry
    if not item.entries and not _fits_without_entries(item, change):
        raise InputError("That correction is not for this kind of item.")
    match change:
        case Turn(player, (first, second), play, illegal, insert):
            dice = max(first, second), min(first, second)
            if insert:
                return edits.insert_turn(old, game, entry, player, dice, play, illegal=illegal)
            return edits.correct_turn(old, game, entry, dice, play, illegal=illegal)
        case Double(answer, insert):
            return (edits.insert_double if insert else edits.correct_double)(old, game, entry, answer)
        case Result(ending, insert):
            resignation = None if ending is None else ENDINGS[ending]
            if insert:
                return edits.insert_result(old, game, entry, resignation)
            return edits.correct_result(old, game, resignation)
        case Board(light, dark):
            return edits.correct_position(old, game, entry, _position(light, dark, item.after.games[-1].player))
        case Confirm() if item.stretch is not None:
            return edits.confirm_unread(old, item.stretch)
        case Confirm():
            return edits.confirm_entry(old, game, entry)
        case Remove():
            return edits.remove_result(old, game) if item.kind is Kind.RESULT else edits.remove_entry(old, game, entry)
        case AddGame():
            return edits.insert_game(old, game)
        case RemoveGame():
            return edits.remove_game(old, game)
        case SwapPlayers():
            return edits.swap_players(old, game)
        case Lie(homes_on_right, light_at_bottom):
            return edits.orient(old, game, Orientation(homes_on_right, light_at_bottom))
        case Heading(names, length):
            return edits.correct_terms(old, (names[0].strip(), names[1].strip()), length)
        case Undo():
            raise AssertionError
        case _:
            assert_never(change)


def _fits_without_entries(item: Item, change: Change) -> bool:
    """A result or an unread stretch has the index of the entry after it, which must not be changed in its place."""
    if isinstance(change, Turn | Double):
        return change.insert
    if isinstance(change, Remove):
        return item.kind is Kind.RESULT
    return not isinstance(change, Board)


def _position(light: tuple[int, ...], dark: tuple[int, ...], on_roll: Side) -> Position:
    try:
        return Position(light, dark) if on_roll is Side.LIGHT else Position(dark, light)
    except ValueError as error:
        raise InputError(str(error)) from None


def _next_place(place: Place, item: Item, change: Change, new: list[list[Item]]) -> Place:
    """Settling a doubt leads on to the next one, and an insertion to what follows it. All else stays where it was."""
    game, nth = place
    if isinstance(change, AddGame):
        return game + 1, 1
    if isinstance(change, RemoveGame):
        return min(game, len(new)), 1
    if isinstance(change, Turn | Double | Result) and change.insert:
        return place if isinstance(change, Result) else (game, nth + 1)
    if item.is_open and isinstance(change, Turn | Double | Result | Board | Confirm):
        doubts = [(each, at) for each, items in enumerate(new, 1) for at, it in enumerate(items, 1) if it.in_doubt]
        return next((doubt for doubt in doubts if doubt >= place), place)
    return place


def _first_difference(old: list[list[Item]], new: list[list[Item]]) -> Place | None:
    for game, (old_items, items) in enumerate(zip(old, new, strict=False), 1):
        for nth, (was, item) in enumerate(zip(old_items, items, strict=False), 1):
            if _content(was) != _content(item):
                return game, nth
    return None


def _content(item: Item) -> object:
    """Equal for two items unless a correction has changed one of them."""
    return item.kind, item.entries, item.scene, item.after.games[-1].result
