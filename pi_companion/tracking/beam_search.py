"""The ways in which the recorded position may have become the board in view, weighed by both dice and checkers.

A story is up to three turns, the last of which may be half made. All weights are in nats.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from math import inf

from pi_companion.board.reading import Reading
from pi_companion.rules import BAR, Position
from pi_companion.rules.moves import ALL_ROLLS, Dice, facing
from pi_companion.rules.position import short_results
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.tracking.costs import cost
from pi_companion.tracking.judge import ACCEPT_NATS
from pi_companion.tracking.throws import Throw
from pi_companion.value import Value

MAX_TURNS = 3
BEAM_HYPOTHESES = 8
BLIND_BEAM_HYPOTHESES = 3
"""Trying all 21 rolls is slow, so fewer stories go on with dice that were not seen."""

TURN_NATS = 0.1
DOUBLE_NATS = 0.7
"""A double is thrown half as often as any other roll."""
HALF_MADE_NATS = 1.0
UNSEEN_ROLL_NATS = 5.0
USUALLY_UNSEEN_ROLL_NATS = 1.5
LEFT_LYING_NATS = 1.0
"""Dice on the table are more often the last mover's than those of the turn before."""
ONE_DIE_NATS = 3.0
STRAY_NATS = 1.0
COCKED_NATS = 1.0
THROWN_AGAIN_NATS = 4.0
NOT_A_THROW_NATS = 0.3
THROWN_EARLY_NATS = 5.0
ODD_BOARD_NATS = 6.0
TURN_SKIPPED_NATS = 9.5
SHOWN_NATS = 3.0
"""A view shows a board if it has no more than this against it."""
HIT_SINCE_NATS = 2.0


class Step(Value):
    player: Side
    start: Position
    result: Position
    rolls: tuple[Dice, ...]
    """Those that fit, likeliest first."""
    throw: Throw | None
    whole: bool = True
    legal: bool = True

    @property
    def moves(self) -> bool:
        return self.result.opponent != self.start.mover or self.result.mover != self.start.opponent


class Hypothesis(Value):
    position: Position
    """Where it ends, seen by `player`."""
    player: Side
    throws: tuple[Throw, ...]
    """Those that it has not used."""
    steps: tuple[Step, ...] = ()
    nats: float = 0.0

    @property
    def board(self) -> Position:
        return seen_by_light(self.position, self.player)

    @property
    def was_answered(self) -> bool:
        """Whether play went on after the first turn, which is then surely over."""
        return any(step.moves or step.throw for step in self.steps[1:])


def shows(throw: Throw, board: Position) -> bool:
    """Whether the checkers stood like this when the dice landed."""
    return throw.reading is None or cost(throw.reading, board) <= SHOWN_NATS


@lru_cache(128)
def outcomes(position: Position, roll: Dice) -> dict[Position, bool]:
    """Each board that legal moves leave, and whether they make a whole play."""
    short = dict.fromkeys(short_results(position, roll), False)
    return short | {play.result: True for play in position.allowed_plays(roll)}


def spare_nats(throws: Sequence[Throw]) -> float:
    """Against these throws having counted for nothing."""
    return sum(THROWN_AGAIN_NATS if throw.is_firm and throw.roll else NOT_A_THROW_NATS for throw in throws)


