"""Keeps the journal during play. What cannot be written waits in memory, and play goes on."""

import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pi_companion.language import N_
from pi_companion.notices import JournalNews
from pi_companion.records import journal
from pi_companion.records.journal import Change, DamagedJournalError, Journal, JournalError
from pi_companion.referee import facts
from pi_companion.referee.facts import Fact

RETRY_SECONDS = 5.0
CLOCK_JUMP_SECONDS = 120.0
CLOCK_JUMPED = N_("The time of day has jumped. Play and its clocks go on, but this match's date may be wrong.")


class Scribe:
    def __init__(self, file: Path, *, simulated: bool = False) -> None:
        self._file, self._simulated = file, simulated
        self._journal: Journal | None = None
        self._waiting: list[Change] = []
        self._key, self._step = "", 0
        self._failing = False
        self._retry_at, self._clock_offset = 0.0, _clock_offset()
        self._news: list[JournalNews] = []
        self.seeds: dict[str, str] = {}
        """By hash. A seed put here is stored with the fact that seals it."""

    def resume(self) -> tuple[Fact, ...]:
        """The facts of the latest match. Further ones are added to it, until another begins."""
        try:
            self._journal = Journal(self._file)
            stored = self._journal.latest(simulated=self._simulated)
            if stored and (seal := stored.match.open_seal) and (seed := self._journal.seed(seal.hash)):
                self.seeds[seal.hash] = seed
        except DamagedJournalError:
            self._set_aside()
            return ()
        except JournalError as error:
            self._fail(error)
            return ()
        if stored is None:
            return ()
        self._key, self._step = stored.key, len(stored.facts)
        return stored.facts

    def write(self, new: Sequence[Fact]) -> list[JournalNews]:
        """Also tries again whatever is waiting. Returns what the players should be told."""
        for fact in new:
            if isinstance(fact, facts.MatchBegan):
                self._key, self._step = uuid.uuid4().hex, 0
                began = datetime.fromtimestamp(time.time()).astimezone().isoformat(timespec="seconds")
                self._waiting.append(journal.add_match(self._key, began, self._simulated))
            if isinstance(fact, facts.DiceSealed) and fact.hash in self.seeds:
                self._waiting.append(journal.add_seed(fact.hash, self.seeds[fact.hash]))
            self._waiting.append(journal.add_fact(self._key, self._step, fact))
            self._step += 1
        if new:
            self._flush()
        news, self._news = self._news, []
        return news

    def mind(self, seconds: float) -> list[JournalNews]:
        """Call it often, so that what is waiting is written even if nothing more is played."""
        if self._waiting and seconds >= self._retry_at:
            self._retry_at = seconds + RETRY_SECONDS
            self._flush()
        before, self._clock_offset = self._clock_offset, _clock_offset()
        if self._key and abs(self._clock_offset - before) > CLOCK_JUMP_SECONDS:
            self._news.append(JournalNews(CLOCK_JUMPED, working=True))
        return self.write([])

    def keep_picture(self, game: int, turn: int, jpeg: bytes) -> None:
        """A picture is not worth a complaint, or the room that facts are waiting for."""
        if self._journal and not self._waiting:
            with suppress(JournalError):
                self._journal.write(journal.add_picture(self._key, game, turn, jpeg))

    def close(self) -> list[JournalNews]:
        if self._waiting:
            self._flush()
        if self._journal:
            self._journal.close()
        lost = N_("The last of this match could not be saved. What was saved before is kept.")
        return [JournalNews(lost, False, str(self._file))] if self._waiting else []

    def _flush(self) -> None:
        try:
            self._journal = self._journal or Journal(self._file)
            self._journal.write(self._waiting)
        except JournalError as error:
            self._fail(error)
            return
        if self._failing:
            self._news.append(JournalNews(N_("The journal works again, and nothing was lost."), working=True))
        self._waiting, self._failing = [], False

    def _fail(self, error: JournalError) -> None:
        if not self._failing:
            waiting = N_("The journal cannot be written. Play goes on, and is saved as soon as it can be.")
            self._news.append(JournalNews(waiting, False, str(error)))
        self._failing = True

    def _set_aside(self) -> None:
        aside = self._file.with_name(f"{self._file.stem}-damaged-{uuid.uuid4().hex[:8]}{self._file.suffix}")
        try:
            # Moved before it is closed, because closing would write its log into it.
            for suffix in ("-wal", "-shm", ""):
                if (part := Path(f"{self._file}{suffix}")).exists():
                    part.rename(f"{aside}{suffix}")
        except OSError as error:
            self._fail(JournalError(f"{self._file} is damaged, and cannot be moved aside: {error.strerror}."))
        else:
            kept = N_("The journal was damaged. It is kept, and a new one begins.")
            self._news.append(JournalNews(kept, False, str(aside)))
        if self._journal:
            self._journal.close()
        self._journal = None


def _clock_offset() -> float:
    """It changes when a Pi, which has no clock of its own, first hears the time from the network."""
    return time.time() - time.monotonic()
