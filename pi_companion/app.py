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
from typing import TypeAlias

from pi_companion.hardware.cameras import Camera
from pi_companion.hardware.dice import throw_dice
from pi_companion.lookout import BoardHint, Lookout
from pi_companion.messages import Message, Outlet
from pi_companion.notices import CameraTrouble, Notice
from pi_companion.referee import events, requests
from pi_companion.referee.buttons import Phase
from pi_companion.referee.events import Event
from pi_companion.referee.referee import Referee, Status
from pi_companion.referee.requests import Request
from pi_companion.rules.moves import Dice

LOOK_AGAIN_SECONDS = 0.7
SET_UP_POLL_SECONDS = 1.5

Job: TypeAlias = Callable[[], list[Event | Notice]]
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Answer:
    look: int
    future: "Future[list[Event | Notice]]"


class App:
    def __init__(
        self,
        camera: Camera,
        outlets: Sequence[Outlet],
        dice: Callable[[], Dice] = throw_dice,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._referee, self._lookout = Referee(), Lookout(camera)
        self._outlets, self._dice, self._clock = outlets, dice, clock
        self._queue: queue.SimpleQueue[Event | _Answer] = queue.SimpleQueue()
        self._worker = ThreadPoolExecutor(1, "vision")
        self._jobs = 0
        self._look = 0
        """Counts the looks asked for. The answer to any but the latest shows a board that may have changed since."""
        self._next_look: float | None = None
        self._hint = BoardHint()
        self._last_notice: Notice | None = None

    @property
    def status(self) -> Status:
        return self._referee.status

    def post(self, event: Event) -> None:
        """Safe to call from any thread."""
        self._queue.put(event)

    def set_up(self, hint: BoardHint) -> None:
        """Start a game from the opening position. Until there is one, `tick` keeps watching for it."""
        self._hint, self._last_notice = hint, None
        self._begin_look(partial(self._lookout.set_up, hint))

    def tick(self) -> None:
        """Take a look that is due."""
        if self._next_look is not None and self._clock() >= self._next_look:
            self._next_look = None
            if self.status.phase is Phase.SETTING_UP:
                self._begin_look(partial(self._lookout.set_up, self._hint))
            elif self.status.phase is Phase.OBSTRUCTED:
                self._begin_look(self._lookout.look)

    def step(self, timeout: float | None) -> None:
        """Handle the next thing in the queue, waiting at most so many seconds for one."""
        try:
            item = self._queue.get(timeout=timeout)
        except queue.Empty:
            return
        if isinstance(item, _Answer):
            self._jobs -= 1
            self._answered(item)
        else:
            self._handle(item)

    @property
    def busy(self) -> bool:
        return self._jobs > 0 or not self._queue.empty()

    def settle(self) -> None:
        """Run until all that was posted has had its effect."""
        while self.busy:
            self.step(None)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _answered(self, answer: _Answer) -> None:
        try:
            results = answer.future.result()
        except Exception as error:
            # The game must outlive one picture that the reader chokes on.
            log.debug("The reader failed", exc_info=True)
            results = [
                CameraTrouble(f"The picture could not be read ({error!r:.80}). Trying again."),
                events.Seen(None),
            ]
        if answer.look != self._look:
            return
        for result in results:
            if not isinstance(result, Notice):
                self._handle(result)
            elif result != self._last_notice:
                self._last_notice = result
                self._show([result])
        if self.status.phase is Phase.SETTING_UP:
            self._next_look = self._clock() + SET_UP_POLL_SECONDS

    def _handle(self, event: Event) -> None:
        outputs = self._referee.handle(event)
        self._show([output for output in outputs if not isinstance(output, Request)])
        for output in outputs:
            if isinstance(output, Request):
                self._carry_out(output, event)

    def _carry_out(self, request: Request, cause: Event) -> None:
        match request:
            case requests.WatchForSetUp():
                self.set_up(self._hint)
            case requests.Look(again=True):
                self._next_look = self._clock() + LOOK_AGAIN_SECONDS
            case requests.Look():
                self._last_notice = None
                self._begin_look(self._lookout.look)
            case requests.Throw():
                self._handle(events.Thrown(self._dice()))
            case requests.Accepted(board):
                self._submit(partial(self._lookout.accept, board, look_first=isinstance(cause, events.Enter)), -1)
            case requests.Reverted():
                self._submit(self._lookout.revert, -1)

    def _begin_look(self, job: Job) -> None:
        self._look += 1
        self._next_look = None
        self._submit(job, self._look)

    def _submit(self, job: Job, look: int) -> None:
        self._jobs += 1
        self._worker.submit(job).add_done_callback(lambda future: self._queue.put(_Answer(look, future)))

    def _show(self, messages: list[Message]) -> None:
        for outlet in self._outlets:
            try:
                outlet.show(messages, self.status)
            except Exception as error:
                log.warning("%s failed, and play goes on without it: %s", type(outlet).__name__, error)
