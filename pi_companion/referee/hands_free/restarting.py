"""Hands-free games begin with no press, and may be given up with none."""

from pi_companion.board.reading import Reading
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee import starting
from pi_companion.referee.phases import Cause
from pi_companion.referee.state import RefereeState
from pi_companion.rules import BAR, Position
from pi_companion.tracking.costs import cost
from pi_companion.tracking.judge import ACCUSE_NATS, MAX_UNEXPLAINED_NATS
from pi_companion.tracking.tracker_state import Restart, TrackerState

MIN_TURNS = 2
"""Until then, the opening position may be a play that was taken back."""


def _openings(opening: Position) -> list[Position]:
    """The board set up each way round, in the numbering of the game before."""
    usual = opening.mover
    mirrored = (0, *usual[12:0:-1], *usual[24:12:-1], 0)
    sides = [usual, mirrored, (0, *usual[BAR - 1 : 0 : -1], 0), (0, *mirrored[BAR - 1 : 0 : -1], 0)]
    return [Position(side, side) for side in sides]


def boards_wanted(state: RefereeState) -> tuple[Position, ...]:
    suspected = state.tracker.restart is Restart.SUSPECTED and state.phase in TURN_PHASES
    return (state.match.terms.opening,) if suspected else starting.boards_wanted(state)


def board_set_up(state: RefereeState, board: Position) -> None:
    restarted, state.tracker = state.tracker.restart and state.phase in TURN_PHASES, TrackerState()
    if not restarted:
        starting.board_set_up(state, board)
    if restarted or state.phase is Phase.SEATING:
        state.tracker.begin_turn(len(state.match.games), state.game)
    if restarted:
        # The old game stays open until the new one begins, so that it can still be resigned.
        state.tracker.restart = Restart.CONFIRMED
        state.advance(Cause.GAME_STOPPED)
        state.emit(say.GameStopped())


def watched(state: RefereeState, reading: Reading) -> None:
    tracker, games = state.tracker, state.match.games
    if state.phase is Phase.SEATING or (tracker.restart is Restart.CONFIRMED and state.phase in TURN_PHASES):
        board = state.match.terms.opening if tracker.restart else starting.first_board(state)
        moved = not reading.hidden and cost(reading, board) > ACCUSE_NATS
        if moved or any(throw.is_firm for throw in tracker.dice.throws):
            starting.take_light(state, games[-1].light if games else Seat.A)
            tracker.begin_turn(len(state.match.games), state.game)
    elif state.phase in TURN_PHASES and len(state.game.turns) >= MIN_TURNS and not reading.hidden:
        nats = min(cost(reading, opening) for opening in _openings(state.match.terms.opening))
        if nats < MAX_UNEXPLAINED_NATS and nats + MAX_UNEXPLAINED_NATS < cost(reading, state.game.board):
            tracker.restart = Restart.SUSPECTED
