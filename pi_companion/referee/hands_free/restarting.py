"""Hands-free games begin with no press, and may be given up with none."""

from pi_companion.reading import Reading
from pi_companion.referee import announcements as say
from pi_companion.referee import starting
from pi_companion.referee.buttons import Phase
from pi_companion.referee.desk import TURN_PHASES, Desk
from pi_companion.referee.hands_free.trail import Restart, Trail
from pi_companion.referee.judge import ACCUSE_NATS, MAX_UNEXPLAINED_NATS
from pi_companion.referee.terms import Seat
from pi_companion.referee.weighing import doubt
from pi_companion.rules import BAR, Position

MIN_TURNS = 2
"""Until then, the opening position may be a play that was taken back."""


def _openings() -> list[Position]:
    """The board set up each way round, in the numbering of the game before."""
    usual = Position.opening().mover
    mirrored = (0, *usual[12:0:-1], *usual[24:12:-1], 0)
    sides = [usual, mirrored, (0, *usual[BAR - 1 : 0 : -1], 0), (0, *mirrored[BAR - 1 : 0 : -1], 0)]
    return [Position(side, side) for side in sides]


OPENINGS = _openings()


def boards_wanted(desk: Desk) -> tuple[Position, ...]:
    suspected = desk.trail.restart is Restart.SUSPECTED and desk.phase in TURN_PHASES
    return (Position.opening(),) if suspected else starting.boards_wanted(desk)


def board_set_up(desk: Desk, board: Position) -> None:
    restarted, desk.trail = desk.trail.restart and desk.phase in TURN_PHASES, Trail()
    if not restarted:
        starting.board_set_up(desk, board)
    if restarted or desk.phase is Phase.SEATING:
        desk.trail.begin_turn(len(desk.match.games), desk.game)
    if restarted:
        # The old game stays open until the new one begins, so that it can still be resigned.
        desk.trail.restart, desk.interlude = Restart.CONFIRMED, None
        desk.emit(say.GameStopped())


def watched(desk: Desk, reading: Reading) -> None:
    trail, games = desk.trail, desk.match.games
    if desk.phase is Phase.SEATING or (trail.restart is Restart.CONFIRMED and desk.phase in TURN_PHASES):
        board = Position.opening() if trail.restart else starting.first_board(desk)
        moved = not reading.hidden and doubt(reading, board) > ACCUSE_NATS
        if moved or any(throw.is_firm for throw in trail.dice.throws):
            starting.take_light(desk, games[-1].light if games else Seat.A)
            trail.begin_turn(len(desk.match.games), desk.game)
    elif desk.phase in TURN_PHASES and len(desk.game.turns) >= MIN_TURNS and not reading.hidden:
        nats = min(doubt(reading, opening) for opening in OPENINGS)
        if nats < MAX_UNEXPLAINED_NATS and nats + MAX_UNEXPLAINED_NATS < doubt(reading, desk.game.board):
            trail.restart = Restart.SUSPECTED
