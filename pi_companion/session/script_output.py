"""Turns the referee's announcements, which may change with any release, into the stable events for scripts."""

import os
import queue
import threading
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Literal

import msgspec

from pi_companion.match.game import CubeAction
from pi_companion.match.match import Match
from pi_companion.messages import announcements as say
from pi_companion.messages import script_events as script
from pi_companion.messages.output import Message
from pi_companion.messages.script_events import ScriptEvent
from pi_companion.messages.status import Status

REVISIONS: dict[type, Literal["undo", "edit", "score", "camera"]] = {
    say.Undone: "undo",
    say.Edited: "edit",
    say.ScoreCorrected: "score",
    say.Revised: "camera",
}
LAST_LINES_SECONDS = 2.0
"""How long the program's end waits for a reader to take what is left."""


class ScriptOutput:
    """An output that hands each event to `send`. A lesson gives no events."""

    def __init__(self, send: Callable[[ScriptEvent], None]) -> None:
        self.send = send
        self._seconds: list[int] = []

    def show(self, messages: list[Message], status: Status) -> None:
        if status.coaching.study or status.match.closed:
            return
        for event in _events(messages, status):
            self.send(event)
        if status.match.terms.clock and status.match.games and status.clocks.seconds != self._seconds:
            first, second, delay = self._seconds = status.clocks.seconds
            self.send(script.ClocksEvent(game=len(status.match.games), reserves=(first, second), delay=delay))


class JsonLines(ScriptOutput):
    """An output that writes each event as a line of JSON. A thread does the writing, so no reader can hold up play."""

    def __init__(self, descriptor: int, on_reader_gone: Callable[[], None]) -> None:
        self._waiting: queue.SimpleQueue[ScriptEvent | None] = queue.SimpleQueue()
        super().__init__(self._waiting.put)
        self._thread = threading.Thread(target=self._write, args=(descriptor, on_reader_gone), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(LAST_LINES_SECONDS)

    def _write(self, descriptor: int, on_reader_gone: Callable[[], None]) -> None:
        try:
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                while event := self._waiting.get():
                    stream.write(msgspec.json.encode(event) + b"\n")
                    stream.flush()
        except OSError:
            on_reader_gone()


def _events(messages: list[Message], status: Status) -> Iterator[ScriptEvent]:
    """One picture may settle several turns, end a game and begin the next, so each message is placed in its game."""
    for index, message in enumerate(messages):
        later = messages[index + 1 :]
        match, number = status.match, len(status.match.games) - _count(later, say.Seated)
        if number < 1:
            match, number = status.earlier_match, len(status.earlier_match.games)
        if number:
            in_this_game = list(takewhile(lambda each: not isinstance(each, say.Seated), later))
            turns = len(match.games[number - 1].turns) - _count(in_this_game, say.LegalPlay)
            if event := _event(message, match, number, turns):
                yield event


def _count(messages: list[Message], kind: type) -> int:
    return sum(isinstance(message, kind) for message in messages)


def _event(message: Message, match: Match, number: int, turns: int) -> ScriptEvent | None:
    """The event for a message that came when game `number` had so many turns."""
    game = match.games[number - 1]
    then = next((each for each in reversed((*game.history, game)) if len(each.turns) == turns), game)
    match message:
        case say.Seated() | say.BoardAgrees():
            return script.SetUpEvent(
                game=number,
                names=match.terms.names,
                light=game.light.number,
                score=game.score,
                length=match.terms.length,
                variant=match.terms.variant,
                crawford=game.crawford,
                position=then.position.id,
                on_roll=then.player,
            )
        case say.Rolled():
            return script.RollEvent(game=number, player=message.player, dice=message.dice)
        case say.LegalPlay():
            return script.PlayEvent(
                game=number,
                turn=turns,
                player=message.player,
                rolls=game.turns[turns - 1].rolls,
                play=str(message.play),
                position=message.play.result.id,
                fault=message.fault,
                doubtful=message.doubtful,
            )
        case say.IllegalPlay():
            return script.IllegalPlayEvent(game=number, player=message.player, fault=message.violation.fault)
        case say.Question():
            asked_about = message.candidates[message.index]
            return script.QuestionEvent(
                game=number,
                player=message.player,
                asked=message.asked,
                play=str(asked_about.play) if asked_about.play else None,
                position=asked_about.result.id,
            )
        case CubeAction():
            return script.CubeEvent(game=number, player=message.player, action=message.word, value=message.value)
        case say.GameWon():
            return script.ResultEvent(
                game=number,
                winner=message.winner,
                name=match.terms.names[game.seat(message.winner).number],
                points=message.points,
                ending=message.ending,
                score=match.scores()[number],
                match_over=match.winner is not None and number == len(match.games),
            )
        case _ if cause := REVISIONS.get(type(message)):
            return script.RevisionEvent(
                game=number,
                cause=cause,
                plays=tuple(str(each.play) for each in then.turns),
                position=then.position.id,
                on_roll=then.player,
                cube=then.cube.value,
                score=match.scores()[-1] if cause == "score" else game.score,
            )
    return None
