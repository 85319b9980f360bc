"""The turns that may follow a hypothesis, legal or not, each weighed by both the dice and the checkers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array
from pi_companion.board.orientation import Orientation
from pi_companion.match.candidates import can_stand
from pi_companion.rules import BAR, OFF, Position
from pi_companion.rules.moves import ALL_ROLLS, HOME, Dice
from pi_companion.rules.position import short_results
from pi_companion.rules.sides import Side
from pi_companion.tracking.hypothesis import Hypothesis, State
from pi_companion.tracking.likelihood import Likelihood, boards_of, position_of
from pi_companion.tracking.look import Look
from pi_companion.tracking.signs import Throw
from pi_companion.tracking.steps import PlayStep, is_closed_out
from pi_companion.tracking.weights import Weights

OPENING_ROLLS = tuple(roll for roll in ALL_ROLLS if roll[0] != roll[1])
MAX_RESULTS = 5
"""Of one throw, for one hypothesis, at one observation."""
MAX_THROWS = 4
NEAREST_PLAYS = 2
HABIT_SHARE = 0.35
"""How much the latest turn counts in the share of rolls that go unseen."""
HABIT_SHARES = (0.4, 0.8)
"""Between these shares, unseen rolls go from rare to usual."""


@dataclass(frozen=True, slots=True)
class Outcomes:
    """The distinct legal results of some rolls."""

    results: list[Position]
    boards: Array
    allowed: Array
    """For each result, which of the rolls lead to it."""


@lru_cache(64)
def outcomes(position: Position, player: Side, orientation: Orientation, rolls: tuple[Dice, ...]) -> Outcomes:
    numbers: dict[Position, int] = {}
    pairs = [
        (numbers.setdefault(result, len(numbers)), column)
        for column, roll in enumerate(rolls)
        for result in _results(position, roll)
    ]
    allowed = np.zeros((len(numbers), len(rolls)), bool)
    allowed[tuple(np.transpose(pairs))] = True
    return Outcomes(list(numbers), boards_of(list(numbers), player.other, orientation), allowed)


@lru_cache(16 * len(ALL_ROLLS))
def _results(position: Position, roll: Dice) -> list[Position]:
    return [play.result for play in position.allowed_plays(roll)]


def illegal_results(
    state: State, rolls: tuple[Dice, ...], likelihood: Likelihood, weights: Weights
) -> dict[Position, float]:
    """The likeliest boards that no legal play leaves, each with its price. The evidence against them is not counted."""
    legal = outcomes(state.position, state.player, state.orientation, rolls)
    # Stopping short is the commonest slip, and among piles it may leave hardly a trace.
    short = short_results(state.position, rolls[0]) if len(rolls) == 1 else []
    prices = dict.fromkeys(short, weights.illegal_play + weights.misplaced_checker)
    boards = np.concatenate([legal.boards, state.board[None]])
    costs = likelihood.costs(boards)
    if costs.min() > weights.illegal_play - weights.sure:
        may_bear_off, a_side = (state.player is Side.LIGHT, state.player is Side.DARK), state.position.checkers
        for near in boards[np.argsort(costs)[:NEAREST_PLAYS]]:
            price, board = likelihood.likeliest_near(near, may_bear_off, a_side)
            result = position_of(board, state.player.other, state.orientation, a_side)
            prices[result] = min(weights.illegal_play + price, prices.get(result, np.inf))
    blameless = {*legal.results, state.position.turned}
    return {result: price for result, price in prices.items() if result not in blameless}


@dataclass(frozen=True, slots=True)
class Roll:
    """One way in which the player on roll may have got their dice."""

    throw: int | None
    costs: dict[Dice, float]
    """Against each roll."""
    cost: float
    """Of this throw being the one, or of none having been seen."""


def possible_rolls(hypothesis: Hypothesis, look: Look, *, thorough: bool) -> Iterator[Roll]:
    """Only a `thorough` search allows for a clear die that was misread, and for a throw that was not seen."""
    state, weights = hypothesis.state, look.weights
    allowed = OPENING_ROLLS if state.is_opening else ALL_ROLLS
    throws = [(number, sign) for number, sign in look.pending(state) if isinstance(sign, Throw)]
    for number, throw in sorted(throws, key=lambda each: not each[1].is_firm)[:MAX_THROWS]:
        costs = {
            roll: cost
            for roll, cost in throw.roll_costs(weights).items()
            if roll in allowed and cost < weights.misread_die * (2 if thorough else 1)
        }
        cost = look.cost_of_passing(state, number) + throw.cost_of_counting(weights)
        if costs and (thorough or len(throw.dice) != 1):
            yield Roll(number, costs, cost + weights.thrown_when_closed_out * is_closed_out(state.position))
    if thorough and not is_closed_out(state.position) and not any(throw.stated for _, throw in throws):
        yield Roll(None, dict.fromkeys(allowed, 0.0), cost_of_unseen_roll(hypothesis, weights))


def cost_of_unseen_roll(hypothesis: Hypothesis, weights: Weights) -> float:
    """It is cheap at a table whose dice the camera seldom sees."""
    return float(np.interp(hypothesis.unseen_rolls, HABIT_SHARES, (weights.unseen_roll, weights.usually_unseen_roll)))


def legal_plays(
    hypothesis: Hypothesis, roll: Roll, look: Look, limit: float, *, seen: bool = True
) -> Iterator[Hypothesis]:
    """Those that cost less than `limit`. If a result is not `seen`, the opponent has moved since."""
    state, weights, likelihood = hypothesis.state, look.weights, look.likelihood(hypothesis)
    # Whatever was played, the opponent's checkers must be where they were.
    least = likelihood.side_costs(state.board, state.player.other) - weights.hidden_change if seen else 0.0
    if hypothesis.cost + roll.cost + max(least, 0.0) > limit:
        return
    rolls = tuple(roll.costs)
    legal = outcomes(state.position, state.player, state.orientation, rolls)
    # A double is thrown half as often as any other roll.
    ways = np.array([1 if high == low else 2 for high, low in rolls])
    evidence = np.array(list(roll.costs.values()))
    chances = legal.allowed * ways * np.exp(-evidence)
    by_dice = -np.log(chances.sum(axis=1) / ways[evidence == evidence.min()].max()).clip(
        max=0 if roll.throw is not None else 1
    )
    unexplained = likelihood.costs(legal.boards) if seen else likelihood.side_costs(legal.boards, state.player)
    costs = (
        roll.cost + by_dice + _timing(state, roll, legal.boards, look) + (unexplained if seen else weights.unseen_board)
    )
    promise = costs if seen else costs + unexplained
    for index in np.argsort(promise)[:MAX_RESULTS]:
        if hypothesis.cost + promise[index] < limit:
            order = np.argsort(-chances[index], kind="stable")
            fitting = order[chances[index, order] > chances[index].max() * np.exp(-weights.sure)]
            step = PlayStep(
                state.player, state.position, legal.results[index], tuple(rolls[each] for each in fitting), roll.throw,
                roll_read=bool(len(fitting) == 1 and evidence[fitting[0]] == evidence.min() and _is_pair(roll, look)),
                unexplained=float(unexplained[index]), since=_began(hypothesis, roll, look), until=look.seconds,
            )  # fmt: skip
            yield after(hypothesis, step, float(costs[index]), look if seen else None)


def illegal_plays(hypothesis: Hypothesis, roll: Roll, look: Look, limit: float) -> Iterator[Hypothesis]:
    """Illegal plays from which the players may go on, and a turn that was given up with moves to make."""
    state, weights, likelihood = hypothesis.state, look.weights, look.likelihood(hypothesis)
    if (
        look.checkers.hidden.any()
        or hypothesis.cost + roll.cost + weights.illegal_play + weights.illegal_stands > limit
    ):
        return
    least = min(roll.costs.values())
    rolls = tuple(each for each, cost in roll.costs.items() if cost == least)
    prices = {
        result: price + weights.illegal_stands + weights.tampering_stands * _is_tampering(state.position, result)
        for result, price in illegal_results(state, rolls, likelihood, weights).items()
        if can_stand(result)
    }
    if (
        not state.is_opening
        and state.position.turned not in outcomes(state.position, state.player, state.orientation, rolls).results
    ):
        prices[state.position.turned] = weights.turn_skipped
    if not prices:
        return
    results = list(prices)
    boards = boards_of(results, state.player.other, state.orientation)
    unexplained = likelihood.costs(boards)
    costs = roll.cost + np.array(list(prices.values())) + unexplained + _timing(state, roll, boards, look)
    for index in np.argsort(costs)[:NEAREST_PLAYS]:
        if hypothesis.cost + costs[index] < limit:
            step = PlayStep(
                state.player, state.position, results[index], rolls, roll.throw, legal=False,
                roll_read=len(rolls) == 1, unexplained=float(unexplained[index]),
                since=_began(hypothesis, roll, look), until=look.seconds,
            )  # fmt: skip
            yield after(hypothesis, step, float(costs[index]), look)


def closed_out_turn(hypothesis: Hypothesis, look: Look) -> Iterator[Hypothesis]:
    """Nobody throws against a closed board."""
    state = hypothesis.state
    if is_closed_out(state.position) and not state.doubled and not is_closed_out(state.position.turned):
        seconds = hypothesis.last_step.until if hypothesis.last_step else look.seconds
        step = PlayStep(
            state.player, state.position, state.position.turned, ALL_ROLLS, None,
            roll_read=False, since=seconds, until=seconds,
        )  # fmt: skip
        yield hypothesis.then(replace(state, position=step.result, player=state.player.other), 0.0, step)


def after(hypothesis: Hypothesis, step: PlayStep, cost: float, showing: Look | None) -> Hypothesis:
    """The hypothesis with one more turn, whose result a look may show."""
    next_sign = hypothesis.state.next_sign if step.throw is None else step.throw + 1
    state = replace(
        hypothesis.state, position=step.result, player=step.player.other, is_opening=False, next_sign=next_sign
    )
    longer = hypothesis.then(state, cost, step)
    longer.stopping_cost = 0.0
    longer.unseen_rolls += HABIT_SHARE * ((step.throw is None) - longer.unseen_rolls)
    if showing:
        longer.memory = longer.memory.showing(state.board, showing.checkers)
    return longer


def _timing(state: State, roll: Roll, boards: Array, look: Look) -> Array:
    """Against each result, for having stood there before its throw, or not yet at the next throw or cube move."""
    costs = np.zeros(len(boards))
    if roll.throw is not None:
        costs += look.cost_of_order(look.signs[roll.throw], state.board, boards)
    later = look.signs.since(state.next_sign if roll.throw is None else roll.throw + 1)
    for _, sign in later:
        if sign.is_firm if isinstance(sign, Throw) else look.cost_of_ignoring(state, sign):
            return costs + look.cost_of_order(sign, boards, state.board)
    return costs


def _is_pair(roll: Roll, look: Look) -> bool:
    throw = None if roll.throw is None else look.signs[roll.throw]
    return isinstance(throw, Throw) and (len(throw.dice) > 1 or throw.stated is not None)


def _began(hypothesis: Hypothesis, roll: Roll, look: Look) -> float:
    if roll.throw is not None:
        return look.signs[roll.throw].seconds
    return hypothesis.last_step.until if hypothesis.last_step else look.seconds


def _is_tampering(position: Position, result: Position) -> bool:
    """Whether checkers left the board or came back against the rules, or the opponent's moved."""
    before, now = position.mover, result.opponent
    vanished = now[OFF] < before[OFF] or (now[OFF] > before[OFF] and any(now[HOME + 1 :]))
    return (
        vanished
        or result.mover[OFF] != position.opponent[OFF]
        or any(result.mover[point] > position.opponent[point] for point in range(BAR))
    )
