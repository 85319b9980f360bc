"""Undo, and editing the position."""

from pi_companion.reading import Side, seen_by_light
from pi_companion.referee import announcements as say
from pi_companion.referee import facts, requests, starting
from pi_companion.referee.announcements import Reason
from pi_companion.referee.buttons import Phase
from pi_companion.referee.desk import TURN_PHASES, Desk, RefusalError
from pi_companion.referee.game import Edit, Rewind, Turn
from pi_companion.referee.terms import Seat
from pi_companion.rules.faults import corrections
from pi_companion.rules.situation import Situation


def undo(desk: Desk, seat: Seat | None) -> None:
    if not desk.game.history:
        raise RefusalError(Reason.NOTHING_TO_UNDO)
    desk.require(*TURN_PHASES, Phase.DOUBLED, Phase.GAME_OVER, Phase.SEATING)
    if seat and desk.game.undo_passes_a_roll:
        desk.wish = say.Wish(desk.game.side(seat.other), is_undo=True)
        desk.emit(desk.wish)
    else:
        _go_back(desk)


def consent(desk: Desk, yes: bool) -> None:
    wish, desk.wish = desk.wish, None
    if not (wish and yes):
        starting.remind(desk)
    elif wish.is_undo:
        _go_back(desk)
    else:
        starting.new_match(desk, desk.next_terms)


def _go_back(desk: Desk) -> None:
    if desk.phase is Phase.SEATING:
        desk.emit(requests.Reverted(set_up=True))
    before = desk.game
    entry = next((each for each in before.entries[len(before.history[-1].entries) :] if each != Rewind()), None)
    desk.record(facts.Undone())
    desk.interlude, game = None, desk.game
    if isinstance(entry, Turn | Edit):
        desk.emit(requests.Reverted())
    left = desk.board_before_undo = desk.board_before_undo or before.board
    way_back = corrections(seen_by_light(left, game.player), game.position)
    desk.emit(say.Undone(entry, game.player, game.dice, way_back, covers_earlier=left != before.board))
    desk.emit(requests.Compare(game.board, presumed=left))
    if desk.phase is Phase.DOUBLED:
        starting.remind(desk)


def edit(desk: Desk, text: str, player: Side) -> None:
    desk.require(*TURN_PHASES, Phase.CHECKING)
    try:
        position = Situation.from_id(text).position
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None
    if desk.settled_phase not in TURN_PHASES:
        raise RefusalError(Reason.BUSY, desk.settled_phase.name)
    desk.record(facts.Edited(player, position.id))
    desk.emit(requests.Accepted(desk.game.board, stated=True), say.Edited(player))
    if desk.interlude is not Phase.CHECKING:
        desk.interlude = None
