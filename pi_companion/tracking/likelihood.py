"""How well boards fit what is seen, given what a hypothesis took each place to hold when it was last in view."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE, FULL_ROW
from pi_companion.board.observation import Checkers, Touch
from pi_companion.board.orientation import Orientation
from pi_companion.rules import Position
from pi_companion.rules.moves import CHECKERS
from pi_companion.rules.sides import Side
from pi_companion.tracking.weights import Weights

PLACES = np.arange(BAR_PLACE + 1)
COUNTS = np.arange(CHECKERS + 1)


@lru_cache(16)
def _columns(orientation: Orientation, on_roll: Side) -> Array:
    """For each place, where light's and dark's counts stand in a position's two sides laid end to end."""
    light, dark = (np.argsort(places) + 1 for places in orientation.places())
    size = len(Position.opening().mover)
    return np.column_stack([light, dark + size] if on_roll is Side.LIGHT else [light + size, dark])


def boards_of(positions: list[Position], on_roll: Side, orientation: Orientation) -> Array:
    """For each position, light's and dark's checkers on each place."""
    rows = np.frombuffer(b"".join(bytes(each.mover + each.opponent) for each in positions), np.int8)
    return rows.reshape(len(positions), -1)[:, _columns(orientation, on_roll)]


def position_of(board: Array, on_roll: Side, orientation: Orientation, a_side: int) -> Position:
    """Each side has `a_side` checkers, and those that are on no place are borne off."""
    light, dark = (board[places, side].tolist() for side, places in enumerate(orientation.places()))
    position = Position((a_side - sum(light), *light), (a_side - sum(dark), *dark))
    return position if on_roll is Side.LIGHT else position.turned


def plain_costs(checkers: Checkers, boards: Array) -> Array:
    """The evidence against each board, from one picture alone."""
    return checkers.costs[PLACES, boards[..., 0], boards[..., 1]] @ ~checkers.hidden


def may_be_piled(checkers: Checkers, board: Array) -> Array:
    """The places at which a board has no fewer than are seen in a full row. A pile may be of any height."""
    return np.asarray(checkers.full & (board >= checkers.counts).all(axis=1) & (board * checkers.counts).any(axis=1))


def _unchanged_by(checkers: Checkers, weights: Weights) -> Array:
    """The most that one look lets anyone believe that no checker came or went. A hidden place sets no limit."""
    same = weights.same_checkers_changed
    by_touch = np.array([weights.untouched_changed, same, 0, -weights.tidied, same])
    tidy_chance = np.exp(-weights.pile_tidied)
    in_pile = np.log(1 - tidy_chance + tidy_chance * np.exp(checkers.handled)) - checkers.handled
    return np.select([checkers.hidden, checkers.full], [np.inf, in_pile], by_touch[checkers.touch])


@dataclass(frozen=True, slots=True)
class Memory:
    """What a hypothesis took each place to hold at the end of the last turn at which it was in view."""

    counts: Array
    known: Array
    unseen: Array
    """By how many of light's and of dark's the counts exceeded those that were detected."""
    full: Array
    unchanged: Array
    """The evidence that no checker has come or gone since then. It is negative for a place that was handled."""
    unchanged_before_shade: Array
    """The same, without what the latest look lost to a shadow that may pass."""
    disputed: Array
    """Where the picture contradicted a position that the players stated. Either may have been wrong."""
    beside: int | None = None
    """The checkers that lay beside the board, if they were counted."""

    @classmethod
    def blank(cls) -> "Memory":
        nothing, nowhere = np.zeros((len(PLACES), 2), int), np.zeros(len(PLACES), bool)
        unchanged = np.full(len(PLACES), np.inf)
        return cls(nothing, nowhere, nothing, nowhere, unchanged, unchanged, nowhere)

    def after_look(self, checkers: Checkers, weights: Weights) -> "Memory":
        before = self.unchanged_before_shade
        unchanged = np.minimum(before, _unchanged_by(checkers, weights))
        lasting = np.where(checkers.touch == Touch.SHADED, before, unchanged)
        return replace(self, unchanged=unchanged, unchanged_before_shade=lasting)

    def after_press(self, checkers: Checkers, weights: Weights) -> "Memory":
        """A pile that is handled again between two presses of one turn may have been put back as it was."""
        now = self.after_look(checkers, weights)
        again = checkers.full & (self.unchanged < 0) & (_unchanged_by(checkers, weights) < 0)
        unchanged, lasting = (np.where(again, 0, each) for each in (now.unchanged, now.unchanged_before_shade))
        return replace(now, unchanged=unchanged, unchanged_before_shade=lasting)

    def showing(self, board: Array, checkers: Checkers) -> "Memory":
        """After a turn whose result these checkers show."""
        seen = ~checkers.hidden
        return Memory(
            np.where(seen[:, None], board, self.counts),
            seen | self.known,
            np.where(seen[:, None], board - checkers.counts, self.unseen),
            np.where(seen, checkers.full, self.full),
            np.where(seen, np.inf, self.unchanged),
            np.where(seen, np.inf, self.unchanged_before_shade),
            self.disputed & ~seen,
            checkers.beside,
        )

    def disputing(self, places: Array) -> "Memory":
        return replace(self, known=self.known & ~places, disputed=places)

    def restated(self, board: Array) -> "Memory":
        """After the record has changed to a board that no picture has shown. Only its piles are worth remembering."""
        piles = (board >= FULL_ROW) & self.known[:, None]
        unseen = np.where(piles, board - np.clip(self.counts - self.unseen, FULL_ROW, board), 0)
        known = np.asarray(piles.any(axis=1))
        no_evidence = np.zeros(len(PLACES))
        return Memory(board, known, unseen, known, no_evidence, no_evidence, np.zeros(len(PLACES), bool))

    def contradicted(self, board: Array, checkers: Checkers, weights: Weights) -> Array:
        """The places in view that plainly hold other counts, but for a misreading that has been overruled."""
        overruled = self.known & ((self.counts == board) & (board - self.unseen == checkers.counts)).all(axis=1)
        excused = checkers.hidden | overruled | may_be_piled(checkers, board)
        costs = np.where(excused, 0, checkers.costs[PLACES, board[:, 0], board[:, 1]])
        # A checker that is plainly missing lies somewhere else, though it may show less plainly there.
        return np.asarray((costs > weights.likely_other) & (costs.max() > weights.plainly_other))


