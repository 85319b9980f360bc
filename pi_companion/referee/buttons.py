"""What each button means in each phase. A press that is not in the table does nothing."""

from enum import Enum, auto

from pi_companion.referee.events import Gesture


class Phase(Enum):
    SETTING_UP = auto()
    SEATING = auto()
    THROWING = auto()
    BEFORE_ROLL = auto()
    MOVING = auto()
    LOOKING = auto()
    OBSTRUCTED = auto()
    QUESTION = auto()
    ILLEGAL = auto()
    GAME_OVER = auto()


class Who(Enum):
    ACTIVE = auto()
    """The player on roll, or the one who is asked."""
    WAITING = auto()
    EITHER = auto()


class Action(Enum):
    TAKE_LIGHT = auto()
    ROLL = auto()
    DONE = auto()
    YES = auto()
    NEXT = auto()
    OVERRULE = auto()
    UNDO = auto()
    REPEAT = auto()
    SAY_SCORE = auto()
    NEW_GAME = auto()


__: None = None
_TABLE: dict[tuple[Phase, Who], tuple[Action | None, ...]] = {
    #                                  main tap           main hold        side tap          side hold
    (Phase.SETTING_UP,  Who.EITHER):  (__,                __,              Action.SAY_SCORE, __),
    (Phase.SEATING,     Who.EITHER):  (Action.TAKE_LIGHT, __,              Action.SAY_SCORE, __),
    (Phase.BEFORE_ROLL, Who.ACTIVE):  (Action.ROLL,       __,              Action.SAY_SCORE, __),
    (Phase.BEFORE_ROLL, Who.WAITING): (__,                __,              Action.SAY_SCORE, Action.UNDO),
    (Phase.MOVING,      Who.ACTIVE):  (Action.DONE,       __,              Action.REPEAT,    Action.UNDO),
    (Phase.OBSTRUCTED,  Who.ACTIVE):  (__,                __,              Action.REPEAT,    Action.UNDO),
    (Phase.QUESTION,    Who.ACTIVE):  (Action.YES,        __,              Action.NEXT,      Action.UNDO),
    (Phase.ILLEGAL,     Who.ACTIVE):  (Action.DONE,       __,              Action.REPEAT,    Action.UNDO),
    (Phase.ILLEGAL,     Who.WAITING): (__,                Action.OVERRULE, Action.REPEAT,    __),
    (Phase.GAME_OVER,   Who.EITHER):  (__,                Action.NEW_GAME, Action.SAY_SCORE, Action.UNDO),
}  # fmt: skip


def meaning(phase: Phase, who: Who, gesture: Gesture) -> Action | None:
    row = _TABLE.get((phase, who)) or _TABLE.get((phase, Who.EITHER))
    return row[list(Gesture).index(gesture)] if row else None
