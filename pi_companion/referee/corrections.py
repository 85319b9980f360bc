"""A director's corrections of the score and of the clocks. Each is a fact, so the record shows it."""

from pi_companion.match import facts
from pi_companion.match.game import Ending
from pi_companion.match.terms import MAX_RESERVE_MINUTES, score_problem
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.messages.announcements import Reason
from pi_companion.messages.status import Phase
from pi_companion.referee.state import RefereeState, RefusalError


def correct_score(state: RefereeState, event: events.CorrectScore) -> None:
    """It may take a match that was won back into play, but never ends one."""
    _require_a_match(state)
    if state.game.result and state.game.result.ending is Ending.TIME:
        raise RefusalError(Reason.GAME_OVER)
    if state.phase in (Phase.CONSENT, Phase.MENU) or state.game.doubled:
        raise RefusalError(Reason.BUSY, state.phase.name)
    if problem := score_problem(event.score, state.match.terms.length):
        raise RefusalError(Reason.BAD_INPUT, f"{problem}.")
    state.record(facts.ScoreCorrected(event.score, event.post_crawford))
    match = state.match
    state.emit(say.ScoreCorrected(state.game.crawford if match.in_play else match.crawford_is_next), state.score())


def correct_clock(state: RefereeState, event: events.CorrectClock) -> None:
    _require_a_match(state)
    if state.match.winner:
        raise RefusalError(Reason.GAME_OVER)
    if not state.match.terms.clock:
        raise RefusalError(Reason.BAD_INPUT, "This match has no clocks.")
    if not 1 <= event.seconds <= MAX_RESERVE_MINUTES * 60:
        raise RefusalError(Reason.BAD_INPUT, f"A reserve is from a second to {MAX_RESERVE_MINUTES} minutes.")
    state.record(facts.ClockCorrected(event.seat, event.seconds * 1000))
    state.emit(say.ClockCorrected(state.match.terms.names[event.seat.number], event.seconds))


def _require_a_match(state: RefereeState) -> None:
    if state.match.closed or not state.match.games or state.coaching.study:
        raise RefusalError(Reason.NO_GAME)
