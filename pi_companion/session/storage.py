"""What a session keeps: the journal of its matches, and perhaps a recording for `replay`."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from pi_companion.board.hint import BoardHint
from pi_companion.language import N_, wording
from pi_companion.match.facts import Fact
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.messages.announcements import Announcement
from pi_companion.messages.events import Event, Statement
from pi_companion.messages.notices import JournalNews
from pi_companion.messages.status import Action, Phase, Status
from pi_companion.pictures import to_jpeg
from pi_companion.referee.state import Effect
from pi_companion.session.looks import VisionResult
from pi_companion.session.recent_turns import RecentTurns
from pi_companion.storage.journal import JournalError
from pi_companion.storage.journal_writer import UNREAD, JournalWriter
from pi_companion.storage.recording import Recorder, as_line

log = logging.getLogger(__name__)


class Storage:
    """A session's journal, recording and memory of recent turns. Any may be missing, and by default nothing is kept."""

    def __init__(
        self, journal: JournalWriter | None = None, recorder: Recorder | None = None, recent: RecentTurns | None = None
    ) -> None:
        self._recent = recent
        self._journal, self._recorder = journal, recorder
        self.is_recording = recorder is not None
        self.folder: Path | None = journal.file.parent if journal else None
        self.seeds = journal.seeds if journal else {}
        """The dice's seeds by hash. One that is put here is stored with the fact that seals it."""

    def resume(self, number: int | None, status: Status) -> Iterator[Statement | JournalNews]:
        """The events that put a stored match on the table, by default the latest. Handle each before the next."""
        if (journal := self._journal) is None:
            return
        if number is None:
            history = journal.resume()
            if not journal.is_unread:
                yield events.Resume(history)
            return
        try:
            stored = journal.find(number)
        except JournalError as error:
            yield JournalNews(N_("That match cannot be resumed."), working=True, detail=str(error))
            return
        if status.match.closed or status.coaching.study or not journal.is_writing(stored):
            yield events.NewMatch(status.next_terms)
            yield events.Resume(journal.take_up(stored))

    def leave_last_match(self) -> Iterator[Statement]:
        """The event that puts the latest match away. One that cannot be read is left as it is."""
        if self._journal:
            history = self._journal.resume()
            self._journal.is_unread = False
            yield events.Resume(history, leave=True)

    def tick(self, seconds: float, status: Status) -> Iterator[Statement | JournalNews]:
        """Tries again whatever could not be written or read."""
        if (journal := self._journal) is None:
            return
        yield from journal.tick(seconds)
        if self.holds_up_play(status) and status.phase is Phase.SETTING_UP and journal.is_time_to_retry(seconds):
            yield from self.resume(None, status)

    def holds_up_play(self, status: Status) -> bool:
        """While the last match cannot be read, no other begins unless the players choose it."""
        return self._journal is not None and self._journal.is_unread and not status.coaching.study

    def refusal(self, event: Statement, status: Status) -> JournalNews | None:
        """Why this event must not reach the referee, if it would begin a match while play is held up."""
        if self.holds_up_play(status) and _meaning(event, status) is Action.BY_HAND:
            return JournalNews(UNREAD, working=False)
        return None

    def write_facts(self, event: Event, effects: Sequence[Effect], before: Status) -> list[JournalNews]:
        """Makes the facts among an event's effects durable, and returns what the players should be told."""
        facts = [effect for effect in effects if isinstance(effect, Fact)]
        if self._recent:
            self._recent.add_facts(event, facts)
        if self._journal is None:
            return []
        if _asks_for_new_match(event, effects, before):
            self._journal.is_unread = False
        return self._journal.write(facts)

    def record_event(
        self, event: Event, now_ms: int, hint: BoardHint, result: VisionResult | None
    ) -> list[JournalNews]:
        if self._recorder is None and self._recent is None:
            return []
        if isinstance(event, events.Glanced) and result is None:
            # The glance that comes with a statement is recorded as that statement's picture.
            return []
        corners = hint.corners_in(result.picture) if result and result.picture is not None else None
        line = as_line(event, now_ms, hint.layout, corners)
        if self._recent:
            self._recent.add_line(line, result.picture if result else None)
        return self._recorder.write(line, result.jpeg if result else None) if self._recorder else []

    def keep_picture_if_disputed(self, result: VisionResult, said: Sequence[Announcement], status: Status) -> None:
        if self._journal is None or result.picture is None or status.coaching.study:
            return
        flagged = any(isinstance(each, say.IllegalPlay | say.Question) for each in said)
        marked = any(isinstance(each, say.LegalPlay) and (each.fault or each.doubtful) for each in said)
        if flagged or marked:
            turn = len(status.game.turns) + (1 if flagged else 0)
            self._journal.keep_picture(len(status.match.games), turn, result.jpeg or to_jpeg(result.picture))

    def close(self) -> None:
        if self._recent:
            self._recent.close()
        if self._journal:
            for news in self._journal.close():
                log.warning(wording.sentence(news))


def _meaning(event: Event, status: Status) -> Action | None:
    return status.meanings.get(event) if isinstance(event, events.Press) else None


def _asks_for_new_match(event: Event, effects: Sequence[Effect], before: Status) -> bool:
    if _meaning(event, before) is Action.CHOOSE:
        # Between matches, each other item of the menu is announced as chosen.
        return not any(isinstance(effect, say.Chosen) for effect in effects)
    return isinstance(event, events.NewMatch)
