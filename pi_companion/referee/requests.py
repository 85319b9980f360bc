"""What the referee wants done. Any answer comes back as an event."""

from dataclasses import dataclass
from typing import TypeAlias

from pi_companion.rules import Position


@dataclass(frozen=True, slots=True)
class WatchForSetUp:
    """Answered by `BoardSetUp`, once the opening position is there."""


@dataclass(frozen=True, slots=True)
class Look:
    """Answered by `Seen`. After an obstructed view it is asked `again`, which is worth a pause."""

    again: bool = False


@dataclass(frozen=True, slots=True)
class Throw:
    """Answered by `Thrown`."""


@dataclass(frozen=True, slots=True)
class Accepted:
    """The picture last looked at shows this board, given with light on roll. It is the new reference."""

    board: Position


@dataclass(frozen=True, slots=True)
class Reverted:
    """The last `Accepted` is void, with all that was learned from it."""


Request: TypeAlias = WatchForSetUp | Look | Throw | Accepted | Reverted
