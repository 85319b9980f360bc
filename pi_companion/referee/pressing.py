"""Carries out what a button means, and runs the menu."""

from msgspec.structs import replace

from pi_companion.referee import announcements as say
from pi_companion.referee import by_hand, facts, going_back, hinting, playing, rolling, stakes, starting
from pi_companion.referee.announcements import MenuItem, Reason
from pi_companion.referee.buttons import Action, Phase
from pi_companion.referee.desk import TURN_PHASES, Desk, RefusalError
from pi_companion.referee.events import Press
from pi_companion.referee.seats import action_of, side_of
from pi_companion.referee.terms import Seat

RESIGNATIONS = {MenuItem.RESIGN_SINGLE: 1, MenuItem.RESIGN_GAMMON: 2, MenuItem.RESIGN_BACKGAMMON: 3}
PAUSABLE = (*TURN_PHASES, Phase.DOUBLED, Phase.RESIGNING)


def press(desk: Desk, event: Press) -> None:
    side = side_of(desk, event.seat)
    seat = Seat.A if desk.match.terms.pi else event.seat
    match action := action_of(desk, event):
        case Action.HINT:
            hinting.hint(desk, None)
        case Action.TAKE_LIGHT:
            starting.take_light(desk, seat)
        case Action.ROLL if not desk.match.terms.own_dice:
            rolling.throw(desk)
        case Action.ROLL | Action.DONE:
            playing.done(desk, side)
        case Action.YES | Action.NO:
            answer(desk, action is Action.YES)
        case Action.OVERRULE:
            playing.overrule(desk)
        case Action.BY_HAND:
            by_hand.go_on(desk)
        case Action.UNDO:
            going_back.undo(desk, seat)
        case Action.REPEAT:
            starting.remind(desk)
        case Action.SCORE:
            desk.emit(desk.score())
        case Action.DOUBLE:
            stakes.double(desk, side)
        case Action.TAKE | Action.PASS:
            stakes.reply(desk, side, take=action is Action.TAKE)
        case Action.BEAVER if stakes.may_beaver(desk.match, side):
            stakes.beaver(desk, side)
        case Action.ACCEPT | Action.REFUSE:
            stakes.answer_resignation(desk, side, accept=action is Action.ACCEPT)
        case Action.NEW_GAME:
            starting.prepare_game(desk)
        case Action.MENU:
            _next_item(desk)
        case Action.CHOOSE:
            _choose(desk, seat)
        case Action.PLAY_ON if desk.menu:
            desk.menu = None
            starting.remind(desk)
        case Action.PLAY_ON:
            pause(desk, on=False)


def answer(desk: Desk, yes: bool, candidate: int | None = None) -> None:
    question = desk.question if desk.phase is Phase.QUESTION else None
    if question and candidate in (None, *range(len(question.candidates))):
        desk.question = question if candidate is None else replace(question, index=candidate)
        playing.answer(desk, yes)
    elif desk.phase is Phase.CONSENT and candidate is None:
        going_back.consent(desk, yes)
    else:
        raise RefusalError(Reason.NOTHING_TO_ANSWER)


def pause(desk: Desk, *, on: bool) -> None:
    desk.require(*PAUSABLE, Phase.PAUSED)
    desk.interlude = None
    desk.record(facts.Paused(on))
    starting.remind(desk)


def _next_item(desk: Desk) -> None:
    beneath = desk.interlude or desk.settled_phase
    items = [MenuItem.PAUSE] * (beneath in PAUSABLE) + list(RESIGNATIONS) * (beneath in TURN_PHASES)
    items += [MenuItem.NEW_MATCH, *(item for item in MenuItem if item in desk.offered)]
    desk.menu = items[(items.index(desk.menu) + 1) % len(items) if desk.menu in items else 0]
    desk.emit(say.Menu(desk.menu))


def _choose(desk: Desk, seat: Seat) -> None:
    item, desk.menu = desk.menu, None
    if item is MenuItem.PAUSE:
        pause(desk, on=True)
    elif item in RESIGNATIONS:
        stakes.resign(desk, desk.game.side(seat), RESIGNATIONS[item])
    elif item and item is not MenuItem.NEW_MATCH:
        desk.emit(say.Chosen(item))
    elif desk.match.games and not desk.match.is_over:
        desk.wish = say.Wish(desk.game.side(seat.other), is_undo=False)
        desk.emit(desk.wish)
    else:
        starting.new_match(desk, desk.next_terms)
