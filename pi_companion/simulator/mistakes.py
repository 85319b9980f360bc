"""Illegal plays of each kind, as people make them."""

import random
from collections.abc import Iterator

from pi_companion.rules import BAR, OFF, Fault, Play, Position, find_violation
from pi_companion.rules.moves import HOME, Counts, Dice, Move, die_orders, facing, make, shifted
from pi_companion.rules.position import partial_plays

MAX_TRIES = 30


def break_rule(position: Position, dice: Dice, fault: Fault, rng: random.Random) -> Position | None:
    """A result, with the opponent on roll, that this fault explains. None if the position does not allow one."""
    plays = position.legal_plays(dice)
    boards = [Position(opponent, mover) for mover, opponent in _slips(position, dice, fault, rng.choice(plays), plays)]
    rng.shuffle(boards)
    for board in boards[:MAX_TRIES]:
        violation = find_violation(position, dice, board)
        if violation and violation.fault is fault and board != position.turned:
            return board
    return None


def _slips(
    position: Position, dice: Dice, fault: Fault, play: Play, plays: list[Play]
) -> Iterator[tuple[Counts, Counts]]:
    match fault:
        case Fault.LARGER_DIE | Fault.DIE_UNPLAYED:
            for order in die_orders(dice):
                for reached in partial_plays(position, order)[1 : len(play.moves) + (fault is Fault.LARGER_DIE)]:
                    yield from ((each.result.opponent, each.result.mover) for each in reached)
        case Fault.BAR_FIRST if position.mover[BAR] == 1:
            for each in Position(shifted(position.mover, BAR, OFF), position.opponent).legal_plays(dice):
                yield shifted(each.result.opponent, OFF, BAR), each.result.mover
        case Fault.HIT_NOT_ON_BAR:
            for each in plays:
                for move in each.moves:
                    if move.hits:
                        yield each.result.opponent, shifted(each.result.mover, BAR, facing(move.end))
        case Fault.OPPONENT_MOVED:
            opponent, mover = play.result.mover, play.result.opponent
            for point in range(2, BAR):
                if opponent[point] and not mover[facing(point - 1)]:
                    yield mover, shifted(opponent, point, point - 1)
        case _:
            yield from _last_move_astray(position, dice, fault, play)


def _last_move_astray(position: Position, dice: Dice, fault: Fault, play: Play) -> Iterator[tuple[Counts, Counts]]:
    mover, opponent = position.mover, position.opponent
    for move in play.moves[:-1]:
        mover, opponent = make(mover, opponent, move)
    for start in (point for point in range(1, BAR + 1) if mover[point]):
        for die in set(dice):
            ends = {
                Fault.BEAR_OFF_EARLY: [OFF] if start <= min(die, HOME) else [],
                Fault.BLOCKED_POINT: [start - die],
                Fault.WRONG_DIRECTION: [start + die],
                Fault.WRONG_DISTANCE: [start - die - 1, start - die + 1],
            }
            for end in ends.get(fault, []):
                if OFF <= end < BAR and end != start:
                    yield make(mover, opponent, Move(start, end, end != OFF and opponent[facing(end)] == 1))
