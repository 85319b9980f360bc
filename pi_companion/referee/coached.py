"""Coaching at the table. `intercept` sees each event before the other handlers, and `follow_up` runs after them."""

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.terms import Level, Manner, Seat, Terms
from pi_companion.messages import advice, events
from pi_companion.messages import announcements as say
from pi_companion.messages.announcements import Reason
from pi_companion.messages.coaching import (
    Coach,
    CoachingEvent,
    Consult,
    Decided,
    Hint,
    Judgement,
    Pending,
    Study,
    Topic,
)
from pi_companion.messages.events import Event, Press
from pi_companion.messages.status import Action, Phase
from pi_companion.referee import pi_seat, pressing, starting, tutoring
from pi_companion.referee.buttons import action_of
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules.situation import Situation


def handle(state: RefereeState, event: CoachingEvent) -> None:
    match event:
        case Hint(step):
            tutoring.hint(state, step)
        case Coach(levels):
            _set_levels(state, levels)
        case Study():
            _study(state, event)
        case Judgement(mistake):
            tutoring.act_on_judgement(state, mistake)
            held, state.held_press = state.held_press, None
            if held and not mistake and state.phase is not Phase.MENU and not intercept(state, held):
                pressing.press(state, held)
        case Decided():
            pi_seat.decided(state, event)


def intercept(state: RefereeState, event: Event) -> bool:
    """Deal with an event that means something else under coaching, and say whether this was one."""
    if isinstance(event, events.BoardSetUp) and state.coaching.study and not state.match.closed:
        starting.new_match(state, state.next_terms)
    elif isinstance(event, events.Answer) and state.coaching.offered:
        tutoring.answer_offer(state, event.yes)
    else:
        return isinstance(event, Press) and _intercept_press(state, event)
    return True


def follow_up(state: RefereeState) -> None:
    """Ask the coach whatever the last event has brought up."""
    play_begins = state.just_recorded(facts.GameBegan, facts.Coached) or say.BoardAgrees() in state.effects
    if state.coaching.study and state.phase is Phase.SEATING:
        starting.take_light(state, Seat.A)
        state.emit(Consult(Topic.LESSON_TASK))
    elif play_begins and _is_coached(state.match.terms):
        state.emit(Consult(Topic.GREETING))
    _drop_what_is_outdated(state)
    if tutoring.has_new_decision(state):
        _ask(state, Topic.LAST_DECISION)
    elif state.coaching.asked is None and pi_seat.must_decide(state):
        _ask(state, Topic.PI)


def _is_coached(terms: Terms) -> bool:
    """Whether the players want the coach, even in a game that it must tell them it cannot judge."""
    wants_advice = terms.manner is not Manner.STRICT and any(level is not Level.OFF for level in terms.coaching)
    return terms.pi is not None or wants_advice


def _drop_what_is_outdated(state: RefereeState) -> None:
    asked = state.coaching.asked
    if asked and (asked.game is not state.game or (asked.topic is Topic.PI and not pi_seat.must_decide(state))):
        state.coaching = replace(state.coaching, asked=None)
        state.held_press = None
    if state.just_recorded(facts.Played, facts.Undone, facts.Revised, facts.Edited, facts.GameBegan):
        state.coaching = replace(state.coaching, order=None)
    if state.phase is not Phase.CONSENT:
        state.coaching = replace(state.coaching, offered=None)


def _ask(state: RefereeState, topic: Topic) -> None:
    state.coaching = replace(state.coaching, asked=Pending(topic, state.game))
    state.emit(Consult(topic))


def _intercept_press(state: RefereeState, press: Press) -> bool:
    action, coaching = action_of(state, press), state.coaching
    if coaching.solved and action is Action.PLAY_ON and state.phase is not Phase.MENU:
        state.emit(Consult(Topic.NEXT_LESSON))
    elif coaching.offered and action in (Action.YES, Action.NO):
        tutoring.answer_offer(state, action is Action.YES)
    elif coaching.asked and coaching.asked.topic is Topic.NOT_DOUBLING and action is Action.ROLL:
        pass  # The first press already asked the coach, and will roll when it has answered.
    elif coaching.asked and _waits_for_the_coach(state, action):
        state.held_press = press
    elif action is Action.ROLL and tutoring.could_double(state):
        _ask(state, Topic.NOT_DOUBLING)
    else:
        return False
    return True


def _waits_for_the_coach(state: RefereeState, action: Action | None) -> bool:
    """A roll or a cube action waits for the coach. A look at the board never does."""
    rolls = action is Action.ROLL and (state.coaching.study is not None or not state.match.terms.own_dice)
    return rolls or action in (Action.DOUBLE, Action.TAKE, Action.PASS)


def _set_levels(state: RefereeState, levels: tuple[Level, Level]) -> None:
    in_match = not (state.match.is_over or state.coaching.study)
    if (state.match.terms if in_match else state.next_terms).manner is Manner.STRICT:
        state.emit(advice.NotCoached(strict=True))
        return
    state.next_terms = replace(state.next_terms, coaching=levels)
    if in_match:
        state.record(facts.Coached(levels))


def _study(state: RefereeState, study: Study) -> None:
    try:
        Situation.from_id(study.start)
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None
    starting.new_match(state, state.next_terms, study)
    state.emit(Consult(Topic.LESSON_SET_UP))
