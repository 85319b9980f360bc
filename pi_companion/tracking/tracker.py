"""Keeps the few best hypotheses of a match from one observation to the next."""

from collections.abc import Iterable, Iterator
from copy import copy
from math import inf

from msgspec.structs import replace

from pi_companion.board.observation import Observation, Touch
from pi_companion.tracking import beginnings, endings, plays
from pi_companion.tracking.cube_actions import cube_actions
from pi_companion.tracking.hypothesis import History, Hypothesis, MatchContext, State
from pi_companion.tracking.likelihood import boards_of, plain_costs
from pi_companion.tracking.look import Look
from pi_companion.tracking.signs import Signs, Throw
from pi_companion.tracking.steps import PlayStep, is_closed_out
from pi_companion.tracking.weights import Weights

MAX_HYPOTHESES = 14
THOROUGH_HYPOTHESES = 3
"""Trying all 21 rolls is slow, so only the best few go on with dice that were not seen."""
MAX_UNSEEN_TURNS = 2
MAX_PENDING_SIGNS = 40


class Tracker:
    """It is pure: the same observations always give the same hypotheses."""

    def __init__(self, context: MatchContext, weights: Weights | None = None) -> None:
        self.weights, self.signs = weights or Weights(), Signs()
        self.hypotheses = [beginnings.no_game(context)]
        """The best first."""
        self.look: Look | None = None

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]

    def observe(self, observation: Observation) -> None:
        """Take in one look at a table where nobody says when a turn is over."""
        self.signs.observe(observation)
        self.look = look = Look(observation, self.signs, self.weights)
        pool, rank_before = _Pool(look), self.best.rank
        earlier = [self._carried(each, look) for each in self.hypotheses]
        pool.add(earlier)
        pool.add(endings.stop(each, look) for each in earlier if not each.state.stopped and each.outlook > 0)
        stopped = [each for each in pool.ranked() if each.state.stopped][:THOROUGH_HYPOTHESES]
        pool.add(game for each in stopped for game in beginnings.set_ups(each, look))
        self._add_turns(pool, pool.add_with_sequels(each for each in pool.ranked() if not each.state.stopped), look)

        # The rest is slow, and is needed only when the best account has just got worse.
        if pool.best_rank > rank_before + self.weights.unseen_board or (stopped and stopped[0] is pool.ranked()[0]):
            starts = [each for each in earlier if not each.state.stopped][:THOROUGH_HYPOTHESES]
            starts = [each for each in starts if _may_have_missed_a_turn(each, look)]
            new_games = pool.add(game for each in stopped[:1] for game in beginnings.unseen_set_ups(each, look))
            pool.add(game for each in stopped[:1] for game in beginnings.read_positions(each, look))
            self._add_turns(pool, new_games, look)
            starts += new_games
            for _ in range(MAX_UNSEEN_TURNS):
                starts = self._unseen_turns(starts, look, pool.limit)
                self._add_turns(pool, list(_with_sequels(starts, look)), look)
        self.hypotheses = pool.best_few()
        self.signs.forget_before(self.signs.count - MAX_PENDING_SIGNS)

    def conclusion(self) -> Hypothesis:
        """The best account of all that was seen, now that the pictures have ended."""
        look = self.look
        if look is None:
            return self.best
        # Nobody asks for an account of pictures that show no play.
        told = [each for each in self.hypotheses if any(isinstance(step, PlayStep) for step in each.steps())]
        ranks = {each: each.rank + self.weights.ends_in_mid_play * _is_in_mid_play(each, look) for each in told}
        first, *rivals = sorted(ranks, key=ranks.__getitem__) or [self.best]
        best = copy(endings.ended(self._marking_open_turn(first), look, self.signs.count))
        for rival in rivals:
            best.note_rival(endings.ended(rival, look, self.signs.count), ranks[rival] - ranks[first])
        return best

    def is_turn_over(self, hypothesis: Hypothesis) -> bool:
        """Whether the dice show that a hypothesis' last play is complete. Until then, it is only being tried."""
        link, state = hypothesis.history, hypothesis.state
        while link and isinstance(link.step, PlayStep) and is_closed_out(link.step.start) and link.step.throw is None:
            link = link.earlier
        step = link.step if link else None
        if not isinstance(step, PlayStep) or step.result.points_lost or state.stopped:
            return True
        if any(isinstance(sign, Throw) and sign.is_firm for _, sign in self.signs.since(state.next_sign)):
            return True
        throw = self.signs.throw(step.throw)
        if throw is None or not throw.is_gone or throw.lifted_on is None:
            return False
        # Dice that were picked up before the play do not end it.
        boards = [
            boards_of([step.start], step.player, state.orientation),
            boards_of([step.result], step.player.other, state.orientation),
        ]
        before, after = (plain_costs(throw.lifted_on, board[0]) for board in boards)
        return bool(before > self.weights.order_slack or after <= before + self.weights.order_slack)

    def remember(self, observation: Observation) -> None:
        """Take in a look that is not to be explained by any step."""
        self.signs.observe(observation)
        self.signs.forget_before(self.signs.count - MAX_PENDING_SIGNS)
        self.look = Look(observation, self.signs, self.weights)
        for each in self.hypotheses:
            each.memory = each.memory.after_look(observation.checkers, self.weights)

    def forget_steps(self, count: int) -> None:
        """Drop the first steps of every hypothesis, once they can no longer change."""
        for each in self.hypotheses:
            steps, each.history = each.steps(count), None
            each.history = each.then(each.state, 0.0, *steps).history
            each.margins = {number - count: margin for number, margin in each.margins.items() if number >= count}

    def _marking_open_turn(self, hypothesis: Hypothesis) -> Hypothesis:
        link = hypothesis.history
        if link is None or not isinstance(link.step, PlayStep) or self.is_turn_over(hypothesis):
            return hypothesis
        marked = copy(hypothesis)
        marked.history = History(replace(link.step, cut_short=True), link.earlier, link.length)
        return marked

    def _carried(self, hypothesis: Hypothesis, look: Look) -> Hypothesis:
        """The same account, one look later. It pays for checkers that move with no turn to explain it."""
        carried, checkers = copy(hypothesis), look.checkers
        carried.memory = hypothesis.memory.after_look(checkers, self.weights)
        if ((checkers.touch == Touch.TOUCHED) & ~checkers.hidden).any():
            is_whole = checkers.are_all_in_view(hypothesis.state.position.checkers)
            handling = self.weights.stopped_look + (self.weights.stopped_whole_board if is_whole else 0.0)
            if hypothesis.state.stopped:
                carried.cost += handling
            elif _waiting_side_cost(carried, look) > self.weights.lost:
                carried.cost += handling + self.weights.lost_look
            else:
                carried.stopping_cost += handling
        return carried

    def _add_turns(self, pool: "_Pool", starts: list[Hypothesis], look: Look) -> None:
        """Each start may have been followed by a turn whose result is in view."""
        movers = [each for each in starts if not each.state.doubled and not each.state.position.points_lost]
        for number, hypothesis in enumerate(sorted(movers, key=lambda each: each.rank)):
            turns = [
                turn
                for roll in plays.possible_rolls(hypothesis, look, thorough=False)
                for turn in plays.legal_plays(hypothesis, roll, look, pool.limit)
            ]
            pool.add_with_sequels(turns)
            is_explained = any(turn.cost < hypothesis.cost + self.weights.illegal_play for turn in turns)
            is_promising = number < THOROUGH_HYPOTHESES or hypothesis.state.is_opening
            if is_promising and not is_explained and _may_be_over(hypothesis, look):
                for roll in plays.possible_rolls(hypothesis, look, thorough=True):
                    pool.add_with_sequels(plays.legal_plays(hypothesis, roll, look, pool.limit))
                    pool.add_with_sequels(plays.illegal_plays(hypothesis, roll, look, pool.limit))

    def _unseen_turns(self, starts: list[Hypothesis], look: Look, limit: float) -> list[Hypothesis]:
        """The likeliest turns after which no picture was taken, going by the mover's checkers alone."""
        turns = [
            turn
            for start in _with_sequels(starts, look)
            if not start.state.doubled and not start.state.position.points_lost
            for roll in plays.possible_rolls(start, look, thorough=True)
            for turn in plays.legal_plays(start, roll, look, limit, seen=False)
        ]
        return sorted(turns, key=lambda each: each.cost + _waiting_side_cost(each, look))[: THOROUGH_HYPOTHESES + 1]


