"""The event loop: it hands the referee its events, and carries out what the referee returns.

One thread owns the referee and reads one queue. Buttons, keys, the page, the coach and the vision worker only enqueue.
"""

import logging
import queue
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from enum import Enum, auto
from functools import partial
from typing import TypeAlias

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.table import CoachReply, TableCoach
from pi_companion.hardware.cameras import Camera
from pi_companion.hardware.cameras.absent import NO_CAMERA, NoCamera
from pi_companion.match.terms import Terms
from pi_companion.messages import events, requests
from pi_companion.messages.announcements import Announcement
from pi_companion.messages.coaching import Consult
from pi_companion.messages.events import Event, Statement
from pi_companion.messages.notices import CameraAdvice, Notice, SetUpProblem
from pi_companion.messages.output import Message, Output
from pi_companion.messages.requests import Request
from pi_companion.messages.status import Action, Phase, Status
from pi_companion.referee.referee import Referee
from pi_companion.rules.sides import Side
from pi_companion.session.camera_news import CameraNews
from pi_companion.session.dice_source import DiceSource, FairDice
from pi_companion.session.looks import Looks, VisionResult
from pi_companion.session.scheduler import LookScheduler, reads_for_verdict
from pi_companion.session.storage import Storage
from pi_companion.session.vision_worker import FinishedJob, Job, VisionWorker
from pi_companion.value import Value
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.motion import Outline
from pi_companion.vision.viewfinder import Viewfinder

TICK_SECONDS = 0.1

log = logging.getLogger(__name__)


class LastMatch(Enum):
    """What a session does, as it starts, with the journal's unfinished match."""

    RESUME = auto()
    LEAVE = auto()
    KEEP = auto()
    """It is not touched, so the next start resumes it, unless another match was played meanwhile."""


class Trigger(Enum):
    """What makes a session read the camera."""

    AUTOMATIC = auto()
    """The referee's requests, and the scheduler."""
    CALLER = auto()
    """Only calls such as `set_up`, `look` and `watch`, each of which gets its whole answer."""


class _Resume(Value):
    """Asks for a stored match to be put on the table. With no number it is the latest."""

    number: int | None = None


class _Leave(Value):
    """Asks for the latest stored match to be put away."""


_Queued: TypeAlias = Statement | Notice | FinishedJob | CoachReply | BoardHint | _Resume | _Leave | KeyboardInterrupt


