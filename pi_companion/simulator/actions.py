"""What simulated players do in a match and how it leaves the table, as plain data with no pixels."""

from dataclasses import dataclass
from enum import StrEnum

from pi_companion.board.orientation import Orientation
from pi_companion.rules import Position
from pi_companion.rules.sides import Side


class ActionKind(StrEnum):
    """What a hand does."""

    WAIT = "wait"
    HOVER = "hover"
    THROW = "throw"
    PICK_UP = "pick up"
    MOVE = "move"
    HOLD = "hold"
    """A move in which the checker stays in the hand for a while."""
    TIDY = "tidy"
    CUBE = "cube"
    SWEEP = "sweep"
    SET_UP = "set up"


class Landing(StrEnum):
    """How a die lies."""

    FLAT = "flat"
    COCKED = "cocked"
    ON_CHECKER = "on a checker"
    PARKED = "parked"


@dataclass(frozen=True, slots=True)
class LyingDie:
    """One of the players' dice on the table."""

    number: int
    """Which die it is: 0 and 1 are the pair of the player at the bottom, or the only pair, and 2 and 3 the other."""
    value: int
    player: Side
    """Who put it there."""
    since: float
    """When it was put there, which tells one throw from the next."""
    landing: Landing = Landing.FLAT


@dataclass(frozen=True, slots=True)
class LyingCube:
    """The doubling cube on the table. With no owner and not offered, it lies midway between the players."""

    value: int = 1
    owner: Side | None = None
    offered: bool = False
    """Whether it lies on the playing surface."""


@dataclass(frozen=True, slots=True)
class TableState:
    """All that lies on the table. The board has light on roll, and a cube that is put away is None."""

    board: Position
    orientation: Orientation
    dice: tuple[LyingDie, ...] = ()
    cube: LyingCube | None = None
    swept: bool = False
    """Whether the checkers that the board counts as borne off lie in a heap on the playing surface."""

    def end_of(self, player: Side) -> int:
        """Where a player sits: -1 at the top row, and 1 at the bottom row."""
        return 1 if self.orientation.light_home_at_bottom == (player is Side.LIGHT) else -1


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that a player does, from `start` for so many seconds, and the table after it."""

    kind: ActionKind
    player: Side
    start: float
    seconds: float
    state: TableState
