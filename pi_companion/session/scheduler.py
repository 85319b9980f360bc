"""Decides when the camera is read with no press. Small previews spare the processor while nothing changes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf

from pi_companion.board.hint import BoardHint
from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.messages import events, notices
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import Position
from pi_companion.session.observer import Observer, VisionResult
from pi_companion.session.vision_worker import Job
from pi_companion.vision.motion import MotionDetector, Preview

WAITING_PREVIEW_SECONDS = 0.4
LOOK_AGAIN_SECONDS = 0.7
SET_UP_AGAIN_SECONDS = 1.5
QUICK_TRIES = 2
"""On an unchanged table. The first may have failed on noise, or on a hand that was only just leaving."""
RETRY_SECONDS = 120.0

WATCHING_PREVIEW_SECONDS = 0.08
IDLE_PREVIEW_SECONDS = 0.24
IDLE_AFTER_SECONDS = 3.0
"""With nothing moving for this long, fewer previews will do. No hand comes and goes between two of them."""
SEARCH_SECONDS = 3.0
"""A board that seems wrongly set up, and is left so for this long, is worth the slow search for a better fit."""


class LookScheduler:
    """Gives the vision worker its next job.

    While the referee waits for a set-up or a clear view, the board is read again whenever the table has changed. In
    hands-free play, it is read each time that the table comes to rest.
    """

    def __init__(self, camera: Camera, observer: Observer, clock: Callable[[], float]) -> None:
        self._camera, self._observer, self._clock = camera, observer, clock
        self._next_try_at, self._previewed_at = clock(), -inf
        self._phases = 0
        # The jobs keep the rest, on the vision worker's thread.
        self._task: object = None
        self._last_tried: Preview | None = None
        self._tries, self._tried_at = 0, 0.0
        self._motion = MotionDetector()
        self._moved_at, self._search_at = -inf, inf

    def start_afresh(self) -> None:
        """A new phase gets a look, though nothing has moved."""
        self._phases += 1

    def looked(self, status: Status) -> None:
        """A look has ended, so the next can wait."""
        self._next_try_at = self._clock() + (SET_UP_AGAIN_SECONDS if status.boards_wanted else LOOK_AGAIN_SECONDS)

    def due(self, hint: BoardHint, status: Status) -> Job | None:
        observer, wanted = self._observer, status.boards_wanted
        awaits_a_look = status.phase in (Phase.OBSTRUCTED, Phase.LOOKING)
        if status.hands_free and (wanted or observer.knows_board) and not awaits_a_look:
            return self._watching_job(hint, wanted)
        if wanted:
            return self._waiting_job(partial(observer.set_up, hint, wanted), (hint, wanted))
        if awaits_a_look:
            return self._waiting_job(observer.look, None, events.Seen(None))
        if status.phase in (Phase.BEFORE_ROLL, Phase.MOVING) and not observer.knows_board:
            return self._waiting_job(partial(observer.catch_up, hint, status.game.board), (hint, status.game.board))
        return None

    def _waiting_job(
        self, look: Callable[[], VisionResult], goal: object, on_failure: events.Event | None = None
    ) -> Job | None:
        now = self._clock()
        if now < self._next_try_at:
            return None
        self._next_try_at = now + WAITING_PREVIEW_SECONDS
        return Job(partial(self._look_if_changed, look, (goal, self._phases), now), lapses=True, on_failure=on_failure)

    def _look_if_changed(self, look: Callable[[], VisionResult], task: object, now: float) -> VisionResult | None:
        preview = None
        if task == self._task:
            with suppress(CameraError):
                preview = Preview(self._camera.preview())
        if preview is None or self._last_tried is None or preview.differs(self._last_tried):
            self._tries = 0
        elif self._tries >= QUICK_TRIES and now < self._tried_at + RETRY_SECONDS:
            return None
        result = look()
        self._task = task
        self._last_tried = None if result.blind else preview
        self._tries += 1
        self._tried_at = now
        return result

    def _watching_job(self, hint: BoardHint, boards: Sequence[Position]) -> Job | None:
        now = self._clock()
        is_idle = now > self._moved_at + IDLE_AFTER_SECONDS
        if now < self._previewed_at + (IDLE_PREVIEW_SECONDS if is_idle else WATCHING_PREVIEW_SECONDS):
            return None
        self._previewed_at = now
        task = (hint, boards, self._phases if boards else None)
        return Job(partial(self._look_if_at_rest, hint, boards, task, now), lapses=bool(boards))

    def _look_if_at_rest(
        self, hint: BoardHint, boards: Sequence[Position], task: object, now: float
    ) -> VisionResult | None:
        """Seeks one of `boards` or, with none, reads the game."""
        if task != self._task:
            self._task = task
            self._motion.forget()
        try:
            preview = self._camera.preview()
        except CameraError as error:
            return VisionResult(notice=notices.CameraTrouble(str(error)))
        has_come_to_rest = self._motion.is_due(preview, now)
        if not self._motion.is_still:
            self._moved_at = now
        if has_come_to_rest:
            self._search_at = now + SEARCH_SECONDS
            if boards:
                return self._observer.set_up(hint, boards, trusting=True)
            result = self._observer.watch()
            self._motion.board, self._motion.near = self._observer.motion_masks(result, preview)
            return result
        if boards and now >= self._search_at and self._motion.is_still:
            self._search_at = inf
            return self._observer.set_up(hint, boards)
        return None
