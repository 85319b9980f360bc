"""Whom a press speaks for, and so what it means."""

from pi_companion.match.terms import Level, Seat
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.status import Action, Phase
from pi_companion.referee import cube, pi_seat
from pi_companion.referee.buttons import Who, meaning
from pi_companion.referee.state import RefereeState
from pi_companion.rules.sides import Side

PI_THINKS = (Phase.BEFORE_ROLL, Phase.DOUBLED, Phase.RESIGNING, Phase.CONSENT)


def side_of(state: RefereeState, seat: Seat) -> Side:
    """One who plays alone may use either seat's buttons, and presses them for the Pi's checkers too."""
    if state.coaching.study or (state.match.terms.pi and state.phase is Phase.QUESTION):
        return state.active
    if state.match.terms.pi is None:
        return state.game.side(seat)
    return state.game.player if pi_seat.is_on_roll(state) and state.phase not in PI_THINKS else state.game.side(Seat.A)


def gets_hints(state: RefereeState) -> bool:
    """Of the player who is to act."""
    return state.match.terms.level(state.game.seat(state.active)) is not Level.OFF


def has_choice(state: RefereeState) -> bool:
    if state.phase is Phase.BEFORE_ROLL:
        return cube.bar_to_doubling(state.match, state.active) is None
    return state.phase is Phase.DOUBLED or (
        state.phase in (Phase.MOVING, Phase.ILLEGAL) and state.game.dice is not None
    )


def action_of(state: RefereeState, press: Press) -> Action | None:
    if state.coaching.solved and not state.phases.dialog:
        # A lesson may end with the game, and still waits only to go on.
        return meaning(Phase.PAUSED, Who.ACTIVE, press.gesture)
    # The Pi cannot overrule, so its opponent may. In a lesson nobody may: the question would give the answer away.
    overrules = state.match.terms.pi and state.phase is Phase.ILLEGAL and press.gesture is Gesture.MAIN_HOLD
    who = Who.ACTIVE if side_of(state, press.seat) is state.active and not overrules else Who.WAITING
    coached = has_choice(state) and (gets_hints(state) or (pi_seat.is_on_roll(state) and state.phase is Phase.MOVING))
    return meaning(state.phase, who, press.gesture, coached=coached)