class Likelihood:
    """The evidence against every count on every place, for one hypothesis and one observation."""

    def __init__(self, checkers: Checkers, memory: Memory, weights: Weights) -> None:
        self.checkers, self._weights = checkers, weights
        table = checkers.costs.copy()
        compared = memory.known & ~checkers.hidden
        # When a pile is taken apart, all that it held must show.
        for place in np.flatnonzero(compared & memory.unseen.any(axis=1) & (checkers.full | ~memory.full)):
            table[place] = self._allowing_unseen(table[place], memory.unseen[place], bool(checkers.full[place]))

        remembered = PLACES, memory.counts[:, 0], memory.counts[:, 1]
        unchanged = np.minimum(memory.unchanged, weights.untouched_changed) * compared
        as_before = (unchanged >= weights.same_checkers_changed) & (~checkers.full | (memory.unchanged == np.inf))
        kept = np.where(
            as_before, checkers.costs[remembered] * weights.repeated_share * ~checkers.full, table[remembered]
        )
        table += np.maximum(unchanged, 0)[:, None, None]
        table[remembered] = kept + np.maximum(-unchanged, 0)
        table -= np.minimum(table.min(axis=(1, 2)), np.maximum(-unchanged, 0))[:, None, None]
        for place in np.flatnonzero(checkers.hidden):
            table[place] = weights.hidden_place + weights.hidden_change * memory.known[place]
            table[place, memory.counts[place, 0], memory.counts[place, 1]] = weights.hidden_place
        self._table = table

    def costs(self, boards: Array) -> Array:
        """The evidence that each board leaves unexplained."""
        return np.asarray(self._table[PLACES, boards[..., 0], boards[..., 1]].sum(axis=-1))

    def side_costs(self, boards: Array, side: Side) -> Array:
        """The same for one side's checkers alone, while the other side moves and may hit its blots."""
        index = int(side is Side.DARK)
        return np.asarray(self._by_side[index][PLACES, boards[..., index]].sum(axis=-1))

    @cached_property
    def _by_side(self) -> tuple[Array, Array]:
        light, dark = self._table.min(axis=2), self._table.min(axis=1)
        for costs in (light, dark):
            costs[:BAR_PLACE, 1] = np.minimum(costs[:BAR_PLACE, 1], costs[:BAR_PLACE, 0] + self._weights.hidden_change)
            costs[BAR_PLACE] = np.minimum.accumulate(costs[BAR_PLACE, ::-1])[::-1]
        return light, dark

    def likeliest_near(self, near: Array, may_bear_off: tuple[bool, bool], a_side: int) -> tuple[float, Array]:
        """The best board with no rule imposed, but for having `a_side` checkers that mostly lie as in `near`.

        Its cost counts the checkers that differ from `near`, and not the evidence against it.
        """
        step, lost = self._weights.misplaced_checker / 2, self._weights.lost_or_found
        distance = np.abs(COUNTS[:, None] - near[:, :1, None]) + np.abs(COUNTS - near[:, 1:, None])
        table = self._table + step * distance
        board = np.column_stack(np.divmod(table.reshape(len(PLACES), -1).argmin(axis=1), len(COUNTS)))
        cost = 0.0
        for side, unit in enumerate(np.eye(2, dtype=int)):
            while surplus := int(board[:, side].sum() - near[:, side].sum()):
                other = np.clip(board - np.sign(surplus) * unit, 0, CHECKERS)
                prices = table[PLACES, other[:, 0], other[:, 1]] - table[PLACES, board[:, 0], board[:, 1]]
                prices[other[:, side] == board[:, side]] = np.inf
                price_of_surplus = step + lost * (surplus > 0 or not may_bear_off[side])
                if prices.min() > price_of_surplus and board[:, side].sum() <= a_side:
                    cost += abs(surplus) * price_of_surplus
                    break
                board[prices.argmin()] = other[prices.argmin()]
        return cost + step * float(np.abs(board - near).sum()), board

    def _allowing_unseen(self, costs: Array, unseen: Array, is_pile: bool) -> Array:
        allowed, most = costs, int(np.abs(unseen).max())
        # A pile may have lost only some of those that it hid.
        fewest, price = (1, self._weights.still_piled) if is_pile else (most, self._weights.still_unseen)
        for count in range(fewest, most + 1):
            light, dark = COUNTS - unseen.clip(-count, count)[:, None]
            again = costs[light.clip(0, CHECKERS)[:, None], dark.clip(0, CHECKERS)] + price
            allowed = np.minimum(allowed, np.where(np.outer(light >= 0, dark >= 0), again, np.inf))
        return allowed
