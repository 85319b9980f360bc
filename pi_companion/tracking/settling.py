"""Which steps of the best hypothesis are certain enough to be written while play goes on."""

from copy import copy
from dataclasses import dataclass
from math import inf

from pi_companion.match.game import CubeWord
from pi_companion.tracking import endings
from pi_companion.tracking.hypothesis import Hypothesis
from pi_companion.tracking.live import LiveTracker
from pi_companion.tracking.steps import CubeStep, Gap, PlayStep, SetUp, Step, Unfinished, substance
from pi_companion.tracking.tracker import Tracker

CONFIRMING_STEPS = 2
"""A step is written once this many have followed it, however near its rivals are."""


@dataclass(frozen=True, slots=True)
class Account:
    """The best hypothesis, as far as it can be written now."""

    steps: list[Step]
    settled: int
    """How many of the steps are over, and clearly ahead of their rivals."""
    sure: list[bool]
    """For each step from the first that is not as written: whether it needs no review."""
    agreed: int
    """How many of the steps are as written."""
    revises: bool
    """Whether it tells a written step otherwise, and clearly beats every hypothesis that does not."""

    def is_sure_of(self, number: int) -> bool:
        return self.sure[number - self.agreed]

    def is_followed(self, number: int) -> bool:
        """Whether the players have gone on from a step, so that it is too late to ask about it."""
        return any(not (isinstance(step, PlayStep) and step.moves_nothing) for step in self.steps[number + 1 :])


def account(live: LiveTracker, *, is_last: bool = False, is_idle: bool = False) -> Account:
    """`is_last` says that no picture will follow, and `is_idle` that nobody has touched the table for long."""
    tracker, look = live.tracker, live.tracker.look
    assert look
    best, weights = tracker.best, tracker.weights
    playing = min((each.rank for each in tracker.hypotheses if not each.state.stopped), default=inf)
    is_over = is_last or (best.state.stopped and playing - best.rank >= weights.accuse)
    is_over |= is_idle and endings.is_given_up(best, look) and tracker.is_turn_over(best)
    told = tracker.conclusion() if is_last else endings.ended(best, look, tracker.signs.count) if is_over else best
    steps: list[Step] = [step for step in told.steps() if not isinstance(step, Unfinished)]
    agreed = live.agreed_length(steps)

    leads = _leads(tracker, steps, agreed)
    settled = len(steps) if is_over else _over(tracker, steps)
    for number in range(agreed, 0 if is_over else settled):
        if not _is_clear(steps, number, leads[number - agreed], tracker):
            settled = number
            break
    contested = copy(told)
    for rival in tracker.hypotheses[1:]:
        if rival.length >= best.length:
            contested.note_rival(rival, rival.rank - best.rank)
    sure = [contested.is_sure_of(number, weights) for number in range(agreed, len(steps))]
    revises = agreed < min(settled, len(live.written)) and _lead_over_record(live, best) >= weights.sure
    return Account(steps, settled, sure, agreed, revises)


def _over(tracker: Tracker, steps: list[Step]) -> int:
    """How many steps are complete. A play whose dice still lie there is only being tried."""
    if tracker.is_turn_over(tracker.best):
        return len(steps)
    thrown = (n for n, step in enumerate(steps) if not (isinstance(step, PlayStep) and step.is_unnoticeable))
    return max(thrown, default=0)


def _leads(tracker: Tracker, steps: list[Step], first: int) -> list[float]:
    """For each step from `first` on, the lead over the best hypothesis that lacks it."""
    wanted, leads = [substance(step) for step in steps[first:]], [inf] * (len(steps) - first)
    for rival in tracker.hypotheses[1:] if wanted else ():
        told = [substance(step) for step in rival.steps(first)]
        shared = next((n for n, each in enumerate(wanted) if told[n : n + 1] != [each]), len(wanted))
        leads[shared:] = [min(lead, rival.rank - tracker.best.rank) for lead in leads[shared:]]
    return leads


def _is_clear(steps: list[Step], number: int, lead: float, tracker: Tracker) -> bool:
    step, is_confirmed = steps[number], len(steps) - number > CONFIRMING_STEPS
    if is_confirmed or (isinstance(step, PlayStep) and step.is_unnoticeable):
        return True
    if isinstance(step, Gap) or (isinstance(step, SetUp) and step.is_read):
        return False
    if isinstance(step, CubeStep) and not step.is_seen:
        return number + 1 < len(steps)
    is_expected = isinstance(step, PlayStep) or (isinstance(step, CubeStep) and step.word is CubeWord.TAKE)
    return lead >= (tracker.weights.written_play if is_expected else tracker.weights.sure)


def _lead_over_record(live: LiveTracker, best: Hypothesis) -> float:
    return min((each.rank for each in live.tracker.hypotheses if live.agrees(each)), default=inf) - best.rank
