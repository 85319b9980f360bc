"""One account of the match so far, and how sure each of its steps is."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.observation import Checkers
from pi_companion.board.orientation import Orientation
from pi_companion.rules import Position, Variant
from pi_companion.rules.moves import ALL_ROLLS
from pi_companion.rules.sides import Side
from pi_companion.rules.situation import Situation
from pi_companion.tracking.likelihood import Memory, boards_of
from pi_companion.tracking.steps import CubeStep, PlayStep, Step, substance
from pi_companion.tracking.weights import Weights
from pi_companion.value import Value

MAX_MARGIN_NATS = 12.0
"""A rival that is further behind is not noted."""


class MatchContext(Value):
    """The terms and the score, on which the rules of the cube depend. The score is light's, then dark's."""

    length: int = 0
    has_cube: bool = True
    beavers: bool = False
    jacoby: bool = False
    score: tuple[int, int] = (0, 0)
    crawford: bool = False
    start: Situation | None = None
    """What the first game starts from, until it has begun."""
    has_begun: bool = False
    variant: Variant = Variant.BACKGAMMON

    @property
    def opening(self) -> Position:
        return Position.opening(self.variant)


class State(Value):
    """Where a hypothesis has got to. Two with the same state have the same future, so only the better is kept."""

    position: Position
    """Seen by `player`, who is on roll."""
    player: Side
    orientation: Orientation
    next_sign: int = 0
    """The first throw or cube move that it has neither used nor passed over."""
    is_opening: bool = False
    cube: int = 1
    cube_owner: Side | None = None
    doubled: bool = False
    stopped: bool = False
    """Nobody is playing this game any more."""

    @property
    def board(self) -> Array:
        return _board(self.position, self.player, self.orientation)

    def board_after(self, result: Position) -> Array:
        """The board that a play with this result leaves."""
        return _board(result, self.player.other, self.orientation)

    def unseen_arrivals(self, result: Position, checkers: Checkers) -> Array:
        """The places on which a result puts more of the mover's checkers than there were, and than are seen."""
        side = int(self.player is Side.DARK)
        return np.asarray(self.board_after(result)[:, side] > np.maximum(self.board, checkers.counts)[:, side])

    def end_of(self, side: Side) -> int:
        """A player's end is the row of their home board: -1 for the top, and 1 for the bottom."""
        return 1 if self.orientation.light_home_at_bottom == (side is Side.LIGHT) else -1


@lru_cache(256)
def _board(position: Position, player: Side, orientation: Orientation) -> Array:
    return boards_of([position], player, orientation)[0]


@dataclass(frozen=True, slots=True, eq=False)
class History:
    """A list of steps, newest first. Hypotheses share the part on which they agree."""

    step: Step
    earlier: "History | None"
    length: int


@dataclass(slots=True, eq=False)
class Hypothesis:
    """One account of the match so far. Its cost is in nats, and means something only beside those of the others."""

    state: State
    context: MatchContext
    memory: Memory
    cost: float = 0.0
    history: History | None = None
    margins: dict[int, float] = field(default_factory=dict)
    """By the number of a step: the lead over the best hypothesis that has been dropped and told it otherwise."""
    outlook: float = 0.0
    """What the turn in progress has cost so far. It counts in the ranking until a step replaces it."""
    stopping_cost: float = 0.0
    """What the handling of checkers since its last turn costs, if that was the sweeping up and not the next play."""
    unseen_rolls: float = 0.5
    """The share of recent turns whose throw was not seen."""

    @property
    def rank(self) -> float:
        return self.cost + self.outlook

    @property
    def length(self) -> int:
        return self.history.length if self.history else 0

    @property
    def last_step(self) -> Step | None:
        return self.history.step if self.history else None

    def steps(self, first: int = 0) -> list[Step]:
        """In order, from the step of this number on."""
        return [link.step for link in _links(self.history, first)][::-1]

    def is_sure_of(self, number: int, weights: Weights) -> bool:
        """Whether no rival comes near on this step, and all that it says was seen."""
        step = next(link.step for link in _links(self.history, number) if link.length == number + 1)
        if self.margins.get(number, MAX_MARGIN_NATS) < weights.sure:
            return False
        if not isinstance(step, PlayStep):
            return not isinstance(step, CubeStep) or step.sure
        # Even the only roll that fits may be hiding a slip. A turn that no roll could have changed hides nothing.
        is_roll_known = step.roll_read or len(step.rolls) == len(ALL_ROLLS)
        return is_roll_known and step.unexplained <= weights.max_unexplained and not step.cut_short

    def then(self, state: State, cost: float, *steps: Step) -> "Hypothesis":
        history = self.history
        for step in steps:
            history = History(step, history, history.length + 1 if history else 1)
        return replace(self, state=state, cost=self.cost + cost, history=history, outlook=0.0)

    def note_rival(self, rival: "Hypothesis", lead: float) -> None:
        """Each step that the rival tells otherwise is no surer than this lead."""
        if lead > MAX_MARGIN_NATS:
            return
        shared = shared_length(self.history, rival.history)
        own, other = ([substance(step) for step in each.steps(shared)] for each in (self, rival))
        margins, unmatched = dict(self.margins), Counter(own) - Counter(other)
        disputed = [number for number, each in enumerate(own, shared) if each in unmatched]
        if not disputed and own != other:
            # The rival has a step more, which belongs beside the first on which the two differ.
            first = next((n for n, pair in enumerate(zip(own, other, strict=False)) if pair[0] != pair[1]), len(own))
            disputed = [min(shared + first, self.length - 1)]
        inherited = {n: lead + margin for n, margin in rival.margins.items() if n < shared or own == other}
        for number, margin in (*inherited.items(), *((number, lead) for number in disputed)):
            if margin < margins.get(number, MAX_MARGIN_NATS):
                margins[number] = margin
        self.margins = margins


def shared_length(one: History | None, other: History | None) -> int:
    """How many steps two histories have from a common ancestor."""
    while one and other and one is not other:
        one, other = (one.earlier, other) if one.length > other.length else (one, other.earlier)
    return one.length if one and other else 0


def _links(history: History | None, first: int) -> Iterator[History]:
    while history and history.length > first:
        yield history
        history = history.earlier
