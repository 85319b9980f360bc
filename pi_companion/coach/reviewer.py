"""Runs the page's reviews, one job at a time, on a thread of their own."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from pi_companion.coach import review
from pi_companion.coach.gnubg_child import GnubgError
from pi_companion.coach.review import Review
from pi_companion.coach.sources import MatchRecord
from pi_companion.coach.table import TableCoach
from pi_companion.errors import InputError

WAIT_SECONDS = 0.05


class _CancelledError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Job:
    """How far a review has come. `percent` is None once it is over."""

    number: int = 0
    percent: int | None = None
    result: Review | None = None
    trouble: str | None = None


class Reviewer:
    """Reviews matches in the background, for the page."""

    def __init__(self, coach: TableCoach, must_wait: Callable[[], bool], changed: Callable[[], None]) -> None:
        """It stands still while `must_wait`, to leave the processor to a verdict."""
        self.job = Job()
        self._coach, self._must_wait, self._changed = coach, must_wait, changed
        self._lock = threading.Lock()

    def start(self, records: Iterable[MatchRecord]) -> None:
        """Any job in progress is cancelled."""
        with self._lock:
            self.job = Job(self.job.number + 1, 0)
            threading.Thread(target=self._run, args=(self.job.number, records), name="review", daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self.job = Job(self.job.number + 1)

    def _run(self, number: int, records: Iterable[MatchRecord]) -> None:
        def report(done: int, total: int) -> None:
            while self._must_wait():
                time.sleep(WAIT_SECONDS)
            if not self._publish(Job(number, 100 * done // max(total, 1))):
                raise _CancelledError

        ending = Job(number)
        try:
            for record in records:
                found = review.review(self._coach.engines, record, None, report)
                ending = Job(number, result=found)
                review.remember(found, self._coach.progress_store)
        except (_CancelledError, GnubgError):
            return
        except InputError as error:
            ending = replace(ending, trouble=str(error))
        finally:
            self._publish(ending)

    def _publish(self, job: Job) -> bool:
        """Says whether that job is still wanted."""
        with self._lock:
            if self.job.number != job.number:
                return False
            is_news, self.job = job != self.job, job
        if is_news:
            self._changed()
        return True
