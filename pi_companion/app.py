"""Wires the parts together, and runs the event loop.

One queue and one thread own the referee. Buttons, keys and the vision worker only enqueue.
"""

import logging
import queue
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from pi_companion import notices, wording
from pi_companion.arrays import Picture
from pi_companion.coach.counsel import Counsel
from pi_companion.coach.table import TableCoach
from pi_companion.fair_dice import Dealer
from pi_companion.hardware.cameras import Camera
from pi_companion.language import N_
from pi_companion.lookout import BoardHint, Lookout, Sighting
from pi_companion.messages import Message, Outlet
from pi_companion.notices import Notice
from pi_companion.records.recording import Recorder
from pi_companion.records.scribe import Scribe
from pi_companion.records.tagged import Json, dump_statement
from pi_companion.referee import announcements as say
from pi_companion.referee import events, requests
from pi_companion.referee.announcements import Announcement
from pi_companion.referee.buttons import Phase
from pi_companion.referee.coaching import Consult
from pi_companion.referee.events import Event, Statement
from pi_companion.referee.facts import Fact
from pi_companion.referee.referee import Referee, Status
from pi_companion.referee.requests import Request
from pi_companion.referee.terms import Terms
from pi_companion.vision.pictures import to_jpeg
from pi_companion.watching.watcher import Watcher

TICK_SECONDS = 0.1
LOOK_AGAIN_SECONDS = 0.7
SET_UP_POLL_SECONDS = 1.5
NEARLY_SET_UP_PLACES = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Answer:
    future: "Future[Sighting | None]"
    errand: int | None
    """A look is void once the referee has moved on to another errand. Other jobs have none."""


