"""Runs the page's reviews one after another, on a thread of their own."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from pi_companion.coach.analysis.records import MatchRecord
from pi_companion.coach.analysis.reviewer import Reviewer
from pi_companion.coach.gnubg_child import GnubgError
from pi_companion.errors import InputError

WAIT_SECONDS = 0.05

log = logging.getLogger(__name__)


class _CancelledError(Exception):
    pass


@dataclass(slots=True)
class Job:
    """A review that is waiting or under way. `percent` is None while it waits."""

    number: int
    record: MatchRecord
    percent: int | None = None
    cancelled: bool = False


class ReviewQueue:
    """The reviews that phones have asked for. Asking for one, or cancelling it, leaves the others alone."""

    def __init__(self, reviewer: Reviewer, must_wait: Callable[[], bool], changed: Callable[[], None]) -> None:
        """A review stands still while `must_wait`, to leave the processor to a verdict."""
        self._reviewer, self._must_wait, self._changed = reviewer, must_wait, changed
        self._lock = threading.RLock()
        self._jobs: list[Job] = []
        self.troubles: dict[int, str] = {}
        """What went wrong with a review, by its number."""
        self.ended = 0
        """How many jobs have ended. The page loads its lists again when this changes."""

    @property
    def jobs(self) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs if not job.cancelled]

    def add(self, record: MatchRecord) -> int:
        """Gives the number under which the review is stored."""
        number = self._reviewer.reviews.enter(record)
        self.troubles.pop(number, None)
        with self._lock:
            if any(job.number == number and job.record.games == record.games for job in self.jobs):
                return number
            self._jobs.append(Job(number, record))
            if len(self._jobs) == 1:
                threading.Thread(target=self._work, args=(self._jobs[0],), name="review", daemon=True).start()
        return number

    def cancel(self, number: int) -> None:
        """The games that were finished stay in the store."""
        with self._lock:
            for job in self._jobs:
                if job.number == number:
                    job.cancelled = True

    def _work(self, first: Job) -> None:
        job: Job | None = first
        while job:
            if not job.cancelled:
                self._run(job)
            with self._lock:
                self._jobs.pop(0)
                self.ended += 1
                job = self._jobs[0] if self._jobs else None
            self._changed()

    def _run(self, job: Job) -> None:
        def report(done: int, total: int) -> None:
            while self._must_wait() and not job.cancelled:
                time.sleep(WAIT_SECONDS)
            if job.cancelled:
                raise _CancelledError
            percent = 100 * done // max(total, 1)
            if percent != job.percent:
                job.percent = percent
                self._changed()

        try:
            self._reviewer.count_for_players(self._reviewer.review(job.record, report))
        except (_CancelledError, GnubgError):
            pass
        except InputError as error:
            self.troubles[job.number] = str(error)
        except Exception:
            # The reviews behind this one must still run.
            log.exception("A review failed.")
