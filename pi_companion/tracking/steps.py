"""The steps of which a hypothesis is made: set-ups, plays, cube actions and results."""

from typing import TypeAlias

from pi_companion.board.orientation import Orientation
from pi_companion.match import facts
from pi_companion.match.candidates import candidate
from pi_companion.match.cube import NoDouble
from pi_companion.match.game import CubeWord
from pi_companion.rules import BAR, Position
from pi_companion.rules.moves import HOME, Dice
from pi_companion.rules.sides import Side
from pi_companion.value import Value


class Timed(Value, kw_only=True):
    """A step took place between these times of the pictures, in seconds."""

    since: float
    until: float


class SetUp(Timed):
    """A game begins. It has a `position`, seen by `player`, unless it starts from the opening throw."""

    orientation: Orientation
    player: Side
    position: Position | None = None
    is_read: bool = False
    """The position rests on one picture, because the turns before it were not seen."""
    cube: int = 1
    cube_owner: Side | None = None
    score: tuple[int, int] = (0, 0)
    """Light's, then dark's."""


class Gap(Timed):
    """Turns were missed, and the game goes on from this position, seen by `player`."""

    player: Side
    position: Position


class PlayStep(Timed):
    """One player's turn."""

    player: Side
    start: Position
    result: Position
    rolls: tuple[Dice, ...]
    """Those that fit both the dice and the play, likeliest first."""
    throw: int | None
    """The number of the throw among the table's signs, if one was seen."""
    legal: bool = True
    roll_read: bool = True
    """The dice showed the roll. Otherwise it rests on the play."""
    unexplained: float = 0.0
    """The evidence against the result, in nats."""
    cut_short: bool = False
    """The pictures end before the turn is seen to be over."""

    @property
    def is_unnoticeable(self) -> bool:
        """Whether neither dice nor checkers showed it, as when a player is closed out."""
        return self.throw is None and self.moves_nothing

    @property
    def moves_nothing(self) -> bool:
        return self.result == self.start.turned


class CubeStep(Timed):
    """A double, or the answer to one."""

    player: Side
    word: CubeWord
    is_seen: bool = True
    """A take is not seen if only the next throw shows it."""
    sure: bool = True
    """There is no doubt that it came, of whose it was, or of the turn at which it came."""


class ImproperDouble(Timed):
    """The cube was turned against the rules. It changes nothing in the game."""

    player: Side
    fault: NoDouble


class Concession(Timed):
    """A game was given up. The level is 1, 2 for a gammon or 3 for a backgammon."""

    winner: Side
    level: int
    sure: bool
    """The position leaves no other sensible answer."""


class Unfinished(Timed):
    """The pictures end in the middle of a game."""


class Unread(Timed):
    """Dice were thrown between two games, and no game could be made of it."""


Step: TypeAlias = SetUp | Gap | PlayStep | CubeStep | ImproperDouble | Concession | Unfinished | Unread


def substance(step: Step) -> object:
    """What the record would say of a step. Two hypotheses agree on it if this is equal."""
    match step:
        case PlayStep(start=start, result=result):
            before, after = start.mover + start.opponent, result.opponent + result.mover
            roll = None if is_closed_out(start) else step.rolls[0]
            return step.player, roll, tuple(new - old for new, old in zip(after, before, strict=True))
        case SetUp() | Gap():
            return type(step), step.position
        case CubeStep():
            return step.player, step.word
        case Concession():
            return step.winner, step.level
    return type(step)


def played(step: PlayStep, *, doubtful: bool) -> facts.Played:
    """The fact that records a turn."""
    board = candidate(step.start, step.rolls, step.result)
    fault = board.violation.fault if board.violation else None
    return facts.Played(step.player, step.result.id, board.rolls, fault, doubtful)


def is_closed_out(position: Position) -> bool:
    """Whether the player on roll is on the bar against a closed board."""
    return position.mover[BAR] > 0 and min(position.opponent[1 : HOME + 1]) > 1
