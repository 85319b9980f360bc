"""The tutor's offer of a take-back, and the answer to a lesson."""

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.game import CubeAction, Turn
from pi_companion.messages import advice
from pi_companion.messages import announcements as say
from pi_companion.messages.coaching import Matter
from pi_companion.messages.status import Phase
from pi_companion.referee import cube, rolling, starting, undo
from pi_companion.referee.phases import (
    Trigger,
    recorded_phase,
)
from pi_companion.referee.state import RefereeState

DECISIONS = (facts.Played, facts.Doubled, facts.Taken, facts.Passed)


def is_tutored(state: RefereeState, entry: Turn | CubeAction | None = None) -> bool:
    """Of the player who made this entry, or else of the one on roll."""
    seat = state.game.seat(entry.player if entry else state.game.player)
    return state.coaching.study is not None or state.match.terms.level(seat).tutors


def last_decision(state: RefereeState) -> Turn | CubeAction | None:
    entry = state.game.entries[-1] if state.game.entries else None
    return entry if isinstance(entry, Turn | CubeAction) else None


def has_new_decision(state: RefereeState) -> bool:
    """Whether the event being handled ended in one that the coach should weigh."""
    entry = last_decision(state)
    is_new = any(isinstance(effect, DECISIONS) for effect in state.effects)
    return is_new and entry is not None and state.game.dice is None and is_tutored(state, entry)


def could_double(state: RefereeState) -> bool:
    """With their own dice, players have rolled before they press."""
    in_time = state.coaching.study is not None or not state.match.terms.own_dice
    return in_time and is_tutored(state) and cube.bar_to_doubling(state.match, state.game.player) is None


def weighed(state: RefereeState, mistake: bool) -> None:
    asked = state.coaching.asked
    if asked is None or asked.matter not in (Matter.LAST_DECISION, Matter.NOT_DOUBLING):
        return
    state.coaching, to_double = replace(state.coaching, asked=None), asked.matter is Matter.NOT_DOUBLING
    entry = last_decision(state)
    if state.phase is not recorded_phase(state.match) or state.match.paused:
        return
    if state.coaching.study and not mistake:
        state.coaching = replace(state.coaching, solved=True)
        state.record(facts.Paused(True))
        state.advance(Trigger.LESSON_SOLVED)
    elif state.coaching.study:
        if not to_double:
            undo.undo(state, None)
    elif mistake:
        player = entry.player if entry and not to_double else state.game.player
        state.consent_request = say.ConsentRequest(player, is_undo=True)
        state.coaching = replace(state.coaching, offered=asked.matter)
        state.advance(Trigger.CONSENT_ASKED)
        state.emit(advice.TakeBackOffer(player, to_double))
    elif to_double:
        rolling.throw(state)


def answer(state: RefereeState, yes: bool) -> None:
    """To the offer."""
    to_double = state.coaching.offered is Matter.NOT_DOUBLING
    state.coaching = replace(state.coaching, offered=None)
    state.advance(Trigger.CONSENT_ANSWERED)
    if to_double and yes:
        cube.double(state, state.game.player)
    elif to_double:
        rolling.throw(state)
    elif yes:
        undo.undo(state, None)
    elif state.phase is not Phase.BEFORE_ROLL or state.match.terms.pi is None:
        starting.remind(state)
