"""Transcribed videos, each in a numbered folder with the pictures of its doubts. The format's version is 2."""

import shutil
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any, Literal, TypeAlias

import msgspec

from pi_companion.board.orientation import Orientation
from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.match.cube import NoDouble
from pi_companion.match.game import CubeWord
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.validation import check
from pi_companion.rules.sides import Side
from pi_companion.storage.files import home, write_whole
from pi_companion.storage.match_files.mat_writer import write_mat
from pi_companion.storage.typed_files import load_json
from pi_companion.value import Value

FILE_NAME = "transcript.json"
REMEMBERED_GAMES = 64
"""Showing a transcript needs all its games played through, which takes seconds on a Pi."""
CUBE_FACTS: dict[CubeWord, facts.GameFact] = {
    CubeWord.DOUBLE: facts.Doubled(),
    CubeWord.TAKE: facts.Taken(),
    CubeWord.BEAVER: facts.Beavered(),
    CubeWord.RACCOON: facts.Raccooned(),
    CubeWord.PASS: facts.Passed(),
}


class Video(Value):
    """One file of a match. The transcript's times run on from each file into the next."""

    name: str
    path: str = ""
    """Where it was when it was transcribed, if that is known. An uploaded one's is within the transcript's folder."""
    seconds: float = 0.0
    damaged: bool = False


class Scene(Value, omit_defaults=True):
    """Where something happened in the videos, and what was seen."""

    seconds: float
    pictures: tuple[str, ...] = ()
    settled: bool = False
    """Nobody needs to look at it any more."""
    cut_short: bool = False
    """The video ended before the turn did."""
    span: tuple[float, float] | None = None
    """From the first picture of it, such as the throw, to the last."""
    odd_score: bool = False
    """The score here ends the match although play goes on, or does not although play ends."""

    @property
    def since(self) -> float:
        return self.span[0] if self.span else self.seconds

    @property
    def until(self) -> float:
        return self.span[1] if self.span else self.seconds


class Uncorrected(Value):
    """A turn as it stood before the correction of an earlier one changed the position that it starts from."""

    start: str
    """The Position ID that it started from."""
    played: facts.Played
    settled: bool


class _Entry(Value, tag_field="kind", omit_defaults=True):
    """Each entry names its own tag, which its JSON holds under the key "kind"."""


class TranscribedTurn(_Entry, tag="play"):
    """One turn. It has `uncorrected` only while it follows from the correction of an earlier turn."""

    played: facts.Played
    inferred: bool
    scene: Scene
    uncorrected: Uncorrected | None = None


class TranscribedCube(_Entry, tag="cube"):
    """A double, or the answer to one. The rules say whose it is."""

    word: CubeWord
    scene: Scene
    doubtful: bool = False


class TranscribedPosition(_Entry, tag="position"):
    """The game starts, or goes on after turns that were missed, from a Position ID with `player` on roll."""

    player: Side
    position: str
    scene: Scene
    skips_turn: bool = False
    """It is there only because a correction has left one player with two turns in a row."""


class TranscribedImproperDouble(_Entry, tag="improper_double"):
    """The cube was turned against the rules. The game is written as if it had not been."""

    player: Side
    fault: NoDouble
    scene: Scene


TranscribedEntry: TypeAlias = TranscribedTurn | TranscribedCube | TranscribedPosition | TranscribedImproperDouble


def facts_of(entry: TranscribedEntry) -> list[facts.GameFact]:
    match entry:
        case TranscribedTurn(played, inferred):
            return [played] if inferred else [facts.Rolled(played.player, played.rolls[0]), played]
        case TranscribedCube(word):
            return [CUBE_FACTS[word]]
        case TranscribedPosition(player, position):
            return [facts.Edited(player, position)]
    return []


class TranscribedGame(Value):
    """One game of a transcript."""

    entries: tuple[TranscribedEntry, ...]
    light: Seat = Seat.A
    orientation: Orientation | None = None
    """Which way the sides move in the pictures, if that is known."""
    stop: Scene | None = None
    """For a game that ended with neither the last checker nor a pass."""
    resignation: facts.ResignationOffered | None = None
    """With a stop and no resignation, the game is unfinished."""

    @property
    def turns(self) -> list[TranscribedTurn]:
        return [entry for entry in self.entries if isinstance(entry, TranscribedTurn)]

    @property
    def scenes(self) -> list[Scene]:
        """The scenes of its entries and of its stop. There is at least one."""
        return [*(entry.scene for entry in self.entries), *filter(None, [self.stop])]


class DoubtKind(StrEnum):
    """What a person is asked to look at."""

    PLAY = "play"
    CUBE = "cube"
    POSITION = "position"
    IMPROPER_DOUBLE = "improper_double"
    RESULT = "result"
    UNREAD = "unread"
    """A stretch of the video that could not be followed."""


class Doubt(Value):
    """One thing that a person must look at. Games and turns count from 1."""

    kind: DoubtKind
    game: int
    turn: int | None
    """The turn itself, or the one that follows a cube action or a position. None for the other kinds."""
    scene: Scene
    entry: int | None = None
    """Its index among the game's entries."""


