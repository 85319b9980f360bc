"""Keeps the latest events and their pictures in memory, so that a wrong verdict can be reported."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from pi_companion.arrays import Picture
from pi_companion.match.facts import Fact, MatchBegan
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.messages.notices import BoardFound
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.pictures import to_jpeg
from pi_companion.value import Json

MAX_BYTES = 16 * 2**20
MAX_STEPS = 1500

Verdict = say.LegalPlay | say.IllegalPlay | say.Question | say.Unchanged | say.Obstructed


@dataclass(slots=True)
class Step:
    """One event as a recording would hold it, with what came of it."""

    line: Json
    jpeg: "Future[bytes] | None"
    facts_before: tuple[Fact, ...]
    facts_after: tuple[Fact, ...]
    board: BoardFound | None
    """Where the board was last set up."""
    status: Status | None = None
    verdict: Verdict | None = None
    """What was concluded from the picture."""


class RecentTurns:
    """The latest events, each with its picture, facts and verdict.

    For each event, call `add_facts`, then `add_line`, and then `show`.
    """

    def __init__(self) -> None:
        self._steps: deque[Step] = deque(maxlen=MAX_STEPS)
        self._facts: tuple[Fact, ...] = ()
        self._facts_before: tuple[Fact, ...] = ()
        self._board: BoardFound | None = None
        self._lock = threading.Lock()
        # On a Pi, compressing a picture on the event loop would hold its verdict up.
        self._compressor = ThreadPoolExecutor(1, "recent")

    @property
    def steps(self) -> list[Step]:
        """The steps so far, oldest first. Any thread may ask."""
        with self._lock:
            return [step for step in self._steps if step.status]

    def add_facts(self, event: events.Event, facts: Sequence[Fact]) -> None:
        self._facts_before = self._facts
        if isinstance(event, events.Resume) and event.facts:
            self._facts = event.facts
        for fact in facts:
            self._facts = (fact,) if isinstance(fact, MatchBegan) else (*self._facts, fact)

    def add_line(self, line: Json, picture: Picture | None) -> None:
        jpeg = None if picture is None else self._compressor.submit(to_jpeg, picture)
        with self._lock:
            self._steps.append(Step(line, jpeg, self._facts_before, self._facts, self._board))
            while jpeg and sum(map(_size, self._steps)) > MAX_BYTES:
                self._steps.popleft()

    def show(self, messages: list[Message], status: Status) -> None:
        self._board = next((each for each in messages if isinstance(each, BoardFound)), self._board)
        if self._steps and (step := self._steps[-1]).status is None:
            if step.jpeg:
                step.verdict = next((each for each in reversed(messages) if isinstance(each, Verdict)), None)
            step.status = status

    def close(self) -> None:
        self._compressor.shutdown()


def _size(step: Step) -> int:
    return len(step.jpeg.result()) if step.jpeg and step.jpeg.done() else 0
