"""Doubling, and the answers to a double. The cube's rules are in `match.cube`."""

from pi_companion.match import facts
from pi_companion.match.cube import may_beaver
from pi_companion.match.game import CubeAction
from pi_companion.messages.announcements import Reason
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee.phases import JUDGING, Cause
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules.sides import Side


def double(state: RefereeState, player: Side) -> None:
    state.require(*TURN_PHASES)
    if reason := state.why_not_double(player):
        raise RefusalError(Reason(reason), state.game.player)
    if state.phase in JUDGING:
        raise RefusalError(Reason.ALREADY_ROLLED)
    record(state, facts.Doubled(), Cause.DOUBLED)


def answer_double(state: RefereeState, player: Side, *, take: bool) -> None:
    state.require_asked(Phase.DOUBLED, player)
    if take:
        record(state, facts.Taken(), Cause.TAKEN)
    else:
        record(state, facts.Passed(), Cause.PASSED)


def beaver(state: RefereeState, player: Side) -> None:
    state.require(Phase.DOUBLED, Phase.BEFORE_ROLL)
    if not may_beaver(state.match, player):
        raise RefusalError(Reason.NO_BEAVERS)
    if state.game.doubled:
        state.record(facts.Taken())
    record(state, facts.Beavered(), Cause.TAKEN)


def record(state: RefereeState, fact: facts.GameFact, cause: Cause) -> None:
    state.record(fact)
    state.advance(cause)
    action = state.game.entries[-1]
    assert isinstance(action, CubeAction)
    state.emit(action)
    state.announce_result()
