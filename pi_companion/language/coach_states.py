"""Headlines and button labels, where coaching makes the usual ones untrue."""

from pi_companion.language import _
from pi_companion.messages.coaching import PI_SEAT, Topic
from pi_companion.messages.status import Action, Phase, Status

YOUR_TURN = (Phase.MOVING, Phase.BEFORE_ROLL, Phase.DOUBLED)


def headline(status: Status) -> str | None:
    coaching, phase = status.coaching, status.phase
    if phase is Phase.MENU:
        return None
    if coaching.solved:
        return _("Solved")
    if coaching.study:
        return {Phase.SETTING_UP: _("Set up the position")}.get(phase, _("Your turn") if phase in YOUR_TURN else None)
    if coaching.offered:
        return _("Second thoughts?")
    if status.terms.pi and phase is Phase.SEATING:
        return _("You play light")
    if status.terms.pi and status.active_seat is PI_SEAT and phase in YOUR_TURN:
        return _("Move for the Pi") if coaching.order else _("The Pi is thinking")
    return None


def label(action: Action, status: Status) -> str | None:
    coaching = status.coaching
    match action:
        case Action.PLAY_ON if coaching.solved and status.phase is not Phase.MENU:
            return _("Next one")
        case Action.ROLL if coaching.study:
            return _("Don't double")
        case Action.YES if coaching.offered:
            return _("Double") if coaching.offered is Topic.NOT_DOUBLING else _("Take it back")
        case Action.NO if coaching.offered:
            return _("Play on")
        case Action.TAKE_LIGHT if status.terms.pi:
            return _("Start the game")
    return None
