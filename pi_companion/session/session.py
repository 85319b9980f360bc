"""The event loop: it hands the referee its events, and its outputs to the journal, the outputs and the workers.

One queue and one thread own the referee. Buttons, keys, the page, the coach and the vision worker only enqueue.
"""

import logging
import queue
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from enum import Enum, auto

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.coach.reply import CoachReply
from pi_companion.coach.table import TableCoach
from pi_companion.hardware.cameras import Camera
from pi_companion.hardware.cameras.absent import NO_CAMERA, NoCamera
from pi_companion.language import N_, wording
from pi_companion.match.facts import Fact
from pi_companion.match.terms import Terms
from pi_companion.messages import announcements as say
from pi_companion.messages import events, requests
from pi_companion.messages.announcements import Announcement
from pi_companion.messages.coaching import Consult
from pi_companion.messages.events import Event, Statement
from pi_companion.messages.notices import CameraAdvice, JournalNews, Notice
from pi_companion.messages.output import Message, Output
from pi_companion.messages.requests import Request
from pi_companion.messages.status import Action, Phase, Status
from pi_companion.pictures import to_jpeg
from pi_companion.referee.referee import Referee
from pi_companion.referee.state import Effect
from pi_companion.session.dice_source import Dealer
from pi_companion.session.observer import Observer, VisionResult
from pi_companion.session.vision_worker import Errands, Report
from pi_companion.storage.journal import JournalError
from pi_companion.storage.journal_writer import UNREAD, JournalWriter
from pi_companion.storage.recording import Recorder, as_line
from pi_companion.value import Value
from pi_companion.vision.checkers.detections import Scanner

TICK_SECONDS = 0.1

log = logging.getLogger(__name__)


class LastMatch(Enum):
    """What a table does, as it starts, with the journal's unfinished match."""

    RESUME = auto()
    LEAVE = auto()
    KEEP = auto()
    """It is not touched, so the next start resumes it, unless another match was played meanwhile."""


class _TakeUp(Value):
    """Asks for a stored match to be put on the table. With no number it is the latest."""

    number: int | None = None


