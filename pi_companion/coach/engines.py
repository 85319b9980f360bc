"""Chooses the evaluator: GNU Backgammon where it is installed and answers, and else the built-in one."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.gnubg import FULL_PLIES, Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, GnubgError, find_gnubg
from pi_companion.coach.heuristic import Heuristic
from pi_companion.language import N_

REST_SECONDS = 60.0
"""How long GNU Backgammon is left alone after a failure, so that no roll waits each turn for a program that hangs."""
FAILED = N_("GNU Backgammon does not answer, so the built-in engine stands in.")
RESTARTED = N_("GNU Backgammon had stopped, and is running again.")

T = TypeVar("T")
log = logging.getLogger(__name__)


class Engines:
    """Gives each piece of work the best evaluator that is answering, and reports when that changes."""

    def __init__(self, tell: Callable[[str], None] = log.warning, clock: Callable[[], float] = time.monotonic) -> None:
        """`tell` is given news for the players, as untranslated entries of the catalogues."""
        program = find_gnubg()
        self.child = GnubgChild(program) if program else None
        self._tell, self._clock = tell, clock
        self._failed_at: float | None = None
        self._known_starts = 1

    def using(self, work: Callable[[Evaluator], T], plies: int = FULL_PLIES) -> T:
        """One evaluator does all of the work, so that whatever comes of it can name its engine."""
        if self.child is None or (self._failed_at is not None and self._clock() < self._failed_at + REST_SECONDS):
            return work(Heuristic())
        try:
            done = work(Gnubg(self.child, plies))
        except GnubgError:
            if self.child.closed:
                raise
            if self._failed_at is None:
                self._tell(FAILED)
            self._failed_at = self._clock()
            return work(Heuristic())
        if self.child.starts > self._known_starts:
            self._tell(RESTARTED)
        self._failed_at, self._known_starts = None, max(1, self.child.starts)
        return done

    def close(self) -> None:
        if self.child:
            self.child.close()