class _Pool:
    """The hypotheses at one look. Of those that reach the same state, it keeps the best and notes its lead."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._by_state: dict[State, Hypothesis] = {}
        self.best_rank = inf

    @property
    def limit(self) -> float:
        return self.best_rank + self._look.weights.beam

    def add(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        """Returns those that are kept for now."""
        kept = []
        for new in hypotheses:
            old = self._by_state.get(new.state)
            if old is not new:
                if new.cost > self.limit:
                    continue
                new.outlook = _outlook(new, self._look)
                if old and old.rank <= new.rank:
                    old.note_rival(new, new.rank - old.rank)
                    continue
                if old:
                    new.note_rival(old, old.rank - new.rank)
                self._by_state[new.state], self.best_rank = new, min(self.best_rank, new.rank)
            kept.append(new)
        return kept

    def add_with_sequels(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        return self.add(_with_sequels(self.add(hypotheses), self._look))

    def ranked(self) -> list[Hypothesis]:
        """Of two that are level, the one that has got further comes first."""
        return sorted(self._by_state.values(), key=lambda each: (each.rank, -each.length))

    def best_few(self) -> list[Hypothesis]:
        """Those that have assumed least are kept too, because the look that they cannot explain may be at fault."""
        ranked = [each for each in self.ranked() if each.rank < self.limit]
        cheapest = sorted(ranked, key=lambda each: each.cost)[:THOROUGH_HYPOTHESES]
        stopped = [each for each in ranked if each.state.stopped][:THOROUGH_HYPOTHESES]
        playing = [each for each in ranked if not each.state.stopped][:MAX_HYPOTHESES]
        return [each for each in ranked if each in playing or each in cheapest or each in stopped]


def _with_sequels(hypotheses: Iterable[Hypothesis], look: Look) -> Iterator[Hypothesis]:
    """Each hypothesis, and what may follow it with no checker moving."""
    for each in hypotheses:
        yield each
        if not each.state.position.points_lost:
            yield from _with_sequels((*cube_actions(each, look), *plays.closed_out_turn(each, look)), look)


def _may_be_over(hypothesis: Hypothesis, look: Look) -> bool:
    """Whether the dice have been picked up or thrown again, or else checkers have moved with no clear throw."""
    throws = [sign for _, sign in look.pending(hypothesis.state) if isinstance(sign, Throw) and sign.is_firm]
    if throws:
        return throws[0].is_gone or len(throws) > 1 or _waiting_side_cost(hypothesis, look) > look.weights.lost
    return _is_in_mid_play(hypothesis, look)


def _may_have_missed_a_turn(hypothesis: Hypothesis, look: Look) -> bool:
    """Whether the waiting player's checkers seem to have moved, or dice were thrown more than once."""
    throws = sum(isinstance(sign, Throw) for _, sign in look.pending(hypothesis.state))
    noise = look.weights.likely_other + look.weights.hidden_place * look.checkers.hidden.sum()
    return throws > 1 or is_closed_out(hypothesis.state.position.turned) or _waiting_side_cost(hypothesis, look) > noise


