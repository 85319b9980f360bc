"""Undo, editing the position, and the opponent's consent to an undo or to leaving the match."""

from pi_companion.match import facts
from pi_companion.match.game import Rewind
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages import requests
from pi_companion.messages.announcements import Reason
from pi_companion.messages.coaching import PI_SEAT
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee import starting
from pi_companion.referee.phases import UNDOABLE, Cause, recorded_phase
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules.faults import corrections
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.rules.situation import Situation


def undo(state: RefereeState, seat: Seat | None) -> None:
    """`seat` is who asks for the undo, or None if both players do."""
    if not state.game.history:
        raise RefusalError(Reason.NOTHING_TO_UNDO)
    state.require(*UNDOABLE)
    if seat and state.game.undo_passes_a_roll:
        ask_consent(state, seat.other, is_undo=True)
    else:
        _undo(state)


def ask_consent(state: RefereeState, asked: Seat, *, is_undo: bool) -> None:
    """Ask a player to agree to an undo, or else to leaving the match. The Pi always agrees, so it is not asked."""
    request = say.ConsentRequest(state.game.side(asked), is_undo)
    if state.match.terms.pi and asked is PI_SEAT:
        _carry_out(state, request)
    else:
        state.consent_request = request
        state.advance(Cause.CONSENT_ASKED)
        state.emit(request)


def answer_consent(state: RefereeState, yes: bool) -> None:
    assert state.consent_request
    state.advance(Cause.CONSENT_ANSWERED)
    if yes:
        _carry_out(state, state.consent_request)
    else:
        starting.remind(state)


def _carry_out(state: RefereeState, request: say.ConsentRequest) -> None:
    if request.is_undo:
        _undo(state)
    else:
        starting.new_match(state, state.next_terms)


def _undo(state: RefereeState) -> None:
    if state.phase is Phase.SEATING:
        state.tracking.orientation = state.tracking.earlier_orientation
    before = state.game
    entry = next((each for each in before.entries[len(before.history[-1].entries) :] if each != Rewind()), None)
    state.record(facts.Undone())
    state.advance(Cause.UNDONE)
    game = state.game
    state.tracking.keep_up(state.match)
    on_the_table = state.board_before_undo or before.board
    state.board_before_undo = on_the_table
    way_back = corrections(seen_by_light(on_the_table, game.player), game.position)
    state.emit(say.Undone(entry, game.player, game.dice, way_back, covers_earlier=on_the_table != before.board))
    state.emit(requests.Glance())
    if state.phase is Phase.DOUBLED:
        starting.remind(state)


def compare(state: RefereeState) -> None:
    """After an undo, say how the board differs from the record, unless it is as the way back presumed."""
    live, presumed = state.tracking, state.board_before_undo
    if presumed and live.differences(presumed) and (differences := live.differences(state.game.board)):
        state.emit(say.BoardDiffers(differences))


def edit(state: RefereeState, text: str, player: Side) -> None:
    state.require(*TURN_PHASES, Phase.CHECKING)
    try:
        position = Situation.from_id(text, state.game.position.checkers).position
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None
    if recorded_phase(state.match) not in TURN_PHASES:
        raise RefusalError(Reason.BUSY, recorded_phase(state.match).name)
    state.record(facts.Edited(player, position.id))
    state.emit(say.Edited(player))
    if differences := state.tracking.accept(state.match, stated=True):
        state.emit(say.BoardDiffers(differences))
    if state.phase is not Phase.CHECKING:
        state.advance(Cause.EDITED)
