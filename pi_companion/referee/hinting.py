"""A player asks for a hint."""

from pi_companion.match.terms import Manner
from pi_companion.messages import advice
from pi_companion.messages.announcements import Reason
from pi_companion.messages.coaching import Consult, HintStep, Matter
from pi_companion.messages.status import Phase
from pi_companion.referee import pi_seat, seats
from pi_companion.referee.state import RefereeState, RefusalError


def hint(state: RefereeState, step: HintStep | None) -> None:
    state.require(Phase.MOVING, Phase.ILLEGAL, Phase.OPENING, Phase.BEFORE_ROLL, Phase.DOUBLED)
    if pi_seat.is_on_roll(state) and state.game.dice:
        pi_seat.repeat(state)
    elif not seats.gets_hints(state):
        state.emit(advice.NotCoached(state.match.terms.manner is Manner.STRICT))
    elif seats.has_choice(state):
        state.emit(Consult(Matter.HINT, step))
    else:
        raise RefusalError(Reason.NOT_ROLLED)
