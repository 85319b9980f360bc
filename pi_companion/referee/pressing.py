"""Carries out what a button means, and runs the menu."""

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages.announcements import MenuItem, Reason
from pi_companion.messages.events import Press
from pi_companion.messages.status import TURN_PHASES, Action, Phase
from pi_companion.referee import by_hand, cube, hinting, playing, rolling, starting, undo
from pi_companion.referee.phases import (
    PAUSABLE,
    Trigger,
)
from pi_companion.referee.seats import action_of, side_of
from pi_companion.referee.state import RefereeState, RefusalError

RESIGNATIONS = {MenuItem.RESIGN_SINGLE: 1, MenuItem.RESIGN_GAMMON: 2, MenuItem.RESIGN_BACKGAMMON: 3}


def press(state: RefereeState, event: Press) -> None:
    side = side_of(state, event.seat)
    seat = Seat.A if state.match.terms.pi else event.seat
    match action := action_of(state, event):
        case Action.HINT:
            hinting.hint(state, None)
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
        case Action.BY_HAND:
            by_hand.go_on(state)
        case Action.UNDO:
            undo.undo(state, seat)
        case Action.REPEAT:
            starting.remind(state)
        case Action.SCORE:
            state.emit(state.score())
        case Action.DOUBLE:
            cube.double(state, side)
        case Action.TAKE | Action.PASS:
            cube.reply(state, side, take=action is Action.TAKE)
        case Action.BEAVER if cube.may_beaver(state.match, side):
            cube.beaver(state, side)
        case Action.ACCEPT | Action.REFUSE:
            cube.answer_resignation(state, side, accept=action is Action.ACCEPT)
        case Action.NEW_GAME:
            starting.prepare_game(state)
        case Action.MENU:
            _next_item(state)
        case Action.CHOOSE:
            _choose(state, seat)
        case Action.PLAY_ON if state.phase is Phase.MENU:
            state.advance(Trigger.MENU_CLOSED)
            starting.remind(state)
        case Action.PLAY_ON:
            pause(state, on=False)


def answer(state: RefereeState, yes: bool, candidate: int | None = None) -> None:
    question = state.question if state.phase is Phase.QUESTION else None
    if question and candidate in (None, *range(len(question.candidates))):
        state.question = question if candidate is None else replace(question, index=candidate)
        playing.answer(state, yes)
    elif state.phase is Phase.CONSENT and candidate is None:
        undo.consent(state, yes)
    else:
        raise RefusalError(Reason.NOTHING_TO_ANSWER)


def pause(state: RefereeState, *, on: bool) -> None:
    state.require(*PAUSABLE, Phase.PAUSED)
    state.record(facts.Paused(on))
    state.advance(Trigger.PAUSED if on else Trigger.PAUSE_ENDED)
    starting.remind(state)


def _next_item(state: RefereeState) -> None:
    beneath = state.phases.play
    items = [MenuItem.PAUSE] * (beneath in PAUSABLE) + list(RESIGNATIONS) * (beneath in TURN_PHASES)
    items += [MenuItem.NEW_MATCH, *(item for item in MenuItem if item in state.offered)]
    shown = state.menu_item if state.phase is Phase.MENU else None
    state.menu_item = items[(items.index(shown) + 1) % len(items) if shown in items else 0]
    state.advance(Trigger.MENU_ITEM_SHOWN)
    state.emit(say.Menu(state.menu_item))


def _choose(state: RefereeState, seat: Seat) -> None:
    item = state.menu_item
    state.advance(Trigger.MENU_CLOSED)
    if item is MenuItem.PAUSE:
        pause(state, on=True)
    elif item in RESIGNATIONS:
        cube.resign(state, state.game.side(seat), RESIGNATIONS[item])
    elif item and item is not MenuItem.NEW_MATCH:
        state.emit(say.Chosen(item))
    elif state.match.games and not state.match.is_over:
        undo.ask_consent(state, seat.other, is_undo=False)
    else:
        starting.new_match(state, state.next_terms)