class App:
    def __init__(
        self,
        camera: Camera,
        outputs: Sequence[Output],
        dealer: Dealer | None,
        clock: Callable[[], float] = time.monotonic,
        journal_writer: JournalWriter | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """With no dealer the app starts nothing by itself: dice and looks come from outside, as in a replay."""
        self.board_hint = BoardHint()
        self.outputs = list(outputs)
        self.chores: list[Callable[[], None]] = []
        """Done at each tick."""
        self.scanner = Scanner()
        self.picture: Picture | None = None
        """The one that the referee last went by."""
        self._dealer, self._journal_writer, self._recorder = dealer, journal_writer, recorder
        self._clock, self._started = clock, clock()
        self._queue: queue.SimpleQueue[Statement | Notice | Report | CoachReply | _TakeUp | KeyboardInterrupt]
        self._queue = queue.SimpleQueue()
        self._has_camera = not isinstance(camera, NoCamera)
        self._referee, self.coach = Referee(), TableCoach(self._queue.put, clock)
        self._errands = Errands(
            camera, Observer(camera, self.scanner, through_jpeg=bool(recorder)), self._queue.put, clock
        )
        self._failed_outputs: list[Output] = []
        self._vision_free_at = clock()

    @property
    def status(self) -> Status:
        return self._referee.status

    @property
    def busy(self) -> bool:
        return self._errands.pending > 0 or not self._queue.empty()

    def vision_waited(self) -> float:
        """The seconds for which the vision worker has had work and finished none. Ask often, from the event loop."""
        if not self._errands.pending:
            self._vision_free_at = self._clock()
        return self._clock() - self._vision_free_at

    def start(self, terms: Terms, last_match: LastMatch = LastMatch.RESUME) -> None:
        """New matches are played on these terms."""
        self.post(events.NewMatch(terms))
        if last_match is not LastMatch.KEEP:
            self._queue.put(_TakeUp())
        if last_match is LastMatch.LEAVE:
            self.post(events.NewMatch(terms))
        if not self._has_camera:
            self.post(CameraAdvice(NO_CAMERA))

    def take_up(self, number: int) -> None:
        """Leave the match in hand for this stored one. Safe to call from any thread."""
        self._queue.put(_TakeUp(number))

    def post(self, item: Statement | Notice) -> None:
        """Safe to call from any thread. A notice goes straight to the outputs."""
        self._queue.put(item)

    def interrupt(self) -> None:
        """Safe to call from a signal handler. `step` raises KeyboardInterrupt, once all before it is handled."""
        self._queue.put(KeyboardInterrupt())

    def photograph(self) -> "Future[Picture]":
        """Safe to call from any thread. The referee does not see it."""
        return self._errands.photograph()

    def set_up(self) -> None:
        """Look for the board that the referee waits for, or else for that of a new game."""
        self._errands.set_up(self.board_hint, self.status)

    def look(self) -> None:
        if self._has_camera:
            self._errands.look()
        else:
            self._handle(events.Seen(None))

    def view(self, *, last: bool = False) -> None:
        """Look at a hands-free game now, at rest or not."""
        self._errands.view(last=last)

    def run(self) -> None:
        """Until Ctrl-C."""
        while True:
            self.tick()
            self.step(TICK_SECONDS)

    def tick(self) -> None:
        """Run the clocks, do the chores, and take any look that is due."""
        for chore in self.chores:
            chore()
        if self._journal_writer and (news := self._journal_writer.mind(self._clock())):
            self._show([*news])
        if self.status.match.terms.clock:
            self._handle(events.Tick())
        if self._journal_writer and self._awaits_journal:
            if self.status.phase is Phase.SETTING_UP and self._journal_writer.is_time_to_retry(self._clock()):
                self._resume(self._journal_writer)
        elif self._has_camera and not self.busy:
            self._errands.start_what_is_due(self.board_hint, self.status)

    def step(self, timeout: float | None) -> None:
        """Handle the next thing in the queue, waiting at most so many seconds for one."""
        try:
            item = self._queue.get(timeout=timeout)
        except queue.Empty:
            return
        if isinstance(item, KeyboardInterrupt):
            raise item
        if isinstance(item, Report):
            self._vision_free_at = self._clock()
            if sighting := self._errands.take(item, self.status):
                self._sighted(sighting)
        elif isinstance(item, Notice):
            self._show([item])
        elif isinstance(item, CoachReply):
            self._counselled(item)
        elif isinstance(item, _TakeUp):
            if self._journal_writer and item.number:
                self._take_up(self._journal_writer, item.number)
            elif self._journal_writer:
                self._resume(self._journal_writer)
        elif self._awaits_journal and self._meaning(item) is Action.BY_HAND:
            self._show([JournalNews(UNREAD, working=False)])
        elif isinstance(item, events.Enter | events.Edit):
            self._errands.glance(item)
        else:
            self._handle(item)

    def finish(self) -> None:
        """Run until all that was posted has had its effect."""
        while self.busy:
            self.step(None)
            if not self.busy:
                self.coach.finish()

    def close(self) -> None:
        self._errands.close()
        self.coach.close()
        for news in self._journal_writer.close() if self._journal_writer else ():
            log.warning(wording.sentence(news))

    @property
    def _awaits_journal(self) -> bool:
        """The last match could not be read, so no other begins unless the players choose it."""
        return bool(self._journal_writer and self._journal_writer.is_unread and not self.status.coaching.study)

    def _meaning(self, event: Event) -> Action | None:
        return self.status.meanings.get(event) if isinstance(event, events.Press) else None

    def _resume(self, journal_writer: JournalWriter) -> None:
        history = journal_writer.resume()
        if not journal_writer.is_unread:
            self._handle(events.Resume(history))

    def _take_up(self, journal_writer: JournalWriter, number: int) -> None:
        try:
            stored = journal_writer.find(number)
        except JournalError as error:
            self._show([JournalNews(N_("That match cannot be resumed."), working=True, detail=str(error))])
            return
        if journal_writer.is_writing(stored) and not (self.status.match.closed or self.status.coaching.study):
            return
        self._handle(events.NewMatch(self.status.next_terms))
        self._handle(events.Resume(journal_writer.take_up(stored)))

    def _sighted(self, sighting: VisionResult) -> None:
        news = self._errands.news(sighting, self.status) if self._dealer else filter(None, [sighting.notice])
        for notice in news:
            self._show([self.coach.guided(notice, self.status)])
        if sighting.event:
            self._handle(sighting.event, sighting)

    def _counselled(self, reply: CoachReply) -> None:
        if not reply.holds(self.status):
            return
        if reply.event:
            self._handle(reply.event, told=reply.advice)
        else:
            self._show([*reply.advice])

    def _handle(self, event: Event, sighting: VisionResult | None = None, told: Sequence[Message] = ()) -> None:
        now_ms, before = round((self._clock() - self._started) * 1000), self.status
        from_the_menu = self._meaning(event) is Action.CHOOSE
        effects = self._referee.handle(event, now_ms)
        if self._journal_writer and _asks_for_new_match(event, effects, from_the_menu=from_the_menu):
            self._journal_writer.is_unread = False
        if isinstance(event, events.Tick) and not effects and self.status.clocks.seconds == before.clocks.seconds:
            return
        if self.status.phase is not before.phase and self.status.phase is not Phase.OBSTRUCTED:
            self._errands.move_on()
        if sighting and sighting.picture is not None:
            self.picture = sighting.picture
        news: list[Message] = []
        if self._journal_writer:
            news += self._journal_writer.write([effect for effect in effects if isinstance(effect, Fact)])
        if self._recorder and (effects or not isinstance(event, events.Tick)):
            corners = None if self.picture is None else self.board_hint.corners_in(self.picture)
            line = as_line(event, now_ms, self.board_hint.layout, corners)
            news += self._recorder.write(line, sighting.jpeg if sighting else None)
        announcements = [effect for effect in effects if isinstance(effect, Announcement)]
        self._show([*told, *announcements, *news])
        if sighting and isinstance(event, events.Seen | events.Watched):
            self._keep_if_disputed(announcements, sighting)
        for effect in effects:
            if isinstance(effect, Request):
                self._carry_out(effect)

    def _carry_out(self, request: Request) -> None:
        match request:
            case requests.Accepted() | requests.Compare() | requests.Reverted() | requests.Unseen():
                self._errands.remember(request)
            case requests.Look(again):
                if self._dealer and not again:
                    self.look()
            case Consult():
                if self._dealer:
                    self.coach.consult(request, self.status)
            case _ if self._dealer:
                self._handle(self._dealer.answer(request))

    def _keep_if_disputed(self, announcements: list[Announcement], sighting: VisionResult) -> None:
        flagged = any(isinstance(each, say.IllegalPlay | say.Question) for each in announcements)
        marked = any(isinstance(each, say.LegalPlay) and (each.fault or each.doubtful) for each in announcements)
        if (
            self._journal_writer
            and sighting.picture is not None
            and (flagged or marked)
            and not self.status.coaching.study
        ):
            status = self.status
            turn = len(status.game.turns) + flagged
            self._journal_writer.keep_picture(len(status.match.games), turn, sighting.jpeg or to_jpeg(sighting.picture))

    def _show(self, messages: list[Message]) -> None:
        self.tell(self.outputs, messages, self.status)

    def tell(self, outputs: Sequence[Output], messages: list[Message], status: Status) -> None:
        for output in outputs:
            try:
                output.show(messages, status)
            except Exception as error:
                if output not in self._failed_outputs:
                    self._failed_outputs.append(output)
                    log.warning("%s failed, and play goes on: %s", type(output).__name__, error)


def _asks_for_new_match(event: Event, effects: Sequence[Effect], *, from_the_menu: bool) -> bool:
    """Between matches, each other item of the menu is announced as chosen."""
    return isinstance(event, events.NewMatch) or (from_the_menu and not any(isinstance(o, say.Chosen) for o in effects))