class Transcript(Value, kw_only=True):
    """A match as it was read from videos, with every correction that has been made since."""

    version: Literal[2] = 2
    videos: tuple[Video, ...]
    made: str | None = None
    """When it was transcribed, as an ISO date and time."""
    output: str
    terms: Terms
    """Seat A is whoever has the light checkers in the first game."""
    games: tuple[TranscribedGame, ...]
    unread: tuple[Scene, ...] = ()

    @property
    def match(self) -> Match:
        return _match_after(self.terms, self.games)

    def match_after(self, game: int) -> Match:
        """The match at the end of a game. Games count from 1."""
        return _match_after(self.terms, self.games[:game])

    def matches_within(self, game: int) -> tuple[Match, ...]:
        """The match as it stood before each entry of a game, and after its last."""
        return _matches_within_last(self.terms, self.games[:game])

    @property
    def mat(self) -> bytes:
        return write_mat(self.match).encode()

    @property
    def doubts(self) -> list[Doubt]:
        """All that a person still has to look at, in the order of the games."""
        found = [doubt for number, game in enumerate(self.games, 1) for doubt in _doubts(number, game)]
        unread = (scene for scene in self.unread if not scene.settled)
        found += [Doubt(DoubtKind.UNREAD, self.game_at(scene.seconds), None, scene) for scene in unread]
        return sorted(found, key=lambda doubt: doubt.game)

    def game_at(self, seconds: float) -> int:
        """The number of the last game that had begun by then, or 1."""
        starts = (game.scenes[0].seconds for game in self.games)
        return max((number for number, start in enumerate(starts, 1) if start <= seconds), default=1)


@lru_cache(maxsize=REMEMBERED_GAMES)
def _matches_within_last(terms: Terms, games: tuple[TranscribedGame, ...]) -> tuple[Match, ...]:
    matches = [_match_after(terms, games[:-1]).after(facts.GameBegan(games[-1].light))]
    for entry in games[-1].entries:
        matches.append(reduce(Match.after, facts_of(entry), matches[-1]))
    return tuple(matches)


def _match_after(terms: Terms, games: tuple[TranscribedGame, ...]) -> Match:
    if not games:
        return Match.of([facts.MatchBegan(terms)])
    match, resignation = _matches_within_last(terms, games)[-1], games[-1].resignation
    return match.after(resignation).after(facts.ResignationAnswered(accepted=True)) if resignation else match


def _doubts(number: int, game: TranscribedGame) -> Iterator[Doubt]:
    turn = 1
    for index, entry in enumerate(game.entries):
        kind = DoubtKind(str(entry.__struct_config__.tag))
        if is_questionable(entry) and not entry.scene.settled:
            yield Doubt(kind, number, turn, entry.scene, index)
        if isinstance(entry, TranscribedTurn):
            turn += 1
    if game.stop and not game.stop.settled:
        yield Doubt(DoubtKind.RESULT, number, None, game.stop)


def is_questionable(entry: TranscribedEntry) -> bool:
    """Whether an entry is in doubt until somebody has settled it."""
    if isinstance(entry, TranscribedTurn):
        return bool(entry.played.doubtful or entry.played.fault)
    return entry.doubtful if isinstance(entry, TranscribedCube) else True


def folder(number: int) -> Path:
    return home() / "transcripts" / str(number)


def numbers() -> list[int]:
    """The numbers of the stored transcripts, newest first."""
    names = (file.parent.name for file in folder(0).parent.glob(f"*/{FILE_NAME}"))
    return sorted((int(name) for name in names if name.isdecimal()), reverse=True)


def reserve() -> int:
    """Makes the folder for a new transcript, and returns its number."""
    number = max(numbers(), default=0) + 1
    while True:
        try:
            folder(number).mkdir(parents=True)
        except FileExistsError:
            number += 1
        except OSError as error:
            raise InputError(f"Cannot make {folder(number)}: {error.strerror}. Check its permissions.") from None
        else:
            return number


def load(number: int) -> Transcript:
    try:
        return read(folder(number) / FILE_NAME)
    except OSError:
        raise InputError(f"There is no transcript {number}. Make one with pi-companion transcribe.") from None


def read(file: Path) -> Transcript:
    stored = load_json(file, dict[str, Any])
    return check(stored, _Version1).upgraded() if stored.get("version", 1) == 1 else check(stored, Transcript)


def save(number: int, transcript: Transcript) -> None:
    write_whole(folder(number) / FILE_NAME, msgspec.json.encode(transcript))


def delete(number: int) -> None:
    """Deletes its folder, with any uploaded videos. Videos and .mat files that lie elsewhere stay."""
    try:
        shutil.rmtree(folder(number))
    except OSError as error:
        raise InputError(f"Cannot delete {folder(number)}: {error.strerror}.") from None


class _GameOfVersion1(Value):
    """A game with nothing but turns."""

    turns: tuple[TranscribedTurn, ...]
    stop: Scene | None = None
    resignation: facts.ResignationOffered | None = None


class _Version1(Value, kw_only=True):
    """One video's games, as a money session with no cube."""

    version: Literal[1] = 1
    video: str
    output: str
    names: tuple[str, str]
    games: tuple[_GameOfVersion1, ...]

    def upgraded(self) -> Transcript:
        games = tuple(TranscribedGame(game.turns, stop=game.stop, resignation=game.resignation) for game in self.games)
        terms = Terms(length=0, cube=False, own_dice=True, names=self.names)
        return Transcript(videos=(Video(self.video),), output=self.output, terms=terms, games=games)
