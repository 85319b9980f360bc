"""Where each checker lies, as people put them down: crooked, in long rows, or piled."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pi_companion.arrays import Rng
from pi_companion.board.layout import BAR_PLACE, COLUMNS, FULL_ROW, column_x
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.renderer import TableLook

OFF_PLACE = 25


@dataclass(frozen=True, slots=True)
class Stacking:
    """How neatly checkers are put down, and when they are piled."""

    sloppiness: float = 0.05
    """The spread of a checker about its spot, in cells."""
    row: int = FULL_ROW
    """How many stand in a row before the rest are piled, where there is room."""
    pile: Literal["between", "on", "neat"] = "between"
    first_piled: int = 0
    """The checker of the row, counted from the edge, that a pile starts on."""


class Arrangement:
    """The spot of every checker. Checkers stay where they were put until their place is touched."""

    def __init__(
        self, look: TableLook, stacking: Stacking, rng: Rng, keep_clear: Sequence[tuple[float, float]] = ()
    ) -> None:
        """No checker is put on the bar or beside the board near a spot in `keep_clear`."""
        self._keep_clear = keep_clear
        self._board, self._checker = look.board, look.checkers[0]
        self._stacking, self._rng = stacking, rng
        self._places: dict[int, list[Piece]] = defaultdict(list)

    @property
    def pieces(self) -> list[Piece]:
        return [piece for pieces in self._places.values() for piece in pieces]

    def count(self, place: int, side: int) -> int:
        return sum(piece.side == side for piece in self._places[place])

    def set_count(self, place: int, side: int, count: int) -> None:
        while self.count(place, side) > count:
            self._take(place, side)
        while self.count(place, side) < count:
            self._put(place, side)

    def set_counts(self, counts: Mapping[tuple[int, ...], int]) -> None:
        """Set the count for each place and side. Checkers are taken away first, which makes room for the others."""
        for place, side in sorted(counts, key=lambda spot: counts[spot] > self.count(*spot)):
            self.set_count(place, side, counts[place, side])

    def tidy(self, place: int) -> None:
        """Put the same checkers down again."""
        for piece in self._places.pop(place, []):
            self._put(place, piece.side)

    def push(self, place: int, cells: float) -> None:
        """Slide the checker laid last to so far right of its point's middle. At half a cell it is astride two."""
        pieces = self._places[place]
        pieces[-1] = replace(pieces[-1], x=column_x(place % COLUMNS, self._board.bar_width) + cells)

    def _take(self, place: int, side: int) -> None:
        pieces = self._places[place]
        last = max(index for index, piece in enumerate(pieces) if piece.side == side)
        del pieces[last]
        if place < BAR_PLACE and last < len(pieces):
            self.tidy(place)

    def _put(self, place: int, side: int) -> None:
        rng = self._rng
        if place < BAR_PLACE:
            x, y, layer = self._spot_on_point(place)
            floor = layer * self._checker.thickness
        else:
            x, y, layer = self._spot_on_bar() if place == BAR_PLACE else self._spot_off_board(side)
            raised = place == BAR_PLACE and self._board.bar_width and not self._board.layout.is_grid
            floor = (self._board.wall if raised else 0) + layer * self._checker.thickness
        is_round = self._checker.squareness == 2
        angle = rng.uniform(0, 2 * np.pi) if is_round else rng.normal(0, 0.12) + rng.integers(4) * np.pi / 2
        self._places[place].append(Piece(side, x, y, floor, layer > 0, angle))

    def _spot_on_point(self, place: int) -> tuple[float, float, int]:
        board, rng, slop = self._board, self._rng, self._stacking.sloppiness
        end = -1 if place < COLUMNS else 1
        pieces = self._places[place]
        row = [piece for piece in pieces if not piece.piled]
        diameter = self._checker.diameter
        x = column_x(place % COLUMNS, board.bar_width) + float(np.clip(rng.normal(0, slop), -0.3, 0.3))
        if board.layout.is_grid:
            if len(row) < FULL_ROW + board.layout.overhang:
                cell = len(row) if len(row) < FULL_ROW else FULL_ROW - 1 - len(row)
                pitch = board.height / (board.layout.rows or 1)
                # Any further, and two pieces would stand in the same spot.
                astray = float(np.clip(rng.normal(0, slop * 0.8), (diameter - pitch) / 2, (pitch - diameter) / 2))
                return x, end * (board.height / 2 - (cell + 0.5) * pitch) + astray, 0
            return self._spot_on_pile(row, len(pieces) - len(row))
        if board.wall:
            x = float(np.sign(x) * np.clip(abs(x), (board.bar_width + diameter) / 2, (board.width - diameter) / 2))
        y = row[-1].y - end * diameter if row else end * (board.height - diameter) / 2
        y -= end * abs(rng.normal(0, slop))
        facing = self._places[(place + COLUMNS) % BAR_PLACE]
        room = all(end * (y - piece.y) > diameter for piece in facing)
        if not row or (len(pieces) < self._stacking.row and len(row) == len(pieces) and room):
            return x, y, 0
        return self._spot_on_pile(row, len(pieces) - len(row))

    def _spot_on_pile(self, row: list[Piece], piled: int) -> tuple[float, float, int]:
        between = self._stacking.pile == "between" and len(row) > 1 and not self._board.layout.is_grid
        spots = np.array([(piece.x, piece.y) for piece in row])
        if between:
            spots = (spots[1:] + spots[:-1]) / 2
        layer, index = divmod(piled, len(spots))
        spread = 0.012 if self._stacking.pile == "neat" else 0.06 if between else 0.11
        x, y = spots[(index + self._stacking.first_piled) % len(spots)] + self._rng.normal(0, spread, 2)
        return x, y, layer + 1

    def _spot_on_bar(self) -> tuple[float, float, int]:
        board = self._board
        if board.bar_width:
            across = max(0.06, board.bar_width / 2 - 0.55)
            return self._free_spot((-across, across), (-2.0, 2.0), grow=(0, 1))
        zone = board.layout.bar[0]
        (left, right), (top, bottom) = (
            np.mean(span) + (span - np.mean(span)) * 0.6 for span in np.array([zone.x, zone.y])
        )
        if right - left > COLUMNS / 2:
            return self._free_spot((-1.5, 1.5), (top, bottom), grow=(1, 0))
        return self._free_spot((left, right), (top, bottom), grow=(0, 0))

    def _spot_off_board(self, side: int) -> tuple[float, float, int]:
        board = self._board
        near = board.outline[1, 0] + 0.8
        return self._free_spot((near, near + 2), (2.6, board.height / 2) if side else (-board.height / 2, -2.6), (0, 0))

    def _free_spot(
        self, across: tuple[float, float], down: tuple[float, float], grow: tuple[int, int]
    ) -> tuple[float, float, int]:
        """A clear spot in a rectangle that may grow, or else a spot on top of a checker there."""
        taken = np.array([*((piece.x, piece.y) for piece in self.pieces), *self._keep_clear]).reshape(-1, 2)
        low, high = np.array([across[0], down[0]]), np.array([across[1], down[1]])
        for attempt in range(60):
            spread = np.array(grow) * attempt * 0.05
            spot = self._rng.uniform(low - spread, high + spread)
            distances = np.linalg.norm(taken - spot, axis=1)
            if (distances > self._checker.diameter).all():
                return spot[0], spot[1], 0
        x, y = taken[distances.argmin()] + self._rng.normal(0, 0.1, 2)
        return x, y, 1
