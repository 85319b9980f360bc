"""Judges a turn that is known to have ended, with the same steps and prices as one that is only watched."""

from enum import StrEnum
from math import inf

from msgspec.structs import replace

from pi_companion.arrays import Array
from pi_companion.match.candidates import Candidate, candidate
from pi_companion.rules import BAR, OFF, Position
from pi_companion.rules.moves import HOME, Dice, die_orders, shifted
from pi_companion.rules.sides import Side
from pi_companion.tracking.bearing_off import BearingOff
from pi_companion.tracking.hypothesis import Hypothesis, State
from pi_companion.tracking.look import Look
from pi_companion.tracking.plays import illegal_results, outcomes
from pi_companion.value import Value

MAX_CANDIDATES = 3


class Kind(StrEnum):
    """The five verdicts."""

    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNCHANGED = "unchanged"
    OBSTRUCTED = "obstructed"
    UNSURE = "unsure"


class Verdict(Value):
    """What one look says of a turn."""

    kind: Kind
    candidates: tuple[Candidate, ...] = ()
    """The likeliest boards, best first. For `legal` and `illegal` the first is the finding."""
    doubtful: bool = False
    """The play is `legal`, but rests on a checker that is not seen: in a pile, or in a row that was misread before."""


def judge(hypothesis: Hypothesis, rolls: tuple[Dice, ...], look: Look) -> Verdict:
    """`rolls` holds the roll, or all that it may have been."""
    state, weights, likelihood = hypothesis.state, look.weights, look.likelihood(hypothesis)
    legal, unmoved = outcomes(state.position, state.player, state.orientation, rolls), state.position.turned
    legal_costs, is_covered = likelihood.costs(legal.boards), look.checkers.hidden.any()
    if is_covered and not _is_all_in_view(state, legal.results[legal_costs.argmin()], look):
        return Verdict(Kind.OBSTRUCTED)
    plays = dict(zip(legal.results, legal_costs.tolist(), strict=True))
    prices = illegal_results(state, rolls, likelihood, weights) | (
        {} if unmoved in plays else {unmoved: weights.no_move}
    )
    unexplained = plays | {each: float(likelihood.costs(state.board_after(each))) for each in prices}
    costs = {result: cost + prices.get(result, 0.0) for result, cost in unexplained.items()}

    best, *others = ranked = sorted(costs, key=costs.__getitem__)
    blameless = best in plays or best == unmoved
    rivals = (costs[result] for result in others if blameless or result in plays or result == unmoved)
    lead = min(rivals, default=inf) - costs[best]
    is_clear = unexplained[best] <= weights.max_unexplained and lead >= (weights.sure if blameless else weights.accuse)
    is_clear &= blameless or not _has_vanished(state.position, best, rolls)

    def verdict(kind: Kind, results: list[Position]) -> Verdict:
        return Verdict(kind, tuple(candidate(state.position, rolls, each) for each in results[:MAX_CANDIDATES]))

    if is_covered and not (is_clear and best in plays):
        return Verdict(Kind.OBSTRUCTED)
    if not is_clear:
        return verdict(Kind.UNSURE, ranked)
    if best in plays:
        bearing_off = BearingOff(hypothesis, best, look)
        if rivals_off := bearing_off.rivals(others):
            return verdict(Kind.UNSURE, [best, *rivals_off])
        # A row that hid a checker, and shows no more than it held, may only have brought that one into view.
        has_unseen_arrival = (state.unseen_arrivals(best, look.checkers) & _were_missed(hypothesis)).any()
        return replace(verdict(Kind.LEGAL, [best]), doubtful=bearing_off.is_hidden_by_pile or bool(has_unseen_arrival))
    if blameless:
        return Verdict(Kind.UNCHANGED)
    if piled := _put_on_piles(state, best, look):
        return verdict(Kind.UNSURE, [*piled[: MAX_CANDIDATES - 1], best])
    nearest = [result for result in ranked if result in plays]
    # What the board and the record already disagreed on is no fault of this play.
    differs = (state.board_after(best) != state.board_after(nearest[0])).any(axis=1)
    is_disputed = (differs & hypothesis.memory.disputed).any() or _may_be_overlooked(hypothesis, best, look)
    is_disputed |= _lacks_only_one_that_stayed(state, best, nearest[0])
    return verdict(Kind.UNSURE if is_disputed else Kind.ILLEGAL, [best, *nearest])


def _were_missed(hypothesis: Hypothesis) -> Array:
    """The places at which one of the mover's checkers went undetected in plain view."""
    memory = hypothesis.memory
    return ~memory.full & (memory.unseen[:, int(hypothesis.state.player is Side.DARK)] > 0)


def _may_be_overlooked(hypothesis: Hypothesis, result: Position, look: Look) -> bool:
    """Whether a result takes a checker out of sight, of a side that the camera has been missing in plain view."""
    state, were_missed = hypothesis.state, _were_missed(hypothesis)
    has_vanished = result.opponent[OFF] > state.position.mover[OFF]
    return bool(were_missed.any() and (has_vanished or state.unseen_arrivals(result, look.checkers).any()))


def _lacks_only_one_that_stayed(state: State, result: Position, legal: Position) -> bool:
    """Whether the only fault is a checker gone that the legal play leaves alone. Tidied, it may be missed."""
    board = state.board_after(legal)
    lacking = board - state.board_after(result)
    return bool(lacking.min() == 0 and lacking.sum() == 1 and (board == state.board)[lacking > 0].all())


def _is_all_in_view(state: State, result: Position, look: Look) -> bool:
    """A cup does no harm where every checker in play is accounted for outside it."""
    is_covered = state.board_after(result)[look.checkers.hidden].any()
    return not is_covered and result.opponent[OFF] == state.position.mover[OFF]


def _put_on_piles(state: State, result: Position, look: Look) -> list[Position]:
    """Nobody bears off from outside their home. If one checker seems to have been, a full row may hide it instead.

    These are the results with that checker on each full row that it could have moved down to, the farthest on first.
    """
    before, now = state.position.mover, result.opponent
    left = [point for point in range(OFF + 1, BAR + 1) if now[point] < before[point]]
    if now[OFF] != before[OFF] + 1 or min(left) <= HOME:
        return []
    places = state.orientation.places()[state.player is Side.DARK]
    rows = [point for point in range(OFF + 1, max(left)) if now[point] and look.checkers.full[places[point - 1]]]
    return [Position(result.mover, shifted(now, OFF, point)) for point in rows]


def _has_vanished(position: Position, result: Position, rolls: tuple[Dice, ...]) -> bool:
    """Nobody takes several checkers off by mistake, but a sleeve that went unnoticed does."""
    gone = result.opponent[OFF] - position.mover[OFF] + result.mover[OFF] - position.opponent[OFF]
    return gone > max(len(die_orders(dice)[0]) for dice in rolls) + 1