class BeamSearch:
    def __init__(self, reading: Reading, most_nats: float, *, is_opening: bool, dice_in_view: bool) -> None:
        """No story that weighs more than `most_nats` is of use."""
        self._reading, self._limit, self._is_opening = reading, most_nats, is_opening
        self._unseen_nats = UNSEEN_ROLL_NATS if dice_in_view else USUALLY_UNSEEN_ROLL_NATS
        tables = [reading.points[point] for point in range(1, BAR)]
        self._own_costs = {
            Side.LIGHT: {point: [*map(min, table)] for point, table in enumerate(tables, 1)},
            Side.DARK: {facing(point): [*map(min, *table)] for point, table in enumerate(tables, 1)},
        }

    def tell(self, starts: Sequence[Hypothesis], odd_boards: Sequence[Position]) -> list[Hypothesis]:
        """Best first, with the view's evidence counted. Those that are far from the best may be left out."""
        told, hypotheses = [self._ended(hypothesis) for hypothesis in starts], list(starts)
        longer = [hypothesis for board in odd_boards for hypothesis in self._odd(starts[0], board)]
        for _ in range(MAX_TURNS):
            for rank, hypothesis in enumerate(hypotheses):
                legal = self._next_turns(hypothesis, blind=rank < BLIND_BEAM_HYPOTHESES)
                for each in chain(legal, self._odd_reply(hypothesis, odd_boards)):
                    if each.nats < self._limit:
                        told.append(self._ended(each))
                        longer.append(each)
            going_on = [
                hypothesis
                for hypothesis in longer
                if hypothesis.steps[-1].whole and not hypothesis.position.points_lost
            ]
            hypotheses, longer = sorted(going_on, key=self._promise)[:BEAM_HYPOTHESES], []
        return sorted(told, key=lambda hypothesis: hypothesis.nats)

    def _ended(self, hypothesis: Hypothesis) -> Hypothesis:
        waiting = not hypothesis.steps or hypothesis.steps[-1].whole
        spare = sorted(hypothesis.throws, key=lambda throw: spare_nats([throw]), reverse=True)[waiting:]
        nats = hypothesis.nats + spare_nats(spare) + cost(self._reading, hypothesis.board)
        self._limit = min(self._limit, nats + ACCEPT_NATS)
        return Hypothesis(hypothesis.position, hypothesis.player, hypothesis.throws, hypothesis.steps, nats)

    def _promise(self, hypothesis: Hypothesis) -> float:
        """A player's checkers stay as their turn left them while the opponent moves, but for blots that are hit."""
        counts = hypothesis.position.opponent
        return hypothesis.nats + sum(
            min(nats[1], HIT_SINCE_NATS) if counts[point] == 1 else nats[counts[point]]
            for point, nats in self._own_costs[hypothesis.player.other].items()
        )

    def _next_turns(self, hypothesis: Hypothesis, *, blind: bool) -> Iterator[Hypothesis]:
        position, throws = hypothesis.position, hypothesis.throws
        for index, throw in enumerate(throws):
            passed_over = throws[:index]
            # A roll gives way only to one thrown before the play, so no later throw can excuse that play.
            binding = [each for each in passed_over if each.is_firm and each.roll]
            if binding and (binding[0].stated or not shows(throw, hypothesis.board)):
                break
            nats = spare_nats(passed_over) + ONE_DIE_NATS * (len(throw.dice) == 1) + STRAY_NATS * throw.stray
            if hypothesis.nats + nats < self._limit:
                yield from self._plays(hypothesis, throw, throw.costs, nats, throws[index + 1 :])
        thrown = any(throw.is_firm and shows(throw, hypothesis.board) for throw in throws[:1])
        if position.mover[BAR] and min(position.opponent[1:7]) > 1:
            # Nobody throws against a closed board.
            yield self._after(
                hypothesis, Step(hypothesis.player, position, position.turned, ALL_ROLLS, None), -TURN_NATS, throws
            )
        elif blind and hypothesis.nats + self._unseen_nats < self._limit:
            lying = any(step.throw and not step.throw.is_gone for step in hypothesis.steps[-1:])
            nats = self._unseen_nats + LEFT_LYING_NATS * lying
            plays = self._plays(hypothesis, None, dict.fromkeys(ALL_ROLLS, 0.0), nats, throws)
            yield from (each for each in plays if not (thrown and each.steps[-1].moves))
        if hypothesis.nats + TURN_SKIPPED_NATS < self._limit and not (self._is_opening and not hypothesis.steps):
            yield from self._skipped(hypothesis)

    def _skipped(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        """A turn given up with moves to make. It also brings a record that lost a turn back into step."""
        for used, throw in enumerate([None, *hypothesis.throws[:1]]):
            rolls = tuple(throw.costs) if throw else ALL_ROLLS
            step = Step(hypothesis.player, hypothesis.position, hypothesis.position.turned, rolls, throw, legal=False)
            yield self._after(hypothesis, step, TURN_SKIPPED_NATS - HALF_MADE_NATS * used, hypothesis.throws[used:])

    def _plays(
        self,
        hypothesis: Hypothesis,
        throw: Throw | None,
        costs: dict[Dice, float],
        nats: float,
        later: tuple[Throw, ...],
    ) -> Iterator[Hypothesis]:
        rolls = {roll: each + DOUBLE_NATS * (roll[0] == roll[1] and len(costs) > 1) for roll, each in costs.items()}
        fitting: dict[tuple[Position, bool], list[Dice]] = {}
        for roll in sorted(rolls, key=rolls.__getitem__):
            if hypothesis.steps or not self._is_opening or roll[0] != roll[1]:
                for outcome in outcomes(hypothesis.position, roll).items():
                    fitting.setdefault(outcome, []).append(roll)
        landed = next((each.reading for each in later if each.is_firm), None)
        unmoved = cost(landed, hypothesis.board) if landed else 0.0
        most_early = THROWN_EARLY_NATS if len(costs) == 1 else inf
        for (result, whole), fit in fitting.items():
            step = Step(hypothesis.player, hypothesis.position, result, tuple(fit), throw, whole)
            early = (
                cost(landed, seen_by_light(result, hypothesis.player.other)) - unmoved - SHOWN_NATS if landed else 0.0
            )
            extra = rolls[fit[0]] + min(max(early, 0), most_early) + HALF_MADE_NATS * (not whole)
            # Unclear dice that brought no visible move were more likely cocked, and thrown again.
            is_idle = not step.moves or (landed is not None and unmoved <= SHOWN_NATS)
            extra += COCKED_NATS * (is_idle and len(fit) < len(costs))
            yield self._after(hypothesis, step, nats + extra, later)

    def _odd(self, hypothesis: Hypothesis, result: Position) -> Iterator[Hypothesis]:
        """Such a board may be the work of several turns that were missed, with a throw each."""
        for used, throw in enumerate([None, *hypothesis.throws]):
            rolls = tuple(hypothesis.throws[0].costs) if throw else ALL_ROLLS
            step = Step(hypothesis.player, hypothesis.position, result, rolls, throw, legal=False)
            nats = ODD_BOARD_NATS + lost_nats(hypothesis.position, result) + HALF_MADE_NATS * abs(used - 1)
            yield self._after(hypothesis, step, nats, hypothesis.throws[used:])

    def _odd_reply(self, hypothesis: Hypothesis, odd_boards: Sequence[Position]) -> Iterator[Hypothesis]:
        """A board may be odd by the second of two turns alone."""
        if hypothesis.throws and [step.legal for step in hypothesis.steps] == [True]:
            for board in odd_boards:
                if board.opponent == hypothesis.position.opponent and board.mover != hypothesis.position.mover:
                    yield from self._odd(hypothesis, board.turned)

    @staticmethod
    def _after(hypothesis: Hypothesis, step: Step, nats: float, throws: tuple[Throw, ...]) -> Hypothesis:
        return Hypothesis(
            step.result, hypothesis.player.other, throws, (*hypothesis.steps, step), hypothesis.nats + nats + TURN_NATS
        )


def lost_nats(position: Position, result: Position) -> float:
    """Checkers seldom leave the board or come back against the rules. A misreading looks just like that."""
    sides = ((position.mover, result.opponent), (position.opponent, result.mover))
    lost = any(after[0] < before[0] or (after[0] > before[0] and any(after[7:])) for before, after in sides)
    return ODD_BOARD_NATS * lost
