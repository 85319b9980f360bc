"""The thread on which pictures are taken and read, so that the event loop never waits for one."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from pi_companion.language import N_
from pi_companion.messages import notices
from pi_companion.messages.events import Event
from pi_companion.session.looks import VisionResult
from pi_companion.value import Value

UNREADABLE = notices.CameraTrouble(N_("The picture could not be read. Trying again."))

T = TypeVar("T")
log = logging.getLogger(__name__)


class Job(Value):
    """A piece of camera work for the vision worker."""

    run: Callable[[], VisionResult | None]
    lapses: bool = False
    """Whether its result is void if the referee's phase changes before it comes."""
    on_failure: Event | None = None
    """What the referee hears if the job raises an error."""


class FinishedJob(Value):
    """A job on its way back to the event loop."""

    job: Job
    future: "Future[VisionResult | None]"
    generation: int


class VisionWorker:
    """Runs jobs in order. Each ends in a call of `deliver`, and the event loop must then pass it to `collect`."""

    def __init__(self, deliver: Callable[[FinishedJob], None], clock: Callable[[], float]) -> None:
        self._deliver, self._clock = deliver, clock
        self._thread = ThreadPoolExecutor(1, "vision")
        self._pending = self._generation = 0
        self._busy_since = clock()

    @property
    def busy(self) -> bool:
        return self._pending > 0

    def seconds_waited(self) -> float:
        """For how long it has had work and finished none."""
        return self._clock() - self._busy_since if self.busy else 0.0

    def submit(self, job: Job) -> None:
        if not self.busy:
            self._busy_since = self._clock()
        self._pending += 1
        generation = self._generation
        self._thread.submit(job.run).add_done_callback(lambda done: self._deliver(FinishedJob(job, done, generation)))

    def call(self, work: Callable[[], T]) -> T:
        """Does some work between jobs, and waits for it. It is for threads other than the event loop's."""
        return self._thread.submit(work).result()

    def let_jobs_lapse(self) -> None:
        self._generation += 1

    def collect(self, finished: FinishedJob) -> VisionResult | None:
        """The job's result, unless it has none or has lapsed."""
        self._pending -= 1
        self._busy_since = self._clock()
        if finished.job.lapses and finished.generation != self._generation:
            return None
        try:
            return finished.future.result()
        except Exception:
            # The game must outlive one picture that the reader fails on.
            log.debug("The reader failed", exc_info=True)
            return VisionResult(finished.job.on_failure, UNREADABLE)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
