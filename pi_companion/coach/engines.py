"""Chooses the evaluator: GNU Backgammon where it is installed and answers, and else the built-in one."""

import logging
from collections.abc import Callable
from typing import TypeVar

from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.gnubg import FULL_PLIES, Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, GnubgError, find_gnubg
from pi_companion.coach.heuristic import Heuristic

T = TypeVar("T")
log = logging.getLogger(__name__)


class Engines:
    def __init__(self) -> None:
        program = find_gnubg()
        self.child = GnubgChild(program) if program else None

    def using(self, work: Callable[[Evaluator], T], plies: int = FULL_PLIES) -> T:
        """One evaluator does all of the work, so that whatever comes of it can name its engine."""
        if self.child:
            try:
                return work(Gnubg(self.child, plies))
            except GnubgError as error:
                if self.child.closed:
                    raise
                log.warning("%s", error)
        return work(Heuristic())

    def close(self) -> None:
        if self.child:
            self.child.close()