class App:
    def __init__(
        self,
        camera: Camera,
        outlets: Sequence[Outlet],
        dealer: Dealer | None,
        clock: Callable[[], float] = time.monotonic,
        scribe: Scribe | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """With no dealer the app starts nothing by itself: dice and looks come from outside, as in a replay."""
        self.hint = BoardHint()
        self.outlets = list(outlets)
        self.picture: Picture | None = None
        """The one that the referee last went by."""
        self._camera = camera
        self._referee, self._lookout = Referee(), Lookout(camera, through_jpeg=recorder is not None)
        self._watcher = Watcher(camera, self._lookout)
        self._dealer, self._scribe, self._recorder = dealer, scribe, recorder
        self._clock, self._started = clock, clock()
        self._queue: queue.SimpleQueue[Statement | Notice | _Answer | Counsel] = queue.SimpleQueue()
        self.coach = TableCoach(self._queue.put)
        self._worker = ThreadPoolExecutor(1, "vision")
        self._jobs = self._errand = 0
        self._next_look = self._started
        self._last_notice: Notice | None = None
        self._advised: list[Notice] = []
        """Advice is given once in a run, or it would nag before every game."""
        self._failed_outlets: list[Outlet] = []

    @property
    def status(self) -> Status:
        return self._referee.status

    @property
    def busy(self) -> bool:
        return self._jobs > 0 or not self._queue.empty()

    def start(self, terms: Terms, *, resume: bool = True) -> None:
        """Take up the journal's unfinished match, or close it. New matches are played on these terms."""
        self.post(events.NewMatch(terms))
        if self._scribe:
            self.post(events.Resume(self._scribe.resume()))
        if not resume:
            self.post(events.NewMatch(terms))

    def post(self, item: Statement | Notice) -> None:
        """Safe to call from any thread. A notice goes straight to the outlets."""
        self._queue.put(item)

    def photograph(self) -> "Future[Picture]":
        """Safe to call from any thread. The referee does not see it."""
        return self._worker.submit(self._camera.capture)

    def set_up(self) -> None:
        """Look for the board that the referee waits for, or else for that of a new game."""
        boards = self.status.boards_wanted or (self.status.first_board,)
        self._submit(partial(self._lookout.set_up, self.hint, boards), self._errand)

    def look(self) -> None:
        self._submit(self._lookout.look, self._errand)

    def view(self, *, last: bool = False) -> None:
        """Look at a hands-free game now, at rest or not."""
        self._submit(partial(self._watcher.view, last=last))

    def tick(self) -> None:
        """Run the clocks, and take any look that is due."""
        status = self.status
        if status.match.terms.clock:
            self._handle(events.Tick())
        can_see = status.boards_wanted or self._lookout.knows_board
        if status.hands_free and can_see and status.phase not in (Phase.OBSTRUCTED, Phase.LOOKING):
            if not self.busy and self._watcher.wakes(now := self._clock()):
                errand = self._errand if status.boards_wanted else None
                self._submit(partial(self._watcher.watch, now, self.hint, status.boards_wanted, errand), errand)
        elif not self.busy and self._clock() >= self._next_look:
            if status.boards_wanted:
                self.set_up()
            elif status.phase in (Phase.OBSTRUCTED, Phase.LOOKING):
                self.look()
            elif status.phase in (Phase.BEFORE_ROLL, Phase.MOVING) and not self._lookout.knows_board:
                self._submit(partial(self._lookout.catch_up, self.hint, status.game.board), self._errand)

    def step(self, timeout: float | None) -> None:
        """Handle the next thing in the queue, waiting at most so many seconds for one."""
        try:
            item = self._queue.get(timeout=timeout)
        except queue.Empty:
            return
        if isinstance(item, _Answer):
            self._jobs -= 1
            self._answered(item)
        elif isinstance(item, Notice):
            self._show([item])
        elif isinstance(item, Counsel):
            self._counselled(item)
        elif isinstance(item, events.Enter | events.Edit):
            self._submit(partial(self._glance, item))
        else:
            self._handle(item)

    def settle(self) -> None:
        """Run until all that was posted has had its effect."""
        while self.busy:
            self.step(None)
            if not self.busy:
                self.coach.finish()

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        self.coach.close()
        for news in self._scribe.close() if self._scribe else ():
            log.warning(wording.sentence(news))

    def _glance(self, event: Event) -> Sighting:
        try:
            return self._lookout.glance(event)
        except Exception:
            log.debug("The reader failed", exc_info=True)
            return Sighting(event)

    def _submit(self, job: Callable[[], Sighting | None], errand: int | None = None) -> None:
        self._jobs += 1
        self._worker.submit(job).add_done_callback(lambda future: self._queue.put(_Answer(future, errand)))

    def _answered(self, answer: _Answer) -> None:
        try:
            sighting = answer.future.result()
        except Exception:
            # The game must outlive one picture that the reader chokes on.
            log.debug("The reader failed", exc_info=True)
            trouble = notices.CameraTrouble(N_("The picture could not be read. Trying again."))
            sighting = Sighting(events.Seen(None), trouble)
        if sighting is None or answer.errand not in (None, self._errand):
            return
        self._next_look = self._clock() + (SET_UP_POLL_SECONDS if self.status.boards_wanted else LOOK_AGAIN_SECONDS)
        if sighting.notice and self._is_news(sighting.notice):
            self._last_notice = sighting.notice
            self._show([self.coach.guided(sighting.notice, self.status)])
        if self._dealer and (advice := [each for each in sighting.advice if each not in self._advised]):
            self._advised += advice
            self._show([*advice])
        if sighting.reader:
            self._submit(partial(self._lookout.adopt, sighting.reader))
        if sighting.event:
            self._handle(sighting.event, sighting)

    def _counselled(self, counsel: Counsel) -> None:
        if not counsel.holds(self.status):
            return
        if counsel.event:
            self._handle(counsel.event, told=counsel.advice)
        else:
            self._show([*counsel.advice])

    def _is_news(self, notice: Notice) -> bool:
        if self._dealer is None:
            return True
        if self.status.phase is Phase.GAME_OVER and isinstance(notice, notices.SetUpProblem):
            # Nobody needs telling that a finished game is not the opening position.
            return 0 < len(notice.misplaced) <= NEARLY_SET_UP_PLACES and notice != self._last_notice
        if isinstance(notice, notices.BoardFound) and isinstance(self._last_notice, notices.BoardFound):
            return notice.orientation != self._last_notice.orientation
        return notice != self._last_notice

    def _handle(self, event: Event, sighting: Sighting | None = None, told: Sequence[Message] = ()) -> None:
        now_ms, before = round((self._clock() - self._started) * 1000), self.status.phase
        outputs = self._referee.handle(event, now_ms)
        if self.status.phase is not before and self.status.phase is not Phase.OBSTRUCTED:
            self._errand, self._last_notice = self._errand + 1, None
        if sighting and sighting.picture is not None:
            self.picture = sighting.picture
        news: list[Message] = []
        if self._scribe:
            news += self._scribe.write([output for output in outputs if isinstance(output, Fact)])
        if self._recorder and (outputs or not isinstance(event, events.Tick)):
            line = self._recorded(event, sighting) | {"time": now_ms / 1000}
            news += self._recorder.write(line, sighting.jpeg if sighting else None)
        announcements = [output for output in outputs if isinstance(output, Announcement)]
        self._show([*told, *announcements, *news])
        if sighting and isinstance(event, events.Seen | events.Watched):
            self._keep_if_disputed(announcements, sighting)
        for output in outputs:
            if isinstance(output, Request):
                self._carry_out(output)

    def _carry_out(self, request: Request) -> None:
        match request:
            case requests.Accepted(board):
                self._submit(partial(self._lookout.accept, board))
            case requests.Reverted(set_up):
                self._submit(partial(self._lookout.revert, set_up=set_up))
            case requests.Unseen():
                self._submit(partial(self._lookout.adopt, None))
            case requests.Look(again):
                if self._dealer and not again:
                    self.look()
            case Consult():
                if self._dealer:
                    self.coach.consult(request, self.status)
            case _ if self._dealer:
                self._handle(self._dealer.answer(request))

    def _recorded(self, event: Event, sighting: Sighting | None) -> Json:
        if isinstance(event, events.Seen):
            return {"event": "look"}
        if isinstance(event, events.Watched):
            return {"event": "watch"}
        if not isinstance(event, events.BoardSetUp):
            return dump_statement(event)
        assert sighting and sighting.picture is not None
        height, width = sighting.picture.shape[:2]
        corners = self.hint.corners and [(x * width, y * height) for x, y in self.hint.corners]
        return {"event": "calibrate", "layout": self.hint.layout and self.hint.layout.model_dump(), "corners": corners}

    def _keep_if_disputed(self, announcements: list[Announcement], sighting: Sighting) -> None:
        flagged = any(isinstance(each, say.IllegalPlay | say.Question) for each in announcements)
        marked = any(isinstance(each, say.LegalPlay) and (each.fault or each.doubtful) for each in announcements)
        if self._scribe and sighting.picture is not None and (flagged or marked) and not self.status.coaching.study:
            status = self.status
            turn = len(status.game.turns) + flagged
            self._scribe.keep_picture(len(status.match.games), turn, sighting.jpeg or to_jpeg(sighting.picture))

    def _show(self, messages: list[Message]) -> None:
        status = self.status
        for outlet in self.outlets:
            try:
                outlet.show(messages, status)
            except Exception as error:
                if outlet not in self._failed_outlets:
                    self._failed_outlets.append(outlet)
                    log.warning("%s failed, and play goes on: %s", type(outlet).__name__, error)
