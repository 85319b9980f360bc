"""Checks how many checkers a legal play takes off. One that has left the board looks like one that is out of sight."""

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.observation import Touch
from pi_companion.rules import BAR, OFF, Position
from pi_companion.rules.moves import HOME, shifted
from pi_companion.rules.sides import Side
from pi_companion.tracking.hypothesis import Hypothesis
from pi_companion.tracking.look import Look


class BearingOff:
    """What one look shows of the checkers that a result bears off, or does not."""

    def __init__(self, hypothesis: Hypothesis, result: Position, look: Look) -> None:
        self._hypothesis, self._result, self._look = hypothesis, result, look
        state, memory, checkers = hypothesis.state, hypothesis.memory, look.checkers
        self._before, self._side = state.position.mover, int(state.player is Side.DARK)
        self._claimed = result.opponent[OFF] - self._before[OFF]
        self._arrived = None if checkers.beside is None or memory.beside is None else checkers.beside - memory.beside
        # Checkers that are put out of sight, or on edge, are never counted.
        self._all_were_counted = 0 < (memory.beside or 0) == self._before[OFF] + state.position.opponent[OFF]

        self._board = state.board_after(result)
        self._gains: Array = (self._board - state.board)[:, self._side]
        self._piles = checkers.full & (np.maximum(memory.unseen, self._board - checkers.counts)[:, self._side] > 0)
        """The rows that hide some of the mover's checkers, before the play or after it."""
        self._leaves_pile = self._claimed > 0 and bool(self._gains[self._piles].any())

    def rivals(self, others: list[Position]) -> list[Position]:
        """What the players must be asked about, if the picture speaks against the result. `others` are best first."""
        arrived = self._arrived
        if arrived is not None and arrived != self._claimed:
            is_counted = self._leaves_pile and (arrived > 0 or self._all_were_counted)
            if is_counted or (self._piles.any() and arrived > self._claimed):
                return sorted(others, key=lambda each: each.opponent[OFF] != self._before[OFF] + arrived)
        return self._on_overlooked_points() if self._claimed and arrived != self._claimed else []

    @property
    def is_hidden_by_pile(self) -> bool:
        """Whether nothing shows how many were taken off."""
        # A checker that seems borne off may have gone onto a row that the play fills.
        fills_row = self._claimed > 0 and (self._gains[self._look.checkers.full] > 0).any()
        if (self._leaves_pile or fills_row) and self._arrived != self._claimed:
            return True
        is_counted = self._arrived == self._claimed and self._all_were_counted
        return not (is_counted or self._leaves_pile) and self._may_have_missed_pile()

    def _may_have_missed_pile(self) -> bool:
        """Whether a checker that should have gone onto a pile may have been taken off instead."""
        now, checkers = self._result.opponent, self._look.checkers
        joined_piles = checkers.full & self._hypothesis.state.unseen_arrivals(self._result, checkers)
        if now[OFF]:
            return bool(joined_piles.any())
        # That a pile was handled shows that one checker joined it, and says nothing of a second.
        has_left_home_point = any(now[point] < self._before[point] for point in range(OFF + 1, HOME + 1))
        is_all_home = not any(now[HOME + 1 :])
        return (has_left_home_point or is_all_home) and bool((self._gains[joined_piles] > 1).any())

    def _on_overlooked_points(self) -> list[Position]:
        """The result with one checker not borne off, but on an empty point where something as large has come."""
        state, look, result = self._hypothesis.state, self._look, self._result
        likelihood, board = look.likelihood(self._hypothesis), self._board
        is_stirred = (look.checkers.touch == Touch.TOUCHED) & ~board.any(axis=1) & ~state.board.any(axis=1)
        places = state.orientation.places()[self._side]
        points = [point for point in range(OFF + 1, BAR) if is_stirred[places[point - 1]]]
        rivals = [Position(result.mover, shifted(result.opponent, OFF, point)) for point in points]
        limit = likelihood.costs(board) + look.weights.sure
        return [each for each in rivals if likelihood.costs(state.board_after(each)) < limit]
