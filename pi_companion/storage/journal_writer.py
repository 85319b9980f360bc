"""Keeps the journal during play. What cannot be written waits in memory, and play goes on."""

import time
import uuid
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from pi_companion.language import N_, _
from pi_companion.match import facts
from pi_companion.match.facts import Fact
from pi_companion.messages.notices import JournalNews
from pi_companion.storage import journal
from pi_companion.storage.database import DamagedJournalError, ForeignJournalError
from pi_companion.storage.journal import Change, Journal, JournalError, StoredMatch
from pi_companion.storage.rescue import rescue_if_damaged

RETRY_SECONDS = 5.0
CLOCK_JUMP_SECONDS = 120.0
CLOCK_JUMPED = N_("The time of day has jumped. Play and its clocks go on, but this match's date may be wrong.")
UNREAD = N_("The last match cannot be read. It resumes as soon as it can be, unless you choose a new match.")
UNWRITTEN = N_("The journal cannot be written. Play goes on, and is saved as soon as it can be.")
RESCUED = N_("The journal was damaged, and turns may be missing. It is kept, and what could be read is in a new one.")


class JournalWriter:
    """The journal's one writer. It also says which match the table is to go on with."""

    def __init__(self, file: Path, *, simulated: bool = False) -> None:
        self.file, self._simulated = file, simulated
        self._journal: Journal | None = None
        self._waiting: list[Change] = []
        self._whole_match: list[Change] = []
        """Every change of this match. All are written again after a failure, since the file may have been replaced."""
        self._key, self._step = "", 0
        self._failing = self._is_checked = self._suspects_damage = self._may_have_lost = False
        self._retry_at, self._clock_offset = 0.0, _clock_offset()
        self._news: list[JournalNews] = []
        self.is_unread = False
        """The last match could not be read, so nobody knows whether it is unfinished."""
        self.seeds: dict[str, str] = {}
        """The dice's seeds by hash. A seed put here is stored with the fact that seals it."""

    def resume(self) -> tuple[Fact, ...]:
        """The facts of the latest match. Further ones are added to it, until another begins. See `is_unread`."""
        # A backup may have been put in the file's place since the last try.
        self._close_journal()
        self._flush()
        try:
            stored = self._latest()
        except ForeignJournalError:
            stored = None
        except JournalError as error:
            if not self._suspects_damage:
                self._is_checked, self._suspects_damage = False, True
                return self.resume()
            if not self.is_unread:
                self._news.append(JournalNews(UNREAD, False, str(error)))
            self.is_unread = True
            return ()
        if self.is_unread:
            self._news.append(JournalNews(N_("The journal can be read again."), working=True))
        self.is_unread = False
        if stored is None:
            return ()
        self._go_on_with(stored)
        return stored.facts

    def find(self, number: int) -> StoredMatch:
        """A match that this table can take up. Raises `JournalError` with the reason if it cannot."""
        if self._waiting:
            raise JournalError(_("The journal must be saved first."))
        self._flush()
        with closing(Journal(self.file)) as reader:
            stored = reader.readable_part(number)
            self._fetch_seed(reader, stored)
        if not stored.can_go_on:
            raise JournalError(stored.damage or _("Match {number} has nothing left to play.", number=number))
        if stored.simulated != self._simulated:
            raise JournalError(_("A simulated match goes on only on the simulated table, and a real one never does."))
        return stored

    def is_writing(self, stored: StoredMatch) -> bool:
        return stored.key == self._key

    def take_up(self, stored: StoredMatch) -> tuple[Fact, ...]:
        """Makes a match that was found the latest, and returns its facts. A damaged one goes on as a copy."""
        reopening: list[Fact] = []
        if stored.match.closed:
            # Its seed may have been shown as it was left, so the game goes on with a new one.
            if seal := stored.match.open_seal:
                reopening.append(facts.SeedRevealed(self.seeds.get(seal.hash)))
            reopening.append(facts.MatchReopened())
        if stored.damage:
            self._add(stored.facts)
        else:
            self._go_on_with(stored)
            self._waiting.append(journal.add_sitting(stored.key))
        self._add(reopening)
        self.is_unread = False
        self._flush()
        return (*stored.facts, *reopening)

    def write(self, new: Sequence[Fact]) -> list[JournalNews]:
        """Writes these facts, with any that are waiting. Returns what the players should be told."""
        if new:
            self._add(new)
            self._flush()
        news, self._news = self._news, []
        return news

    def is_time_to_retry(self, seconds: float) -> bool:
        """True once in a while, for as long as a read or a write has failed."""
        if not (self._failing or self.is_unread) or seconds < self._retry_at:
            return False
        self._retry_at = seconds + RETRY_SECONDS
        return True

    def tick(self, seconds: float) -> list[JournalNews]:
        """Tries again to write what is waiting, and notices a jump of the clock. Call it often."""
        if not self.is_unread and self.is_time_to_retry(seconds):
            self._flush()
        before, self._clock_offset = self._clock_offset, _clock_offset()
        if self._key and abs(self._clock_offset - before) > CLOCK_JUMP_SECONDS:
            self._news.append(JournalNews(CLOCK_JUMPED, working=True))
        return self.write([])

    def keep_picture(self, game: int, turn: int, jpeg: bytes) -> None:
        """Stores a disputed turn's picture if it can. It is not worth a complaint, or room that facts wait for."""
        if self._journal and not self._waiting:
            with suppress(JournalError):
                self._journal.write(journal.add_picture(self._key, game, turn, jpeg))

    def close(self) -> list[JournalNews]:
        if self._waiting:
            self._flush()
        self._close_journal()
        lost = N_("The last of this match could not be saved. What was saved before is kept.")
        return [JournalNews(lost, False, str(self.file))] if self._waiting else []

    def _latest(self) -> StoredMatch | None:
        with closing(Journal(self.file)) as reader:
            if stored := reader.latest(simulated=self._simulated):
                self._fetch_seed(reader, stored)
        return stored

    def _fetch_seed(self, reader: Journal, stored: StoredMatch) -> None:
        if (seal := stored.match.open_seal) and (seed := reader.seed(seal.hash)):
            self.seeds[seal.hash] = seed

    def _go_on_with(self, stored: StoredMatch) -> None:
        self._begin(stored.key, stored.began)
        for fact in stored.facts:
            self._whole_match += self._changes(fact)

    def _begin(self, key: str, began: str) -> None:
        self._key, self._step = key, 0
        self._whole_match = [journal.add_match(key, began, self._simulated), journal.add_sitting(key)]

    def _add(self, new: Sequence[Fact]) -> None:
        for fact in new:
            if isinstance(fact, facts.MatchBegan):
                now = datetime.fromtimestamp(time.time()).astimezone()
                self._begin(uuid.uuid4().hex, now.isoformat(timespec="seconds"))
                self._waiting += self._whole_match
                self.is_unread = False
            changes = self._changes(fact)
            self._waiting += changes
            self._whole_match += changes

    def _changes(self, fact: Fact) -> list[Change]:
        """The changes that store the match's next fact."""
        changes = [journal.add_fact(self._key, self._step, fact)]
        self._step += 1
        if isinstance(fact, facts.DiceSealed) and fact.hash in self.seeds:
            changes.append(journal.add_seed(fact.hash, self.seeds[fact.hash]))
        return changes

    def _flush(self) -> None:
        try:
            if self._journal:
                self._journal.write(self._waiting)
            else:
                self._journal = self._opened()
                self._journal.write(self._waiting + self._whole_match if self._failing else self._waiting)
        except JournalError as error:
            self._fail(error)
            return
        if self._failing and not self.is_unread:
            works = N_("The journal works again.")
            if not self._may_have_lost:
                works = N_("The journal works again, and nothing was lost.")
            self._news.append(JournalNews(works, working=True))
        self._waiting, self._failing = [], False

    def _opened(self) -> Journal:
        if not self._is_checked and (aside := rescue_if_damaged(self.file, thorough=self._suspects_damage)):
            self._news.append(JournalNews(RESCUED, False, str(aside)))
            self._may_have_lost = True
        self._is_checked = True
        return Journal(self.file, writable=True)

    def _fail(self, error: JournalError) -> None:
        if not self._failing:
            self._news.append(JournalNews(UNWRITTEN, False, str(error)))
        self._failing = True
        if isinstance(error, DamagedJournalError):
            self._is_checked, self._suspects_damage = False, True
        with suppress(OSError):
            # The file was moved or deleted while it was open, and the earlier matches with it.
            self._may_have_lost |= self._journal is not None and not self.file.exists()
        self._close_journal()

    def _close_journal(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None


def _clock_offset() -> float:
    """The time of day less the steady clock. It jumps when a Pi first hears the time from the network."""
    return time.time() - time.monotonic()
