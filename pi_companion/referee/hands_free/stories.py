"""The ways in which the recorded position may have become the board in view, weighed by both dice and checkers.

A story is up to three turns, the last of which may be half made. All weights are in nats.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from math import inf

from pi_companion.reading import Reading, Side, seen_by_light
from pi_companion.referee.hands_free.throws import Throw
from pi_companion.referee.judge import ACCEPT_NATS
from pi_companion.referee.weighing import doubt
from pi_companion.rules import BAR, Position
from pi_companion.rules.moves import ALL_ROLLS, Dice, facing
from pi_companion.rules.position import short_results
from pi_companion.value import Value

MAX_TURNS = 3
BEAM_STORIES = 8
BLIND_BEAM_STORIES = 3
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


class Story(Value):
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
    return throw.reading is None or doubt(throw.reading, board) <= SHOWN_NATS


@lru_cache(128)
def outcomes(position: Position, roll: Dice) -> dict[Position, bool]:
    """Each board that legal moves leave, and whether they make a whole play."""
    short = dict.fromkeys(short_results(position, roll), False)
    return short | {play.result: True for play in position.allowed_plays(roll)}


def spare_nats(throws: Sequence[Throw]) -> float:
    """Against these throws having counted for nothing."""
    return sum(THROWN_AGAIN_NATS if throw.is_firm and throw.roll else NOT_A_THROW_NATS for throw in throws)


class Teller:
    def __init__(self, reading: Reading, most_nats: float, *, is_opening: bool, dice_in_view: bool) -> None:
        """No story that weighs more than `most_nats` is of use."""
        self._reading, self._limit, self._is_opening = reading, most_nats, is_opening
        self._unseen_nats = UNSEEN_ROLL_NATS if dice_in_view else USUALLY_UNSEEN_ROLL_NATS
        tables = [reading.points[point] for point in range(1, BAR)]
        self._own_doubts = {
            Side.LIGHT: {point: [*map(min, table)] for point, table in enumerate(tables, 1)},
            Side.DARK: {facing(point): [*map(min, *table)] for point, table in enumerate(tables, 1)},
        }

    def tell(self, starts: Sequence[Story], odd_boards: Sequence[Position]) -> list[Story]:
        """Best first, with the view's evidence counted. Those that are far from the best may be left out."""
        told, stories = [self._ended(story) for story in starts], list(starts)
        longer = [story for board in odd_boards for story in self._odd(starts[0], board)]
        for _ in range(MAX_TURNS):
            for rank, story in enumerate(stories):
                legal = self._next_turns(story, blind=rank < BLIND_BEAM_STORIES)
                for each in chain(legal, self._odd_reply(story, odd_boards)):
                    if each.nats < self._limit:
                        told.append(self._ended(each))
                        longer.append(each)
            going_on = [story for story in longer if story.steps[-1].whole and not story.position.points_lost]
            stories, longer = sorted(going_on, key=self._promise)[:BEAM_STORIES], []
        return sorted(told, key=lambda story: story.nats)

    def _ended(self, story: Story) -> Story:
        waiting = not story.steps or story.steps[-1].whole
        spare = sorted(story.throws, key=lambda throw: spare_nats([throw]), reverse=True)[waiting:]
        nats = story.nats + spare_nats(spare) + doubt(self._reading, story.board)
        self._limit = min(self._limit, nats + ACCEPT_NATS)
        return Story(story.position, story.player, story.throws, story.steps, nats)

    def _promise(self, story: Story) -> float:
        """A player's checkers stay as their turn left them while the opponent moves, but for blots that are hit."""
        counts = story.position.opponent
        return story.nats + sum(
            min(nats[1], HIT_SINCE_NATS) if counts[point] == 1 else nats[counts[point]]
            for point, nats in self._own_doubts[story.player.other].items()
        )

    def _next_turns(self, story: Story, *, blind: bool) -> Iterator[Story]:
        position, throws = story.position, story.throws
        for index, throw in enumerate(throws):
            passed_over = throws[:index]
            # A roll gives way only to one thrown before the play, so no later throw can excuse that play.
            binding = [each for each in passed_over if each.is_firm and each.roll]
            if binding and (binding[0].stated or not shows(throw, story.board)):
                break
            nats = spare_nats(passed_over) + ONE_DIE_NATS * (len(throw.dice) == 1) + STRAY_NATS * throw.stray
            if story.nats + nats < self._limit:
                yield from self._plays(story, throw, throw.doubts, nats, throws[index + 1 :])
        thrown = any(throw.is_firm and shows(throw, story.board) for throw in throws[:1])
        if position.mover[BAR] and min(position.opponent[1:7]) > 1:
            # Nobody throws against a closed board.
            yield self._after(story, Step(story.player, position, position.turned, ALL_ROLLS, None), -TURN_NATS, throws)
        elif blind and story.nats + self._unseen_nats < self._limit:
            lying = any(step.throw and not step.throw.is_gone for step in story.steps[-1:])
            nats = self._unseen_nats + LEFT_LYING_NATS * lying
            plays = self._plays(story, None, dict.fromkeys(ALL_ROLLS, 0.0), nats, throws)
            yield from (each for each in plays if not (thrown and each.steps[-1].moves))
        if story.nats + TURN_SKIPPED_NATS < self._limit and not (self._is_opening and not story.steps):
            yield from self._skipped(story)

    def _skipped(self, story: Story) -> Iterator[Story]:
        """A turn given up with moves to make. It also brings a record that lost a turn back into step."""
        for used, throw in enumerate([None, *story.throws[:1]]):
            rolls = tuple(throw.doubts) if throw else ALL_ROLLS
            step = Step(story.player, story.position, story.position.turned, rolls, throw, legal=False)
            yield self._after(story, step, TURN_SKIPPED_NATS - HALF_MADE_NATS * used, story.throws[used:])

    def _plays(
        self, story: Story, throw: Throw | None, doubts: dict[Dice, float], nats: float, later: tuple[Throw, ...]
    ) -> Iterator[Story]:
        rolls = {roll: each + DOUBLE_NATS * (roll[0] == roll[1] and len(doubts) > 1) for roll, each in doubts.items()}
        fitting: dict[tuple[Position, bool], list[Dice]] = {}
        for roll in sorted(rolls, key=rolls.__getitem__):
            if story.steps or not self._is_opening or roll[0] != roll[1]:
                for outcome in outcomes(story.position, roll).items():
                    fitting.setdefault(outcome, []).append(roll)
        landed = next((each.reading for each in later if each.is_firm), None)
        unmoved = doubt(landed, story.board) if landed else 0.0
        most_early = THROWN_EARLY_NATS if len(doubts) == 1 else inf
        for (result, whole), fit in fitting.items():
            step = Step(story.player, story.position, result, tuple(fit), throw, whole)
            early = doubt(landed, seen_by_light(result, story.player.other)) - unmoved - SHOWN_NATS if landed else 0.0
            extra = rolls[fit[0]] + min(max(early, 0), most_early) + HALF_MADE_NATS * (not whole)
            # Unclear dice that brought no visible move were more likely cocked, and thrown again.
            is_idle = not step.moves or (landed is not None and unmoved <= SHOWN_NATS)
            extra += COCKED_NATS * (is_idle and len(fit) < len(doubts))
            yield self._after(story, step, nats + extra, later)

    def _odd(self, story: Story, result: Position) -> Iterator[Story]:
        """Such a board may be the work of several turns that were missed, with a throw each."""
        for used, throw in enumerate([None, *story.throws]):
            rolls = tuple(story.throws[0].doubts) if throw else ALL_ROLLS
            step = Step(story.player, story.position, result, rolls, throw, legal=False)
            nats = ODD_BOARD_NATS + lost_nats(story.position, result) + HALF_MADE_NATS * abs(used - 1)
            yield self._after(story, step, nats, story.throws[used:])

    def _odd_reply(self, story: Story, odd_boards: Sequence[Position]) -> Iterator[Story]:
        """A board may be odd by the second of two turns alone."""
        if story.throws and [step.legal for step in story.steps] == [True]:
            for board in odd_boards:
                if board.opponent == story.position.opponent and board.mover != story.position.mover:
                    yield from self._odd(story, board.turned)

    @staticmethod
    def _after(story: Story, step: Step, nats: float, throws: tuple[Throw, ...]) -> Story:
        return Story(step.result, story.player.other, throws, (*story.steps, step), story.nats + nats + TURN_NATS)


def lost_nats(position: Position, result: Position) -> float:
    """Checkers seldom leave the board or come back against the rules. A misreading looks just like that."""
    sides = ((position.mover, result.opponent), (position.opponent, result.mover))
    lost = any(after[0] < before[0] or (after[0] > before[0] and any(after[7:])) for before, after in sides)
    return ODD_BOARD_NATS * lost
