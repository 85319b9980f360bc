"""Decides when the camera is read with no press. Small previews spare the processor while nothing changes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf

from pi_companion.board.hint import BoardHint
from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.hardware.cameras.interface import FiniteCamera
from pi_companion.messages import events, notices
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import Position
from pi_companion.session.looks import Looks, VisionResult
from pi_companion.session.vision_worker import Job
from pi_companion.vision.motion import Preview
from pi_companion.vision.observer import Reads

WAITING_PREVIEW_SECONDS = 0.4
LOOK_AGAIN_SECONDS = 0.7
SET_UP_AGAIN_SECONDS = 1.5
QUICK_TRIES = 2
"""How often an unchanged table is read. The first try may fail on noise, or on a hand that is just leaving."""
RETRY_SECONDS = 120.0

WATCHING_PREVIEW_SECONDS = 0.095
IDLE_PREVIEW_SECONDS = 0.24
IDLE_AFTER_SECONDS = 3.0
"""With nothing moving for this long, fewer previews will do. No hand comes and goes between two of them."""
LEFT_ALONE_SECONDS = 45.0
"""Players who leave a hopeless last game alone for this long have shaken hands."""
LAST_SECONDS = 1.0
"""When a video file has ended, its last look comes this long after the one before."""


class LookScheduler:
    """Gives the vision worker its next job.

    While the referee waits for a set-up or a clear view, the board is read again whenever the table has changed. In
    hands-free play, it is read each time that some part of the table has changed and come to rest.
    """

    def __init__(self, camera: Camera, looks: Looks, clock: Callable[[], float]) -> None:
        self._camera, self._looks, self._clock = camera, looks, clock
        self._next_try_at, self._previewed_at = clock(), -inf
        self._phases = 0
        self._sought: object = None
        # The jobs keep the rest, on the vision worker's thread.
        self._task: object = None
        self._last_tried: Preview | None = None
        self._tries, self._tried_at = 0, 0.0
        self._watched_at, self._is_concluded = -inf, False

    def start_afresh(self) -> None:
        """A new phase gets a look, though nothing has moved."""
        self._phases += 1

    def looked(self, status: Status) -> None:
        """A look has ended, so the next can wait."""
        self._next_try_at = self._clock() + (SET_UP_AGAIN_SECONDS if status.boards_wanted else LOOK_AGAIN_SECONDS)

    def due(self, hint: BoardHint, status: Status) -> Job | None:
        looks, wanted = self._looks, status.boards_wanted
        awaits_a_look = status.phase in (Phase.OBSTRUCTED, Phase.LOOKING)
        if status.hands_free and (wanted or not status.is_unseen) and not awaits_a_look:
            return self._watching_job(hint, wanted)
        if wanted:
            return self._waiting_job(partial(looks.set_up, hint, wanted), (hint, wanted))
        if awaits_a_look:
            return self._waiting_job(
                partial(looks.look, self._clock(), reads_for_verdict(status)), None, events.Seen(None)
            )
        if status.phase in (Phase.BEFORE_ROLL, Phase.MOVING, Phase.OPENING) and status.is_unseen:
            return self._waiting_job(partial(looks.catch_up, hint, status.game.board), (hint, status.game.board))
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
        is_idle = self._looks.watcher.motion.idle_seconds(now) > IDLE_AFTER_SECONDS
        if now < self._previewed_at + (IDLE_PREVIEW_SECONDS if is_idle else WATCHING_PREVIEW_SECONDS):
            return None
        self._previewed_at = now
        if boards and is_idle and self._sought != (goal := (hint, boards, self._phases, self._watched_at)):
            # The tracker has seen no set-up, so the slow search says what is wrong with this one.
            self._sought = goal
            return Job(partial(self._looks.set_up, hint, boards), lapses=True)
        return Job(partial(self._look_if_due, hint, now))

    def _look_if_due(self, hint: BoardHint, now: float) -> VisionResult | None:
        try:
            preview = self._camera.preview()
        except CameraError as error:
            return VisionResult(notice=notices.CameraTrouble(str(error)))
        motion = self._looks.watcher.motion
        if (moving := motion.look_due(preview, now)) is not None:
            self._watched_at, self._is_concluded = now, False
            return self._looks.watch(hint, now, moving)
        has_ended = isinstance(self._camera, FiniteCamera) and self._camera.has_ended
        is_last = has_ended and now > self._watched_at + LAST_SECONDS
        if not self._is_concluded and (is_last or motion.idle_seconds(now) > LEFT_ALONE_SECONDS):
            self._is_concluded = True
            return self._looks.watch(hint, now, is_idle=True, is_last=is_last)
        return None


def reads_for_verdict(status: Status) -> Reads:
    """The dice are read only if nobody has given the roll."""
    return Reads.DICE if status.match.terms.own_dice and status.game.dice is None else Reads.CHECKERS
