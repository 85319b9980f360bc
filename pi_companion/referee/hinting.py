"""A player asks for a hint."""

from pi_companion import advice
from pi_companion.referee import pi_seat, seats
from pi_companion.referee.announcements import Reason
from pi_companion.referee.buttons import Phase
from pi_companion.referee.coaching import Consult, HintStep, Matter
from pi_companion.referee.desk import Desk, RefusalError
from pi_companion.referee.terms import Manner


def hint(desk: Desk, step: HintStep | None) -> None:
    desk.require(Phase.MOVING, Phase.ILLEGAL, Phase.OPENING, Phase.BEFORE_ROLL, Phase.DOUBLED)
    if pi_seat.is_on_roll(desk) and desk.game.dice:
        pi_seat.repeat(desk)
    elif not seats.gets_hints(desk):
        desk.emit(advice.NotCoached(desk.match.terms.manner is Manner.STRICT))
    elif seats.has_choice(desk):
        desk.emit(Consult(Matter.HINT, step))
    else:
        raise RefusalError(Reason.NOT_ROLLED)
