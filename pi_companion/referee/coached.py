"""Weaves coaching into the table: it sees each event before the other handlers, and the desk after them."""

from msgspec.structs import replace

from pi_companion import advice
from pi_companion.referee import announcements as say
from pi_companion.referee import events, facts, going_back, hinting, pi_seat, pressing, starting, tutoring
from pi_companion.referee.announcements import Reason
from pi_companion.referee.buttons import Action, Phase
from pi_companion.referee.coaching import (
    PI_SEAT,
    Coach,
    Coaching,
    CoachingEvent,
    Consult,
    Decided,
    Hint,
    Matter,
    Pending,
    Study,
    Weighed,
)
from pi_companion.referee.desk import Desk, RefusalError
from pi_companion.referee.events import Event, Press
from pi_companion.referee.seats import action_of
from pi_companion.referee.terms import Level, Manner, Seat, Terms
from pi_companion.rules.situation import Situation

GREETED = (facts.GameBegan, facts.Coached, say.BoardAgrees)
NOT_IN_A_LESSON = (say.GameReady, say.Seated, say.MatchLeft, say.Score, say.MatchWon, say.PlayOn)


def handle(desk: Desk, event: CoachingEvent) -> None:
    match event:
        case Hint(step):
            hinting.hint(desk, step)
        case Coach(levels):
            _set_levels(desk, levels)
        case Study():
            _study(desk, event)
        case Weighed(mistake):
            tutoring.weighed(desk, mistake)
            held, desk.held = desk.held, None
            if held and not (mistake or desk.menu) and not intercept(desk, held):
                pressing.press(desk, held)
        case Decided():
            pi_seat.decided(desk, event)


def intercept(desk: Desk, event: Event) -> bool:
    """Deal with an event that means something else under coaching, and say whether this was one."""
    if isinstance(event, events.BoardSetUp) and desk.coaching.study and not desk.match.closed:
        starting.new_match(desk, desk.next_terms)
    elif isinstance(event, events.Answer) and desk.coaching.offered:
        tutoring.answer(desk, event.yes)
    else:
        return isinstance(event, Press) and _intercept_press(desk, event)
    return True


def follow_up(desk: Desk, before: Coaching) -> None:
    """Ask the coach whatever the last event has brought up."""
    _forget_the_past(desk)
    if desk.coaching.study and desk.phase is Phase.SEATING:
        starting.take_light(desk, Seat.A)
        desk.emit(Consult(Matter.LESSON_TASK))
    elif _is_coached(desk.match.terms) and any(isinstance(output, GREETED) for output in desk.outputs):
        desk.emit(Consult(Matter.GREETING))
    if desk.match.terms.pi and desk.wish and desk.game.seat(desk.wish.asked) is PI_SEAT:
        desk.outputs = [output for output in desk.outputs if output != desk.wish]
        going_back.consent(desk, True)
        _forget_the_past(desk)
    if tutoring.has_new_decision(desk):
        _ask(desk, Matter.LAST_DECISION)
    elif desk.coaching.asked is None and pi_seat.must_decide(desk):
        _ask(desk, Matter.PI)
    # A lesson is no match, so it has no score and leaves nothing in the journal.
    if desk.coaching.study:
        desk.outputs = [output for output in desk.outputs if not isinstance(output, NOT_IN_A_LESSON)]
    if before.study:
        desk.outputs = [output for output in desk.outputs if not isinstance(output, facts.Fact | say.MatchLeft)]


def _is_coached(terms: Terms) -> bool:
    return terms.pi is not None or any(terms.level(seat) is not Level.OFF for seat in Seat)


def _forget_the_past(desk: Desk) -> None:
    coaching = desk.coaching
    if (asked := coaching.asked) and (
        asked.game is not desk.game or (asked.matter is Matter.PI and not pi_seat.must_decide(desk))
    ):
        coaching, desk.held = replace(coaching, asked=None), None
    if any(isinstance(output, facts.Played | facts.Undone | facts.Edited | facts.GameBegan) for output in desk.outputs):
        coaching = replace(coaching, order=None)
    desk.coaching = coaching if desk.wish else replace(coaching, offered=None)


def _ask(desk: Desk, matter: Matter) -> None:
    desk.coaching = replace(desk.coaching, asked=Pending(matter, desk.game))
    desk.emit(Consult(matter))


def _intercept_press(desk: Desk, press: Press) -> bool:
    action, coaching = action_of(desk, press), desk.coaching
    if coaching.solved and action is Action.PLAY_ON and not desk.menu:
        desk.emit(Consult(Matter.NEXT_LESSON))
    elif coaching.offered and action in (Action.YES, Action.NO):
        tutoring.answer(desk, action is Action.YES)
    elif coaching.asked and coaching.asked.matter is Matter.NOT_DOUBLING and action is Action.ROLL:
        pass
    elif coaching.asked and _would_outrun(desk, action):
        desk.held = press
    elif action is Action.ROLL and tutoring.could_double(desk):
        _ask(desk, Matter.NOT_DOUBLING)
    else:
        return False
    return True


def _would_outrun(desk: Desk, action: Action | None) -> bool:
    """A roll or a cube action waits for the coach. A look at the board never does."""
    rolls = action is Action.ROLL and (desk.coaching.study is not None or not desk.match.terms.own_dice)
    return rolls or action in (Action.DOUBLE, Action.TAKE, Action.PASS)


def _set_levels(desk: Desk, levels: tuple[Level, Level]) -> None:
    in_match = not (desk.match.is_over or desk.coaching.study)
    if (desk.match.terms if in_match else desk.next_terms).manner is Manner.STRICT:
        desk.emit(advice.NotCoached(strict=True))
        return
    desk.next_terms = replace(desk.next_terms, coaching=levels)
    if in_match:
        desk.record(facts.Coached(levels))


def _study(desk: Desk, study: Study) -> None:
    try:
        Situation.from_id(study.start)
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None
    starting.new_match(desk, desk.next_terms)
    desk.coaching = Coaching(study)
    desk.emit(Consult(Matter.LESSON_SET_UP))
