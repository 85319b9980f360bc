"""Transcribed videos, each in a numbered folder with the pictures of its doubtful turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.rules.sides import Side
from pi_companion.storage.files import home, write_whole
from pi_companion.storage.match_files.mat_writer import write_mat
from pi_companion.storage.typed_files import load_json
from pi_companion.value import Value

FILE_NAME = "transcript.json"


class Scene(Value):
    """Where something happened in the video, and what was seen."""

    seconds: float
    pictures: tuple[str, ...] = ()
    settled: bool = False
    cut_short: bool = False
    """The video ended before the turn did."""


class Uncorrected(Value):
    """A turn as it stood before the correction of an earlier one changed the position that it starts from."""

    start: str
    """The Position ID that it started from."""
    played: facts.Played
    settled: bool


class FilmedTurn(Value, omit_defaults=True):
    """One turn of a transcript. It has `uncorrected` only while it follows from the correction of an earlier turn."""

    played: facts.Played
    inferred: bool
    scene: Scene
    uncorrected: Uncorrected | None = None

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.played.doubtful or self.played.fault) and not self.scene.settled


class FilmedGame(Value):
    turns: tuple[FilmedTurn, ...]
    stop: Scene | None = None
    """For a game that did not go to the last checker."""
    resignation: facts.ResignationOffered | None = None

    def history(self) -> Iterator[facts.Fact]:
        yield facts.GameBegan(Seat.A)
        for turn in self.turns:
            if not turn.inferred:
                yield facts.Rolled(turn.played.player, turn.played.rolls[0])
            yield turn.played
        if self.resignation:
            yield from (self.resignation, facts.ResignationAnswered(accepted=True))


@dataclass(frozen=True, slots=True)
class Doubt:
    """Games and turns count from 1. With no turn, it is the game's result that is not known."""

    game: int
    turn: int | None
    scene: Scene


class Transcript(Value, kw_only=True):
    version: Literal[1] = 1
    video: str
    output: str
    names: tuple[str, str]
    """Of light and of dark."""
    games: tuple[FilmedGame, ...]

    @property
    def match(self) -> Match:
        """A money session with no cube, because the camera does not follow the cube."""
        began = facts.MatchBegan(Terms(length=0, cube=False, own_dice=True, names=self.names))
        return Match.of([began, *(fact for game in self.games for fact in game.history())])

    @property
    def mat(self) -> bytes:
        return write_mat(self.match).encode()

    @property
    def doubts(self) -> list[Doubt]:
        found = []
        for number, game in enumerate(self.games, 1):
            found += [Doubt(number, nth, turn.scene) for nth, turn in enumerate(game.turns, 1) if turn.is_in_doubt]
            found += [Doubt(number, None, game.stop)] if game.stop and not game.stop.settled else []
        return found

    def name(self, side: Side) -> str:
        return self.names[side is Side.DARK]


def folder(number: int) -> Path:
    return home() / "transcripts" / str(number)


def numbers() -> list[int]:
    """Newest first."""
    names = (file.parent.name for file in folder(0).parent.glob(f"*/{FILE_NAME}"))
    return sorted((int(name) for name in names if name.isdecimal()), reverse=True)


def reserve() -> int:
    """Makes the folder for a new one."""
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
        return load_json(folder(number) / FILE_NAME, Transcript)
    except OSError:
        raise InputError(f"There is no transcript {number}. Make one with pi-companion transcribe.") from None


def save(number: int, transcript: Transcript) -> None:
    write_whole(folder(number) / FILE_NAME, msgspec.json.encode(transcript))
