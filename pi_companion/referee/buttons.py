"""What each button means in each phase. A press that is not in the table does nothing."""

from enum import Enum, auto

from pi_companion.messages.events import Gesture
from pi_companion.messages.status import Action, Phase


class Who(Enum):
    ACTIVE = auto()
    """The player on roll, or the one who is asked."""
    WAITING = auto()
    EITHER = auto()


__: None = None
_TABLE: dict[tuple[Phase, Who], tuple[Action | None, ...]] = {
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
_COACHED: dict[tuple[Phase, Who, Gesture], Action] = {
    (Phase.MOVING, Who.ACTIVE, Gesture.SIDE_TAP): Action.HINT,
    (Phase.BEFORE_ROLL, Who.ACTIVE, Gesture.SIDE_TAP): Action.HINT,
    (Phase.DOUBLED, Who.ACTIVE, Gesture.SIDE_TAP): Action.HINT,
}
"""What differs for a coached player who has something to decide."""


def meaning(phase: Phase, who: Who, gesture: Gesture, *, coached: bool = False) -> Action | None:
    if coached and (action := _COACHED.get((phase, who, gesture))):
        return action
    if gesture is Gesture.BOTH_SIDES:
        return None if phase in (Phase.THROWING, Phase.LOOKING, Phase.CONSENT) else Action.MENU
    row = _TABLE.get((phase, who)) or _TABLE.get((phase, Who.EITHER))
    return row[list(Gesture).index(gesture)] if row else None
