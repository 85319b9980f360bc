"""A position, and the plays that a roll allows in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pi_companion.rules import notation, position_id
from pi_companion.rules.moves import BAR, CHECKERS, HOME, OFF, Counts, Move, die_orders, facing, legal_moves, make
from pi_companion.rules.variants import Variant

_CHECKERS_A_SIDE = {variant.checkers for variant in Variant}


@dataclass(frozen=True, slots=True)
class Position:
    """Both sides' checkers, seen by the player on roll.

    Each side has 26 counts in its own numbering: borne off, the points from 1 to 24, then the bar.
    """

    mover: Counts
    opponent: Counts

    def __post_init__(self) -> None:
        checkers = sum(self.mover)
        checkers = checkers if checkers in _CHECKERS_A_SIDE else CHECKERS
        for side in (self.mover, self.opponent):
            if len(side) != BAR + 1 or sum(side) != checkers or min(side) < 0:
                raise ValueError(f"A side has {BAR + 1} counts that add up to {checkers}, and {side!r:.100} has not.")

    @classmethod
    def opening(cls, variant: Variant = Variant.BACKGAMMON) -> "Position":
        return cls(variant.set_up, variant.set_up)

    @classmethod
    def from_id(cls, text: str, checkers: int = CHECKERS) -> "Position":
        """Reads a GNU Position ID. An ID does not say how many `checkers` a side began with."""
        position = cls(*position_id.decode(text, checkers))
        if position.shared_points:
            raise ValueError(f"Position ID {position.id} has both sides on one point. Check it for a typing error.")
        if position.mover[OFF] == position.opponent[OFF] == checkers:
            raise ValueError(f"Position ID {position.id} has no checkers at all. Check it for a typing error.")
        return position

    @property
    def id(self) -> str:
        return position_id.encode(self.mover, self.opponent)

    @property
    def checkers(self) -> int:
        """How many checkers each side has, with those that are borne off."""
        return sum(self.mover)

    @property
    def turned(self) -> "Position":
        """The same board with the other player on roll."""
        return Position(self.opponent, self.mover)

    @property
    def shared_points(self) -> tuple[int, ...]:
        """The mover's points that both sides stand on. Only an illegal play leaves any."""
        return tuple(point for point in range(1, BAR) if self.mover[point] and self.opponent[facing(point)])

    @property
    def points_lost(self) -> int:
        """What the player on roll has lost: 1, 2 for a gammon, 3 for a backgammon, or 0 while the game goes on."""
        if self.opponent[OFF] < self.checkers:
            return 0
        if self.mover[OFF]:
            return 1
        return 3 if any(self.mover[facing(HOME) :]) else 2

    def legal_plays(self, dice: Sequence[int]) -> list["Play"]:
        """One play for each distinct result, as GNU Backgammon lists them. With no move, that is the empty play."""
        return list(_legal_plays(self, tuple(die_orders(dice))))

    def allowed_plays(self, dice: Sequence[int]) -> list["Play"]:
        """The legal plays, and bearing off the last checker at once where the other die could have hit first."""
        plays = self.legal_plays(dice)
        if self.mover[OFF] == self.checkers - 1:
            for move in legal_moves(self.mover, self.opponent, max(dice)):
                result = Position(*make(self.mover, self.opponent, move)).turned
                if move.end == OFF and all(play.result != result for play in plays):
                    plays.append(Play((move,), result))
        return plays

    def play(self, text: str, dice: Sequence[int] | None = None) -> "Play":
        """The play that notation describes, legal or not. Stars may be left out.

        With `dice`, a joined move such as `24/13` also hits a blot on the way, where no legal route avoids it.
        """
        written = self._make_moves(notation.read(text))
        if dice is None:
            return written
        hit = written.result.mover
        routes = [
            play
            for play in self.allowed_plays(dice)
            if play.result.opponent == written.result.opponent
            and all(play.result.mover[point] <= hit[point] for point in range(BAR))
        ]
        starred = self.opponent[BAR] + text.count("*")
        routes = [play for play in routes if play.result.mover[BAR] >= starred] or routes
        fewest = min((play.result.mover[BAR] for play in routes), default=0)
        routes = [play for play in routes if play.result.mover[BAR] == fewest]
        if len(routes) > 1:
            raise ValueError(f"{text.strip()} could be {' or '.join(map(str, routes))}. Write the hit.")
        return routes[0] if routes else written

    def _make_moves(self, steps: list[Move]) -> "Play":
        mover, opponent = self.mover, self.opponent
        moves = []
        while steps:
            step = next((step for step in steps if mover[step.start]), None)
            if step is None:
                raise ValueError(
                    f"There is no checker to move from {notation.point_name(steps[0].start)}. Check the play."
                )
            steps.remove(step)
            moves.append(Move(step.start, step.end, step.end != OFF and opponent[facing(step.end)] == 1))
            mover, opponent = make(mover, opponent, moves[-1])
        return Play(tuple(moves), Position(opponent, mover))


@dataclass(frozen=True, slots=True)
class Play:
    """A whole turn. `result` has the opponent on roll, and `str(play)` is its notation."""

    moves: tuple[Move, ...]
    result: Position

    def __str__(self) -> str:
        return notation.write(self.moves)


@lru_cache(4)
def _legal_plays(position: Position, orders: tuple[tuple[int, ...], ...]) -> tuple[Play, ...]:
    """Cached, since reading, checking and recording one play each ask for the same plays."""
    by_order = [partial_plays(position, order) for order in orders]
    most_dice = max(len(steps) for steps in by_order) - 1
    complete = [steps[-1] for steps in by_order if len(steps) - 1 == most_dice]
    if len(complete) == 1 or most_dice == 1:
        # If only one die can be played, it must be the larger, whose order comes first.
        return tuple(complete[0])
    distinct: dict[Position, Play] = {}
    for plays in complete:
        for play in plays:
            distinct.setdefault(play.result, play)
    return tuple(distinct.values())


def short_results(position: Position, dice: Sequence[int]) -> list[Position]:
    """The positions that legal moves leave when they stop before the dice are used up."""
    steps = (plays for order in die_orders(dice) for plays in partial_plays(position, order)[1:-1])
    return [play.result for plays in steps for play in plays]


def partial_plays(position: Position, order: tuple[int, ...]) -> list[list[Play]]:
    """What can be played with none, one, two and so on of the dice in this order, as far as any move is legal."""
    is_double = len(order) > 2
    steps = [[Play((), position.turned)]]
    for die in order:
        longer = []
        for play in steps[-1]:
            mover, opponent = play.result.opponent, play.result.mover
            # A double's moves can always be made from the rear forwards. Then no two plays have one result.
            highest = play.moves[-1].start if is_double and play.moves else BAR
            for move in legal_moves(mover, opponent, die, highest):
                moved, other = make(mover, opponent, move)
                longer.append(Play((*play.moves, move), Position(other, moved)))
        if not longer:
            break
        steps.append(longer)
    return steps


OPENINGS = tuple(map(Position.opening, Variant))
