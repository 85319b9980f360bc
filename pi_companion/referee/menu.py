"""The menu, and what players choose from it: pausing, resigning and leaving the match."""

from pi_companion.match import facts
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages.announcements import MenuItem, Reason
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee import starting, undo
from pi_companion.referee.phases import PAUSABLE, Cause
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules.sides import Side

RESIGNATION_LEVELS = {MenuItem.RESIGN_SINGLE: 1, MenuItem.RESIGN_GAMMON: 2, MenuItem.RESIGN_BACKGAMMON: 3}


def show_next_item(state: RefereeState) -> None:
    items = [MenuItem.PAUSE] if state.phases.play in PAUSABLE else []
    if state.phases.play in TURN_PHASES:
        items += RESIGNATION_LEVELS
    items += [MenuItem.NEW_MATCH, *(item for item in MenuItem if item in state.extra_menu_items)]
    if state.phase is Phase.MENU and state.menu_item in items:
        state.menu_item = items[(items.index(state.menu_item) + 1) % len(items)]
    else:
        state.menu_item = items[0]
    state.advance(Cause.MENU_ITEM_SHOWN)
    state.emit(say.Menu(state.menu_item))


def close(state: RefereeState) -> None:
    state.advance(Cause.MENU_CLOSED)
    starting.remind(state)


def choose(state: RefereeState, seat: Seat) -> None:
    item = state.menu_item
    state.advance(Cause.MENU_CLOSED)
    if item is MenuItem.PAUSE:
        pause(state, on=True)
    elif item in RESIGNATION_LEVELS:
        resign(state, state.game.side(seat), RESIGNATION_LEVELS[item])
    elif item is not MenuItem.NEW_MATCH:
        state.emit(say.Chosen(item))
    elif state.match.games and not state.match.is_over:
        undo.ask_consent(state, seat.other, is_undo=False)
    else:
        starting.new_match(state, state.next_terms)


def pause(state: RefereeState, *, on: bool) -> None:
    state.require(*PAUSABLE, Phase.PAUSED)
    state.record(facts.Paused(on))
    state.advance(Cause.PAUSED if on else Cause.PAUSE_ENDED)
    starting.remind(state)


def resign(state: RefereeState, player: Side, level: int) -> None:
    state.require(*TURN_PHASES)
    if level not in RESIGNATION_LEVELS.values():
        raise RefusalError(Reason.BAD_INPUT, "The level is 1 for a single game, 2 for a gammon or 3 for a backgammon.")
    state.record(facts.ResignationOffered(player, level))
    state.advance(Cause.RESIGNATION_OFFERED)
    state.emit(say.ResignationOffered(player, level))


def answer_resignation(state: RefereeState, player: Side, *, accept: bool) -> None:
    state.require_asked(Phase.RESIGNING, player)
    state.record(facts.ResignationAnswered(accept))
    if accept:
        state.advance(Cause.RESIGNATION_ACCEPTED)
        state.announce_result()
    else:
        state.advance(Cause.RESIGNATION_REFUSED)
        state.emit(say.PlayOn(state.game.player))