def _is_in_mid_play(hypothesis: Hypothesis, look: Look) -> bool:
    """Whether the board shows something other than a hypothesis' position."""
    noise = look.weights.in_mid_play + look.weights.hidden_place * look.checkers.hidden.sum()
    return not hypothesis.state.stopped and bool(look.likelihood(hypothesis).costs(hypothesis.state.board) > noise)


def _waiting_side_cost(hypothesis: Hypothesis, look: Look) -> float:
    return float(look.likelihood(hypothesis).side_costs(hypothesis.state.board, hypothesis.state.player.other))


def _outlook(hypothesis: Hypothesis, look: Look) -> float:
    """The cost of the signs that it has not used, but for the roll in hand, and of the board as it now stands."""
    state, weights = hypothesis.state, look.weights
    costs = [(look.cost_of_ignoring(state, sign), sign) for _, sign in look.pending(state)]
    total = sum(cost for cost, _ in costs)
    if state.stopped:
        is_whole = look.checkers.are_all_in_view(state.position.checkers)
        return total + weights.in_mid_play + (weights.stopped_whole_board if is_whole else 0.0)
    may_move = not state.doubled and not state.position.points_lost
    throws = (cost - weights.lifted_early * sign.is_gone for cost, sign in costs if isinstance(sign, Throw))
    pairs = [sign for _, sign in costs if isinstance(sign, Throw) and len(sign.dice) != 1]
    in_hand = max([0.0, *throws]) * may_move
    board = float(look.likelihood(hypothesis).costs(state.board))
    if may_move and board > weights.in_mid_play:
        # A firm throw that was lifted has been paid for above.
        lifted = [0.0 if throw.is_firm or not throw.is_gone else weights.lifted_early for throw in pairs]
        no_throw = min([plays.cost_of_unseen_roll(hypothesis, weights), *lifted])
        board = min(board, weights.in_mid_play + no_throw + _waiting_side_cost(hypothesis, look))
    return total - in_hand + min(board, weights.lost)
