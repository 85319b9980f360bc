"""Carries out what a press means, and passes a yes or a no to whatever asked for it."""

from msgspec.structs import replace

from pi_companion.match.cube import may_beaver
from pi_companion.match.terms import Seat
from pi_companion.messages.announcements import Reason
from pi_companion.messages.events import Press
from pi_companion.messages.status import Action, Phase
from pi_companion.referee import cube, menu, playing, rolling, starting, tutoring, undo
from pi_companion.referee.buttons import action_of, side_of
from pi_companion.referee.state import RefereeState, RefusalError


def press(state: RefereeState, event: Press) -> None:
    side = side_of(state, event.seat)
    seat = Seat.A if state.match.terms.pi else event.seat
    match action := action_of(state, event):
        case Action.HINT:
            tutoring.hint(state, None)
        case Action.TAKE_LIGHT:
            starting.take_light(state, seat)
        case Action.ROLL if not state.match.terms.own_dice:
            rolling.throw(state)
        case Action.ROLL | Action.DONE:
            playing.done(state, side)
        case Action.YES | Action.NO:
            answer(state, action is Action.YES)
        case Action.OVERRULE:
            playing.overrule(state)
        case Action.BY_HAND if state.phase is not Phase.OBSTRUCTED:
            starting.go_on_without_camera(state)
        case Action.BY_HAND if state.is_blind:
            playing.offer_plays(state)
        case Action.UNDO:
            undo.undo(state, seat)
        case Action.REPEAT:
            starting.remind(state)
        case Action.SCORE:
            state.emit(state.score())
        case Action.DOUBLE:
            cube.double(state, side)
        case Action.TAKE | Action.PASS:
            cube.answer_double(state, side, take=action is Action.TAKE)
        case Action.BEAVER if may_beaver(state.match, side):
            cube.beaver(state, side)
        case Action.ACCEPT | Action.REFUSE:
            menu.answer_resignation(state, side, accept=action is Action.ACCEPT)
        case Action.NEW_GAME:
            starting.prepare_game(state)
        case Action.MENU:
            menu.show_next_item(state)
        case Action.CHOOSE:
            menu.choose(state, seat)
        case Action.PLAY_ON if state.phase is Phase.MENU:
            menu.close(state)
        case Action.PLAY_ON:
            menu.pause(state, on=False)


def answer(state: RefereeState, yes: bool, candidate: int | None = None) -> None:
    question = state.question if state.phase is Phase.QUESTION else None
    if question and candidate in (None, *range(len(question.candidates))):
        state.question = question if candidate is None else replace(question, index=candidate)
        playing.answer(state, yes)
    elif state.phase is Phase.CONSENT and candidate is None:
        undo.answer_consent(state, yes)
    else:
        raise RefusalError(Reason.NOTHING_TO_ANSWER)
