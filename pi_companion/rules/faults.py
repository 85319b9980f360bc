"""Names the rule that an illegal play broke, and the way back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from pi_companion.rules.moves import (
    BAR,
    HOME,
    OFF,
    Counts,
    Move,
    die_orders,
    facing,
    legal_moves,
    renumbered,
    shifted,
    transfers,
)
from pi_companion.rules.position import Position, partial_plays

Points: TypeAlias = list[int]
MoveRule: TypeAlias = Callable[[Counts, int], Iterable[Move]]

NO_CHECKERS: Counts = (0,) * (BAR + 1)


class Fault(StrEnum):
    """A rule that a play can break. Where several explain a board, the first of these is named."""

    LARGER_DIE = "larger_die"
    DIE_UNPLAYED = "die_unplayed"
    BAR_FIRST = "bar_first"
    BEAR_OFF_EARLY = "bear_off_early"
    BLOCKED_POINT = "blocked_point"
    HIT_NOT_ON_BAR = "hit_not_on_bar"
    OPPONENT_MOVED = "opponent_moved"
    WRONG_DIRECTION = "wrong_direction"
    WRONG_DISTANCE = "wrong_distance"


@dataclass(frozen=True, slots=True)
class Correction:
    """A checker to put back: the mover's `own`, or the opponent's. Points are in the mover's numbering."""

    own: bool
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Violation:
    """The rule that an illegal play broke.

    `points` are those involved, in the mover's numbering. `way_back` restores the board of before the play.
    """

    fault: Fault
    points: tuple[int, ...]
    way_back: tuple[Correction, ...]


def find_violation(position: Position, dice: Sequence[int], result: Position) -> Violation | None:
    """What is wrong with going from `position` to `result`, which has the opponent on roll. None if it is legal."""
    if any(play.result == result for play in position.allowed_plays(dice)):
        return None
    after = result.turned
    fault, points = _FaultFinder(position, dice, after).find()
    return Violation(fault, tuple(sorted(set(points), reverse=True)), corrections(after, position))


def corrections(board: Position, wanted: Position) -> tuple[Correction, ...]:
    """The checkers to move to make one position of another, both seen by the same player."""
    own = [Correction(True, start, end) for start, end in transfers(board.mover, wanted.mover)]
    others = [Correction(False, *map(renumbered, step)) for step in transfers(board.opponent, wanted.opponent)]
    return (*own, *others)


class _FaultFinder:
    """Tests each fault in turn. A test gives the points involved if its fault explains the board."""

    def __init__(self, before: Position, dice: Sequence[int], after: Position) -> None:
        self.before = before
        self.dice = dice
        self.after = after
        self.orders = die_orders(dice)
        self.plays = before.allowed_plays(dice)
        self.moved = [point for point in range(BAR + 1) if before.mover[point] != after.mover[point]]

    def find(self) -> tuple[Fault, Points]:
        if fault := self._stopped_short():
            return fault, self.moved
        tests = {
            Fault.BAR_FIRST: self._ignored_bar,
            Fault.BEAR_OFF_EARLY: self._not_home,
            Fault.BLOCKED_POINT: self._blocks,
            Fault.HIT_NOT_ON_BAR: self._forgotten_hits,
            Fault.OPPONENT_MOVED: self._opponent_changes,
            Fault.WRONG_DIRECTION: self._backward_moves,
        }
        for fault, test in tests.items():
            if points := test():
                return fault, points
        return Fault.WRONG_DISTANCE, self.moved

    def _stopped_short(self) -> Fault | None:
        result = self.after.turned
        for order in self.orders:
            for used, reached in enumerate(partial_plays(self.before, order)):
                if any(play.result == result for play in reached):
                    return Fault.LARGER_DIE if used == len(self.plays[0].moves) else Fault.DIE_UNPLAYED
        return None

    def _ignored_bar(self) -> Points:
        """Some checkers that still wait on the bar are set aside, and the rest is judged without them."""
        waiting = min(self.before.mover[BAR], self.after.mover[BAR])
        if not waiting:
            return []
        before, after = self.before.mover, self.after.mover
        for _ in range(waiting):
            before, after = shifted(before, BAR, OFF), shifted(after, BAR, OFF)
        plays = Position(before, self.before.opponent).legal_plays(self.dice)
        return [BAR] if any(play.result == Position(self.after.opponent, after) for play in plays) else []

    def _not_home(self) -> Points:
        if self.after.mover[OFF] <= self.before.mover[OFF]:
            return []
        return [point for point in range(HOME + 1, BAR + 1) if self.after.mover[point]]

    def _blocks(self) -> Points:
        blocked = {point for point in range(1, BAR) if self.before.opponent[facing(point)] >= 2}
        if landed := [point for point in blocked if self.after.mover[point] > self.before.mover[point]]:
            return landed
        routes = self._routes(lambda mover, die: legal_moves(mover, NO_CHECKERS, die))
        return min(([move.end for move in route if move.end in blocked] for route in routes), key=len, default=[])

    def _forgotten_hits(self) -> Points:
        before, after = self.before.opponent, self.after.opponent
        for play in self.plays:
            hits = [move.end for move in play.moves if move.hits]
            if play.result.opponent == self.after.mover and after[BAR] < before[BAR] + len(hits):
                others = [point for point in range(1, BAR) if facing(point) not in hits]
                if all(after[point] >= before[point] for point in others):
                    return [point for point in hits if after[facing(point)]] or hits
        return []

    def _opponent_changes(self) -> Points:
        expected = self.before.opponent
        for point in self._touched():
            blot_is_gone = expected[facing(point)] == 1 and not self.after.opponent[facing(point)]
            if blot_is_gone and (self.after.mover[point] or self.after.opponent[BAR] > expected[BAR]):
                expected = shifted(expected, facing(point), BAR)
        return [renumbered(point) for point in range(BAR + 1) if expected[point] != self.after.opponent[point]]

    def _touched(self) -> set[int]:
        """The points where the mover stands, or could have touched down on the way."""
        points = {point for point in range(1, BAR) if self.after.mover[point]}
        steps = {sum(order[:used]) for order in self.orders for used in range(1, len(order) + 1)}
        starts = [point for point in self.moved if self.after.mover[point] < self.before.mover[point]]
        return points | {start - step for start in starts for step in steps if start > step}

    def _backward_moves(self) -> Points:
        if backward := [(start, end) for start, end in transfers(self.before.mover, self.after.mover) if end > start]:
            return [point for move in backward for point in move]

        def either_way(mover: Counts, die: int) -> Iterator[Move]:
            yield from legal_moves(mover, self.before.opponent, die)
            yield from (Move(start, start + die) for start in range(1, BAR - die) if mover[start])

        # A forward move can hide a backward one: 6/9 13/5 looks like 13/9 6/5.
        routes = (route for route in self._routes(either_way) if len(route) == len(self.orders[0]))
        backward_moves = ([move for move in route if move.end > move.start] for route in routes)
        return [point for move in min(backward_moves, key=len, default=[]) for point in (move.start, move.end)]

    def _routes(self, rule: MoveRule) -> Iterator[tuple[Move, ...]]:
        """The ways that some of the dice take the mover's checkers to where they are, under a looser rule."""

        def onwards(mover: Counts, order: tuple[int, ...], moves: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
            misplaced = sum(max(0, now - then) for now, then in zip(mover, self.after.mover, strict=True))
            if not misplaced:
                yield moves
            elif misplaced <= len(order):
                for move in rule(mover, order[0]):
                    yield from onwards(shifted(mover, move.start, move.end), order[1:], (*moves, move))

        for order in self.orders:
            yield from onwards(self.before.mover, order, ())
