"""One button for both players. Each of its presses stands for a press of one of the usual four."""

from pi_companion.match.terms import Seat
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.status import Action, Phase, Status

HOLD_SECONDS = 1.0
LONG_HOLD_SECONDS = 3.0
MENU_HOLD_SECONDS = 6.0
"""This opens the menu even where all the shorter presses have other meanings."""
CLICK_SECONDS = (HOLD_SECONDS, LONG_HOLD_SECONDS, MENU_HOLD_SECONDS)

__: None = None
MEANINGS: dict[Phase, tuple[Action | None, Action | None, Action | None]] = {
    #                        tap                hold               long hold
    Phase.SETTING_UP:       (Action.SCORE,      Action.BY_HAND,    Action.MENU),
    Phase.CHECKING:         (Action.SCORE,      Action.BY_HAND,    Action.MENU),
    Phase.NEW_GAME_OFFERED: (Action.REPEAT,     Action.NEW_GAME,   Action.MENU),
    Phase.SEATING:          (Action.TAKE_LIGHT, Action.TAKE_LIGHT, Action.MENU),
    Phase.OPENING:          (Action.DONE,       Action.MENU,       __),
    Phase.BEFORE_ROLL:      (Action.ROLL,       Action.DOUBLE,     Action.UNDO),
    Phase.MOVING:           (Action.DONE,       Action.MENU,       Action.UNDO),
    Phase.OBSTRUCTED:       (Action.REPEAT,     Action.BY_HAND,    Action.UNDO),
    Phase.QUESTION:         (Action.YES,        Action.NO,         Action.UNDO),
    Phase.ILLEGAL:          (Action.DONE,       Action.OVERRULE,   Action.UNDO),
    Phase.DOUBLED:          (Action.TAKE,       Action.PASS,       Action.UNDO),
    Phase.RESIGNING:        (Action.ACCEPT,     Action.REFUSE,     __),
    Phase.CONSENT:          (Action.YES,        Action.NO,         __),
    Phase.MENU:             (Action.MENU,       Action.CHOOSE,     Action.PLAY_ON),
    Phase.PAUSED:           (Action.PLAY_ON,    __,                Action.MENU),
    Phase.GAME_OVER:        (Action.SCORE,      Action.BY_HAND,    Action.UNDO),
}  # fmt: skip
TAP, HOLD, LONG_HOLD = range(3)


def stands_for(seconds_held: float, status: Status) -> Press | None:
    """The press that means what the shared button means now, if it means anything."""
    length = LONG_HOLD if seconds_held >= LONG_HOLD_SECONDS else HOLD if seconds_held >= HOLD_SECONDS else TAP
    action = MEANINGS.get(status.phase, (__, __, __))[length]
    seat = status.active_seat
    if seconds_held >= MENU_HOLD_SECONDS:
        action = Action.MENU
    elif action is Action.TAKE_LIGHT:
        seat = Seat.A if length == TAP else Seat.B
    elif status.phase is Phase.MOVING and length == HOLD and Action.HINT in status.meanings.values():
        action = Action.HINT
    presses = [press for press, meaning in status.meanings.items() if meaning is action]
    if not presses and length == TAP:
        # A solved lesson waits only to go on, whatever the phase.
        return Press(seat, Gesture.MAIN_TAP)
    return min(presses, key=lambda press: press.seat is not seat, default=None)