class Session(ExitStack):
    """A referee joined to a camera, a clock, dice, storage and outputs.

    Use it in a `with` block. Its end closes the session's threads and storage, and all else that was entered into it.
    """

    def __init__(
        self,
        camera: Camera,
        *,
        clock: Callable[[], float] = time.monotonic,
        dice: DiceSource | None = None,
        storage: Storage | None = None,
        outputs: Sequence[Output] = (),
        board_hint: BoardHint | None = None,
        trigger: Trigger = Trigger.AUTOMATIC,
        coached: bool = True,
    ) -> None:
        """By default the dice are fair electronic ones, nothing is stored, and the board is found unaided."""
        super().__init__()
        self.clock, self._started = clock, clock()
        self.picture: Picture | None = None
        """The picture on which the latest verdict was based."""
        self._queue: queue.SimpleQueue[_Queued] = queue.SimpleQueue()
        self._referee = Referee()
        self._outputs = list(outputs)
        self._failed_outputs: list[Output] = []
        self._tick_tasks: list[Callable[[], None]] = []

        self._storage = storage or Storage()
        self.callback(self._storage.close)
        self._dice = dice or FairDice(self._storage.seeds)
        self.coach = TableCoach(self._queue.put, ProgressStore(self._storage.folder), clock)
        self.callback(self.coach.close)
        self._is_coached = coached

        scanner = Scanner()
        self._board_hint, self._trigger = board_hint or BoardHint(), trigger
        self._has_camera = not isinstance(camera, NoCamera)
        self._looks = Looks(camera, scanner, through_jpeg=self._storage.is_recording)
        self._scheduler = LookScheduler(camera, self._looks, clock)
        self._camera_news = CameraNews()
        self.vision = VisionWorker(self._queue.put, clock)
        self.callback(self.vision.close)
        self.viewfinder = Viewfinder(lambda: self.vision.call(camera.capture), scanner)
        self.callback(self.viewfinder.close)

    @property
    def status(self) -> Status:
        return self._referee.status

    @property
    def board_hint(self) -> BoardHint:
        return self._board_hint

    @property
    def busy(self) -> bool:
        return self.vision.busy or not self._queue.empty()

    def add_output(self, output: Output) -> None:
        """Adds an output that needs the session itself, such as the page."""
        self._outputs.append(output)

    def allow_dead_cube(self) -> None:
        """Lets a dead cube be turned, so that a live recording of format 1 replays as it was played."""
        self._referee.allow_dead_cube()

    def every_tick(self, task: Callable[[], None]) -> None:
        self._tick_tasks.append(task)

    # These only enqueue, so any thread may call them.

    def start(self, terms: Terms, last_match: LastMatch = LastMatch.RESUME) -> None:
        """New matches are played on these terms."""
        self.post(events.NewMatch(terms))
        if last_match is LastMatch.RESUME:
            self._queue.put(_Resume())
        elif last_match is LastMatch.LEAVE:
            self._queue.put(_Leave())
        if not self._has_camera:
            self.post(CameraAdvice(NO_CAMERA))

    def resume(self, number: int) -> None:
        """Leaves the match in hand for this stored one."""
        self._queue.put(_Resume(number))

    def post(self, item: Statement | Notice) -> None:
        """A statement goes to the referee, and a notice straight to the outputs."""
        self._queue.put(item)

    def aim(self, hint: BoardHint) -> None:
        """Says where to seek the board from now on."""
        self._queue.put(hint)

    def interrupt(self) -> None:
        """Makes `step` raise KeyboardInterrupt once all before it is handled. A signal handler may call it."""
        self._queue.put(KeyboardInterrupt())

    # The rest is for the one thread that owns the session.

    def set_up(self, *, vouched: bool = False) -> None:
        """Seeks the board that the referee waits for, or else that of a new game."""
        boards = self.status.boards_wanted or (self.status.first_board,)
        self.vision.submit(Job(partial(self._looks.set_up, self._board_hint, boards, vouched=vouched), lapses=True))

    def look(self) -> None:
        """Reads the board for a verdict."""
        if self._has_camera:
            look = partial(self._looks.look, self.clock(), reads_for_verdict(self.status))
            self.vision.submit(Job(look, lapses=True, on_failure=events.Seen(None)))
        else:
            self._handle(events.Seen(None))

    def glance(self, roller: Side | None = None) -> None:
        """Reads this player's roll or, with none, only how the board stands."""
        if self._has_camera:
            self.vision.submit(Job(partial(self._looks.glance, self.clock(), roller)))

    def catch_up(self) -> None:
        """Seeks the board of a game that began without the camera."""
        self.vision.submit(Job(partial(self._looks.catch_up, self._board_hint, self.status.game.board), lapses=True))

    def watch(self, seconds: float, moving: tuple[Outline, ...], *, is_idle: bool, is_last: bool) -> None:
        """Reads all that a hands-free game shows, as a picture of this time."""
        look = partial(self._looks.watch, self._board_hint, seconds, moving, is_idle=is_idle, is_last=is_last)
        self.vision.submit(Job(look))

    def run(self) -> None:
        """Referees until Ctrl-C."""
        while True:
            self.tick()
            self.step(TICK_SECONDS)

    def finish(self) -> None:
        """Runs until all that was posted has had its effect."""
        while self.busy:
            self.step(None)
            if not self.busy:
                self.coach.finish()

    def tick(self) -> None:
        """Does what depends on the time: the clocks, the storage's retries, and any look that is due."""
        for task in self._tick_tasks:
            task()
        for item in self._storage.tick(self.clock(), self.status):
            self._dispatch(item)
        if self.status.match.terms.clock:
            self._handle(events.Tick())
        may_look = self._has_camera and self._trigger is Trigger.AUTOMATIC
        if not may_look or self.busy or self._storage.holds_up_play(self.status):
            return
        if job := self._scheduler.due(self._board_hint, self.status):
            self.vision.submit(job)

    def step(self, timeout: float | None) -> None:
        """Handles the next thing in the queue, waiting at most so many seconds for one."""
        try:
            item = self._queue.get(timeout=timeout)
        except queue.Empty:
            return
        self._dispatch(item)

    def _dispatch(self, item: _Queued) -> None:
        if isinstance(item, KeyboardInterrupt):
            raise item
        if isinstance(item, FinishedJob):
            if result := self.vision.collect(item):
                self._take_vision_result(result)
        elif isinstance(item, CoachReply):
            self._take_coach_reply(item)
        elif isinstance(item, BoardHint):
            self._board_hint = item
            self._show([])
        elif isinstance(item, _Resume):
            for step in self._storage.resume(item.number, self.status):
                self._dispatch(step)
        elif isinstance(item, _Leave):
            for step in self._storage.leave_last_match():
                self._dispatch(step)
        elif isinstance(item, Notice):
            self._show([item])
        elif refusal := self._storage.refusal(item, self.status):
            self._show([refusal])
        elif isinstance(item, events.Enter | events.Edit):
            self.vision.submit(Job(partial(self._looks.glance_before, self.clock(), item), on_failure=item))
        elif isinstance(item, events.Press) and self._vouches_for_set_up(item):
            look = partial(self._looks.take_word, self._board_hint, self.status.boards_wanted, item)
            self.vision.submit(Job(look, lapses=True, on_failure=item))
        else:
            self._handle(item)

    def _vouches_for_set_up(self, press: events.Press) -> bool:
        by_hand = self.status.meanings.get(press) is Action.BY_HAND
        return by_hand and bool(self.status.boards_wanted) and self._camera_news.has_refused_narrowly

    def _take_vision_result(self, result: VisionResult) -> None:
        self._scheduler.looked(self.status)
        if result.glance:
            self._handle(result.glance)
        if self._trigger is Trigger.AUTOMATIC:
            news = self._camera_news.unheard(result, self.status)
        else:
            advice = result.advice if isinstance(result.notice, SetUpProblem) else ()
            news = [result.notice, *advice] if result.notice else []
        for notice in news:
            self._show([self.coach.guided(notice, self.status)])
        if result.event:
            self._handle(result.event, result)

    def _take_coach_reply(self, reply: CoachReply) -> None:
        if not reply.holds(self.status):
            return
        if reply.event:
            self._handle(reply.event, advice=reply.advice)
        else:
            self._show([*reply.advice])

    def _handle(self, event: Event, result: VisionResult | None = None, advice: Sequence[Message] = ()) -> None:
        """Gives the referee one event. Its facts are written, then it is announced, then its requests are met."""
        now_ms, before = round((self.clock() - self._started) * 1000), self.status
        effects = self._referee.handle(event, now_ms)
        if isinstance(event, events.Tick) and not effects and self.status.clocks.seconds == before.clocks.seconds:
            return
        if self.status.phase not in (before.phase, Phase.OBSTRUCTED):
            self.vision.let_jobs_lapse()
            self._scheduler.start_afresh()
            self._camera_news.start_afresh()
        if result and result.picture is not None:
            self.picture = result.picture

        news = self._storage.write_facts(event, effects, before)
        if effects or not isinstance(event, events.Tick):
            news += self._storage.record_event(event, now_ms, self._board_hint, result)
        announcements = [effect for effect in effects if isinstance(effect, Announcement)]
        self._show([*advice, *announcements, *news])
        if result and isinstance(event, events.Seen | events.Watched):
            self._storage.keep_picture_if_disputed(result, announcements, self.status)
        for effect in effects:
            if isinstance(effect, Request):
                self._carry_out(effect)

    def _carry_out(self, request: Request) -> None:
        if isinstance(request, requests.Look):
            if self._trigger is Trigger.AUTOMATIC and not request.again:
                self.look()
        elif isinstance(request, requests.Glance):
            self.glance()
        elif isinstance(request, requests.DescribeBoard):
            self.vision.submit(Job(partial(self._looks.describe, self._board_hint, request.orientation)))
        elif isinstance(request, Consult):
            if self._is_coached:
                self.coach.consult(request, self.status)
        elif answer := self._dice.answer(request):
            self._handle(answer)

    def _show(self, messages: list[Message]) -> None:
        for output in self._outputs:
            try:
                output.show(messages, self.status)
            except Exception as error:
                if output not in self._failed_outputs:
                    self._failed_outputs.append(output)
                    log.warning("%s failed, and play goes on: %s", type(output).__name__, error)
