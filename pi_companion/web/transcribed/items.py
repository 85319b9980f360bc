"""A transcript as the page lists it: each game is a row of items, any of which may be in doubt."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec.structs import replace

from pi_companion.language import _
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.transcripts import improper_double
from pi_companion.match.cube import why_not_double
from pi_companion.match.match import Match
from pi_companion.storage.transcript_edits import entries_together, is_answer
from pi_companion.storage.transcripts import (
    Scene,
    TranscribedCube,
    TranscribedEntry,
    TranscribedImproperDouble,
    TranscribedPosition,
    TranscribedTurn,
    Transcript,
    is_questionable,
)
from pi_companion.value import Value


class Kind(StrEnum):
    """What an item is."""

    TURN = "turn"
    DOUBLE = "double"
    POSITION = "position"
    IMPROPER_DOUBLE = "improperDouble"
    UNREAD = "unread"
    RESULT = "result"


KINDS = {
    TranscribedTurn: Kind.TURN,
    TranscribedCube: Kind.DOUBLE,
    TranscribedPosition: Kind.POSITION,
    TranscribedImproperDouble: Kind.IMPROPER_DOUBLE,
}


class Item(Value):
    """One thing that can be looked at and corrected. A double and its answer are one item."""

    kind: Kind
    entry: int
    """The index of its first entry in the game, or else of the entry that follows it."""
    scene: Scene
    before: Match
    after: Match
    entries: tuple[TranscribedEntry, ...] = ()
    is_open: bool = False
    """Nobody has checked it yet, and somebody should."""
    contradiction: str = ""
    """Why it cannot be right together with the rest of the transcript. Only a correction clears this."""
    stretch: int | None = None
    """For an unread stretch, its index in the transcript."""

    @property
    def in_doubt(self) -> bool:
        return self.is_open or bool(self.contradiction)

    @property
    def phrasing(self) -> Phrasing:
        return Phrasing(buttons=False).in_game(self.before.games[-1], self.before.terms)


def items_of(transcript: Transcript) -> list[list[Item]]:
    """For each game, its items in the order of time. The last is its result, or an unread stretch after that."""
    return [
        _with_unread(transcript, game, list(_items(transcript, game))) for game in range(1, len(transcript.games) + 1)
    ]


def _items(transcript: Transcript, game: int) -> Iterator[Item]:
    transcribed, matches = transcript.games[game - 1], transcript.matches_within(game)
    for index, entry in enumerate(transcribed.entries):
        if is_answer(entry):
            continue
        entries = entries_together(transcribed, index)
        scene = replace(entry.scene, span=(entry.scene.since, entries[-1].scene.until))
        is_open = any(is_questionable(each) and not each.scene.settled for each in entries)
        item = Item(
            KINDS[type(entry)], index, scene, matches[index], matches[index + len(entries)], tuple(entries), is_open
        )
        player = item.before.games[-1].player
        if item.kind is Kind.DOUBLE and (fault := why_not_double(item.before, player, allow_dead_cube=True)):
            item = replace(item, contradiction=improper_double(player, fault, item.phrasing))
        yield item
    ended = transcript.match_after(game)
    is_open = transcribed.stop is not None and not transcribed.stop.settled
    result = Item(Kind.RESULT, len(transcribed.entries), transcribed.scenes[-1], matches[-1], ended, is_open=is_open)
    was_over = 0 < (transcript.terms.length or 0) <= max(ended.games[-1].score)
    if transcript.terms.length and ended.winner and not was_over and game < len(transcript.games):
        why = _("This ends the match, and yet another game follows. Check the results and the match's length.")
        result = replace(result, contradiction=why)
    yield result


def _with_unread(transcript: Transcript, game: int, items: list[Item]) -> list[Item]:
    for stretch, scene in enumerate(transcript.unread):
        if transcript.game_at(scene.seconds) == game:
            place = next((at for at, item in enumerate(items) if item.scene.seconds > scene.seconds), len(items))
            if place < len(items):
                entry, match = items[place].entry, items[place].before
            else:
                entry, match = items[-1].entry, items[-1].after
            items.insert(
                place, Item(Kind.UNREAD, entry, scene, match, match, is_open=not scene.settled, stretch=stretch)
            )
    return items
