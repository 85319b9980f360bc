"""Runs the camera's jobs on a worker thread: decides when one is due, and whether its answer still counts."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.hardware.cameras import Camera
from pi_companion.language import N_
from pi_companion.messages import events, notices, requests
from pi_companion.messages.events import Event
from pi_companion.messages.notices import Notice
from pi_companion.messages.status import Phase, Status
from pi_companion.session.observer import Observer, VisionResult
from pi_companion.session.retries import Retries
from pi_companion.session.watcher import Watcher
from pi_companion.value import Value

PREVIEW_SECONDS = 0.4
"""While something is waited for, and the table stays as it was."""
LOOK_AGAIN_SECONDS = 0.7
SET_UP_POLL_SECONDS = 1.5
NEARLY_SET_UP_PLACES = 4
UNREADABLE = notices.CameraTrouble(N_("The picture could not be read. Trying again."))

log = logging.getLogger(__name__)


class Report(Value):
    future: "Future[VisionResult | None]"
    errand: int | None
    """A look is void once the referee has moved on to another errand. Other jobs have none."""
    on_failure: Event | None


class Errands:
    """For the referee's thread. Each job ends in a call of `deliver`, whose report must come back to `take`."""

    def __init__(
        self, camera: Camera, observer: Observer, deliver: Callable[[Report], None], clock: Callable[[], float]
    ) -> None:
        self.pending = 0
        self._camera, self._observer, self._deliver, self._clock = camera, observer, deliver, clock
        self._watcher, self._retries = Watcher(camera, observer), Retries(camera)
        self._worker = ThreadPoolExecutor(1, "vision")
        self._errand, self._next_look = 0, clock()
        self._last_notice: Notice | None = None
        self._advised: list[Notice] = []

    def photograph(self) -> "Future[Picture]":
        return self._worker.submit(self._camera.capture)

    def set_up(self, hint: BoardHint, status: Status) -> None:
        self._submit(partial(self._observer.set_up, hint, status.boards_wanted or (status.first_board,)), self._errand)

    def look(self) -> None:
        self._submit(self._observer.look, self._errand, events.Seen(None))

    def view(self, *, last: bool) -> None:
        self._submit(partial(self._watcher.view, last=last))

    def glance(self, event: Event) -> None:
        self._submit(partial(self._observer.glance, event), on_failure=event)

    def start_what_is_due(self, hint: BoardHint, status: Status) -> None:
        now, observer, wanted = self._clock(), self._observer, status.boards_wanted
        awaits_a_look = status.phase in (Phase.OBSTRUCTED, Phase.LOOKING)
        if status.hands_free and (wanted or observer.knows_board) and not awaits_a_look:
            if self._watcher.wakes(now):
                errand = self._errand if wanted else None
                self._submit(partial(self._watcher.watch, now, hint, wanted, errand), errand)
        elif now < self._next_look:
            return
        elif wanted:
            self._try_again(partial(observer.set_up, hint, wanted), (hint, wanted))
        elif awaits_a_look:
            self._try_again(observer.look, None, events.Seen(None))
        elif status.phase in (Phase.BEFORE_ROLL, Phase.MOVING) and not observer.knows_board:
            self._try_again(partial(observer.catch_up, hint, status.game.board), (hint, status.game.board))

    def remember(self, request: requests.VisionNews) -> None:
        match request:
            case requests.Accepted(board, stated):
                self._submit(partial(self._observer.accept, board, stated=stated))
            case requests.Compare(recorded, presumed):
                self._submit(partial(self._observer.compare, recorded, presumed))
            case requests.Reverted(set_up):
                self._submit(partial(self._observer.revert, set_up=set_up))
            case requests.Unseen():
                self._submit(partial(self._observer.adopt, None))

    def move_on(self) -> None:
        self._errand, self._last_notice = self._errand + 1, None

    def take(self, report: Report, status: Status) -> VisionResult | None:
        self.pending -= 1
        try:
            sighting = report.future.result()
        except Exception:
            # The game must outlive one picture that the reader chokes on.
            log.debug("The reader failed", exc_info=True)
            sighting = VisionResult(report.on_failure, UNREADABLE)
        if sighting is None or report.errand not in (None, self._errand):
            return None
        self._next_look = self._clock() + (SET_UP_POLL_SECONDS if status.boards_wanted else LOOK_AGAIN_SECONDS)
        if sighting.reader:
            self._submit(partial(self._observer.adopt, sighting.reader))
        return sighting

    def news(self, sighting: VisionResult, status: Status) -> list[Notice]:
        """What the players have not heard yet. Advice is given once in a run, or it would nag before every game."""
        fresh: list[Notice] = [each for each in sighting.advice if each not in self._advised]
        self._advised += fresh
        if sighting.notice and self._is_news(sighting.notice, status):
            self._last_notice = sighting.notice
            fresh.insert(0, sighting.notice)
        return fresh

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _is_news(self, notice: Notice, status: Status) -> bool:
        if status.phase is Phase.GAME_OVER and isinstance(notice, notices.SetUpProblem):
            # Nobody needs telling that a finished game is not the opening position.
            return 0 < len(notice.misplaced) <= NEARLY_SET_UP_PLACES and notice != self._last_notice
        if isinstance(notice, notices.BoardFound) and isinstance(self._last_notice, notices.BoardFound):
            return notice.orientation != self._last_notice.orientation
        return isinstance(notice, notices.BoardDiffers) or notice != self._last_notice

    def _try_again(self, job: Callable[[], VisionResult], task: object, on_failure: Event | None = None) -> None:
        self._next_look = self._clock() + PREVIEW_SECONDS
        self._submit(partial(self._retries.run, job, (task, self._errand), self._clock()), self._errand, on_failure)

    def _submit(
        self, job: Callable[[], VisionResult | None], errand: int | None = None, on_failure: Event | None = None
    ) -> None:
        self.pending += 1
        self._worker.submit(job).add_done_callback(lambda future: self._deliver(Report(future, errand, on_failure)))
