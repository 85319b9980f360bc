"""What each button means in each phase. A press that is not listed does nothing."""

from enum import Enum, auto

from pi_companion.match.terms import Seat
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.status import Action, Phase
from pi_companion.referee import pi_seat, tutoring
from pi_companion.referee.state import RefereeState
from pi_companion.rules.sides import Side


class Who(Enum):
    """Which player a row of `MEANINGS` is for."""

    ACTIVE = auto()
    """The player on roll, or the one who is asked."""
    WAITING = auto()
    EITHER = auto()


__: None = None
MEANINGS: dict[tuple[Phase, Who], tuple[Action | None, ...]] = {
    #                                       main tap           main hold        side tap       side hold
    (Phase.SETTING_UP,       Who.EITHER):  (__,                Action.BY_HAND,  Action.SCORE,  __),
    (Phase.CHECKING,         Who.EITHER):  (__,                Action.BY_HAND,  Action.SCORE,  __),
    (Phase.NEW_GAME_OFFERED, Who.EITHER):  (__,                Action.NEW_GAME, Action.REPEAT, __),
    (Phase.SEATING,          Who.EITHER):  (Action.TAKE_LIGHT, __,              Action.SCORE,  Action.UNDO),
    (Phase.OPENING,          Who.EITHER):  (Action.DONE,       __,              Action.SCORE,  __),
    (Phase.BEFORE_ROLL,      Who.ACTIVE):  (Action.ROLL,       __,              Action.SCORE,  Action.DOUBLE),
    (Phase.BEFORE_ROLL,      Who.WAITING): (__,                Action.BEAVER,   Action.SCORE,  Action.UNDO),
    (Phase.MOVING,           Who.ACTIVE):  (Action.DONE,       __,              Action.REPEAT, Action.UNDO),
    (Phase.OBSTRUCTED,       Who.ACTIVE):  (__,                Action.BY_HAND,  Action.REPEAT, Action.UNDO),
    (Phase.QUESTION,         Who.ACTIVE):  (Action.YES,        __,              Action.NO,     Action.UNDO),
    (Phase.ILLEGAL,          Who.ACTIVE):  (Action.DONE,       __,              Action.REPEAT, Action.UNDO),
    (Phase.ILLEGAL,          Who.WAITING): (__,                Action.OVERRULE, Action.REPEAT, __),
    (Phase.DOUBLED,          Who.ACTIVE):  (__,                Action.TAKE,     Action.REPEAT, Action.PASS),
    (Phase.DOUBLED,          Who.WAITING): (__,                __,              Action.REPEAT, Action.UNDO),
    (Phase.RESIGNING,        Who.ACTIVE):  (__,                Action.ACCEPT,   Action.REPEAT, Action.REFUSE),
    (Phase.CONSENT,          Who.ACTIVE):  (__,                Action.YES,      Action.NO,     __),
    (Phase.CONSENT,          Who.WAITING): (__,                __,              Action.NO,     __),
    (Phase.MENU,             Who.EITHER):  (Action.PLAY_ON,    Action.CHOOSE,   Action.MENU,   __),
    (Phase.PAUSED,           Who.EITHER):  (Action.PLAY_ON,    __,              Action.SCORE,  __),
    (Phase.GAME_OVER,        Who.EITHER):  (__,                Action.BY_HAND,  Action.SCORE,  Action.UNDO),
}  # fmt: skip
COACHED_MEANINGS: dict[tuple[Phase, Who, Gesture], Action] = {
    (Phase.MOVING, Who.ACTIVE, Gesture.SIDE_TAP): Action.HINT,
    (Phase.BEFORE_ROLL, Who.ACTIVE, Gesture.SIDE_TAP): Action.HINT,
    (Phase.DOUBLED, Who.ACTIVE, Gesture.SIDE_TAP): Action.HINT,
}
"""What differs for a coached player who has something to decide."""
PI_DECIDES = (Phase.BEFORE_ROLL, Phase.DOUBLED, Phase.RESIGNING, Phase.CONSENT)
"""In the Pi's turn the person presses for the Pi's checkers, but never makes its decisions."""


def action_of(state: RefereeState, press: Press) -> Action | None:
    """What this press would do now."""
    if state.coaching.solved and not state.phases.dialog:
        # A lesson may end with the game, and still waits only to go on.
        return _meaning(Phase.PAUSED, Who.ACTIVE, press.gesture)
    # The Pi cannot overrule, so its opponent may. In a lesson nobody may: the question would give the answer away.
    overrules = state.match.terms.pi and state.phase is Phase.ILLEGAL and press.gesture is Gesture.MAIN_HOLD
    who = Who.ACTIVE if side_of(state, press.seat) is state.active and not overrules else Who.WAITING
    moves_for_the_pi = pi_seat.is_on_roll(state) and state.phase is Phase.MOVING
    is_coached = tutoring.has_choice(state) and (tutoring.gets_hints(state) or moves_for_the_pi)
    if is_coached and (action := COACHED_MEANINGS.get((state.phase, who, press.gesture))):
        return action
    return _meaning(state.phase, who, press.gesture)


def side_of(state: RefereeState, seat: Seat) -> Side:
    """The side that a press at this seat is for. One who plays alone may use either seat's buttons."""
    if state.coaching.study or (state.match.terms.pi and state.phase is Phase.QUESTION):
        return state.active
    if state.match.terms.pi is None:
        return state.game.side(seat)
    if pi_seat.is_on_roll(state) and state.phase not in PI_DECIDES:
        return state.game.player
    return state.game.side(Seat.A)


def _meaning(phase: Phase, who: Who, gesture: Gesture) -> Action | None:
    if gesture is Gesture.BOTH_SIDES:
        return None if phase in (Phase.THROWING, Phase.LOOKING, Phase.CONSENT) else Action.MENU
    row = MEANINGS.get((phase, who)) or MEANINGS.get((phase, Who.EITHER))
    return row[list(Gesture).index(gesture)] if row else None
