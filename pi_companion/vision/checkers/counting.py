"""Finds the likeliest board that has at most 15 checkers a side, from the evidence on each place."""

from itertools import product

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE
from pi_companion.rules.moves import CHECKERS
from pi_companion.vision.checkers.evidence import against

QUARTER_PLACES = 6
UNEXPLAINED_NATS = 6.0
"""Against a side that lacks checkers which it cannot have borne off. It outweighs an unseen pile on the bar."""
EACH_FURTHER_NATS = 2.0
"""For each that it lacks after the first. Among many that are missing, the few far from home are likelier misread."""
BOTH_SHORT_NATS = 1.9
"""Instead, if both sides lack some, as in a set that has lost a pair. It is less than any unseen checker costs."""
BEARING_OFF_NATS = 1.0
MIN_LACKING_IN_SMALL_SET = 3
MAX_DIFFERENCE_IN_SMALL_SET = 2


def likeliest_counts(costs: Array, full_rows: Array, shortfall_nats: Array | None = None) -> tuple[Array, Array]:
    """The best board, and each place's lead over its next best count.

    `shortfall_nats` is the evidence against each side having fewer than 15. By default there is none.
    """
    options = [_options(costs[place]) for place in range(BAR_PLACE + 1)]
    start = np.full((CHECKERS + 1, CHECKERS + 1), np.inf)
    start[0, 0] = 0
    before = [start]
    for choices_here in options:
        before.append(np.min([_added(before[-1], *counts) + cost for counts, cost in choices_here], axis=0))
    # Going backwards, `after` is indexed by how many checkers of each side are left over.
    after = np.zeros_like(start)
    if shortfall_nats is not None:
        after[1:, :] += shortfall_nats[0]
        after[:, 1:] += shortfall_nats[1]
    best, leads = np.zeros((BAR_PLACE + 1, 2), int), np.zeros(BAR_PLACE + 1)
    for place in reversed(range(BAR_PLACE + 1)):
        shifted = [_added(after, *counts) + cost for counts, cost in options[place]]
        totals = np.array([(before[place] + each[::-1, ::-1]).min() for each in shifted])
        chosen = int(totals.argmin())
        best[place] = options[place][chosen][0]
        rivals = [
            total
            for total, (counts, _) in zip(totals, options[place], strict=True)
            if (counts != best[place]).any() and not (full_rows[place] and (counts >= best[place]).all())
        ]
        leads[place] = min(rivals, default=np.inf) - totals.min()
        after = np.min(shifted, axis=0)
    return best, leads


def unexplained_shortfall(counts: Array, *, is_plain: bool = False) -> Array:
    """For each side, whether it lacks checkers, and is too spread out to have borne them off.

    Where both sides lack several, and about as many, the set is taken to be a small one. On a board that `is_plain`,
    with nowhere to hide a checker, it may also have lost a pair or two.
    """
    lacking = CHECKERS - counts.sum(axis=0)
    is_small = lacking.min() >= MIN_LACKING_IN_SMALL_SET and np.ptp(lacking) <= MAX_DIFFERENCE_IN_SMALL_SET
    if is_small or (is_plain and np.ptp(lacking) == 0):
        return np.zeros(2, bool)
    return np.asarray((lacking > 0) & (counts.sum(axis=0) > _by_quarter(counts).max(axis=0)))


def best_guess(costs: Array, seen: Array) -> Array:
    """The board that best explains why the `seen` one lacks checkers: some are out of sight, or strays are misread."""
    short, guesses = unexplained_shortfall(seen), []
    homes = np.arange(BAR_PLACE + 1)[:, None] // QUARTER_PLACES == _by_quarter(seen).argmax(axis=0)
    # One checker far from home may have been hit while its side was bearing off.
    further = (CHECKERS - 1 - seen.sum(axis=0)) * ((seen * ~homes).sum(axis=0) > 1)
    away_nats = BOTH_SHORT_NATS if short.all() else UNEXPLAINED_NATS + EACH_FURTHER_NATS * further
    for at_home in product(*([False, True] if is_short else [False] for is_short in short)):
        table = costs.copy()
        table[~homes[:, 0] & at_home[0], 1:, :] = table[~homes[:, 1] & at_home[1], :, 1:] = np.inf
        shortfall_nats = np.where(short, np.where(at_home, BEARING_OFF_NATS, away_nats), 0)
        counts, _ = likeliest_counts(table + _TIE_BREAK, np.zeros(BAR_PLACE + 1, bool), shortfall_nats)
        nats = against(costs, counts).sum() + shortfall_nats @ (counts.sum(axis=0) < CHECKERS)
        guesses.append((nats, counts))
    return min(guesses, key=lambda guess: guess[0])[1]


_TIE_BREAK = 1e-4 * np.sqrt(np.arange(BAR_PLACE + 1) + 2)[:, None, None] * np.indices((CHECKERS + 1,) * 2).sum(axis=0)
"""Each place is decided by itself, so two rows that hide a checker equally well must not tie."""


def _by_quarter(counts: Array) -> Array:
    return np.asarray(counts[:BAR_PLACE].reshape(-1, QUARTER_PLACES, 2).sum(axis=1))


def _options(costs: Array) -> list[tuple[tuple[int, int], float]]:
    worth_trying = costs < costs.min() + 20
    worth_trying[0, 0] = True
    return [((int(a), int(b)), float(costs[a, b])) for a, b in np.argwhere(worth_trying)]


def _added(table: Array, light: int, dark: int) -> Array:
    moved = np.full_like(table, np.inf)
    moved[light:, dark:] = table[: CHECKERS + 1 - light, : CHECKERS + 1 - dark]
    return moved
