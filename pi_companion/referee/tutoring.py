"""Hints, the tutor's offer to take back a mistake, and a player's answer to a lesson."""

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.game import CubeAction, Turn
from pi_companion.match.terms import Level, Manner
from pi_companion.messages import advice
from pi_companion.messages import announcements as say
from pi_companion.messages.announcements import Reason
from pi_companion.messages.coaching import Consult, HintStep, Topic
from pi_companion.messages.status import Phase
from pi_companion.referee import cube, pi_seat, rolling, starting, undo
from pi_companion.referee.phases import (
    AWAITING_PLAY,
    Cause,
    recorded_phase,
)
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules.sides import Side


def gets_hints(state: RefereeState) -> bool:
    """Whether the player who is to act may ask for hints."""
    return state.match.terms.level(state.game.seat(state.active)) is not Level.OFF


def has_choice(state: RefereeState) -> bool:
    """Whether the player who is to act has a play or a cube action to choose."""
    if state.phase is Phase.BEFORE_ROLL:
        return state.why_not_double(state.active) is None
    if state.phase in (Phase.MOVING, Phase.ILLEGAL):
        return state.game.dice is not None
    return state.phase is Phase.DOUBLED


def hint(state: RefereeState, step: HintStep | None) -> None:
    state.require(*AWAITING_PLAY, Phase.ILLEGAL, Phase.DOUBLED)
    if pi_seat.is_on_roll(state) and state.game.dice:
        pi_seat.announce_play(state)
    elif not gets_hints(state):
        state.emit(advice.NotCoached(state.match.terms.manner is Manner.STRICT, state.match.terms.can_be_judged))
    elif has_choice(state):
        state.emit(Consult(Topic.HINT, step))
    else:
        raise RefusalError(Reason.NOT_ROLLED)


def _is_tutored(state: RefereeState, player: Side) -> bool:
    return state.coaching.study is not None or state.match.terms.level(state.game.seat(player)).tutors


def _last_decision(state: RefereeState) -> Turn | CubeAction | None:
    entry = state.game.entries[-1] if state.game.entries else None
    return entry if isinstance(entry, Turn | CubeAction) else None


def has_new_decision(state: RefereeState) -> bool:
    """Whether the event in hand ended in a decision that the coach should judge."""
    entry = _last_decision(state)
    is_new = state.just_recorded(facts.Played, facts.Doubled, facts.Taken, facts.Passed)
    return is_new and entry is not None and state.game.dice is None and _is_tutored(state, entry.player)


def could_double(state: RefereeState) -> bool:
    """Whether a tutored player who asks to roll could double instead. With real dice, the press comes too late."""
    in_time = state.coaching.study is not None or not state.match.terms.own_dice
    return in_time and _is_tutored(state, state.game.player) and state.why_not_double(state.game.player) is None


def act_on_judgement(state: RefereeState, mistake: bool) -> None:
    """The coach has judged the last decision, or the choice to roll without doubling."""
    asked = state.coaching.asked
    if asked is None or asked.topic not in (Topic.LAST_DECISION, Topic.NOT_DOUBLING):
        return
    state.coaching = replace(state.coaching, asked=None)
    to_double = asked.topic is Topic.NOT_DOUBLING
    entry = _last_decision(state)
    if state.phase is not recorded_phase(state.match) or state.match.paused:
        return  # The players have gone on to something else.
    if state.coaching.study and not mistake:
        state.coaching = replace(state.coaching, solved=True)
        state.record(facts.Paused(True))
        state.advance(Cause.LESSON_SOLVED)
    elif state.coaching.study:
        if not to_double:
            undo.undo(state, None)
    elif mistake:
        player = entry.player if entry and not to_double else state.game.player
        state.consent_request = say.ConsentRequest(player, is_undo=True)
        state.coaching = replace(state.coaching, offered=asked.topic)
        state.advance(Cause.CONSENT_ASKED)
        state.emit(advice.TakeBackOffer(player, to_double))
    elif to_double:
        rolling.throw(state)


def answer_offer(state: RefereeState, yes: bool) -> None:
    """The player accepts or declines the tutor's offer: to take a decision back, or to double after all."""
    to_double = state.coaching.offered is Topic.NOT_DOUBLING
    state.coaching = replace(state.coaching, offered=None)
    state.advance(Cause.CONSENT_ANSWERED)
    if to_double and yes:
        cube.double(state, state.game.player)
    elif to_double:
        rolling.throw(state)
    elif yes:
        undo.undo(state, None)
    elif state.phase is not Phase.BEFORE_ROLL or state.match.terms.pi is None:
        starting.remind(state)
