"""What the referee wants done. Any answer comes back as an event."""

from dataclasses import dataclass
from typing import TypeAlias

from pi_companion.referee.coaching import Consult
from pi_companion.referee.match import SealedDice
from pi_companion.rules import Position


@dataclass(frozen=True, slots=True)
class Look:
    """After an obstructed view it is asked `again`, which is worth a pause."""

    again: bool = False


@dataclass(frozen=True, slots=True)
class Accepted:
    """The picture last looked at shows this board, given with light on roll. It is the new reference."""

    board: Position


@dataclass(frozen=True, slots=True)
class Reverted:
    """The last `Accepted` is void, with all that was learned from it. With `set_up`, the last set-up is."""

    set_up: bool = False


@dataclass(frozen=True, slots=True)
class Unseen:
    """A set-up was taken on the players' word, so nothing known of an earlier one holds."""


@dataclass(frozen=True, slots=True)
class Seal:
    """Draw a secret seed."""


@dataclass(frozen=True, slots=True)
class Throw:
    """The next throw of this seed."""

    seal: SealedDice


@dataclass(frozen=True, slots=True)
class Reveal:
    seal: SealedDice


DiceRequest: TypeAlias = Seal | Throw | Reveal
VisionNews: TypeAlias = Accepted | Reverted | Unseen
Request: TypeAlias = Look | VisionNews | Consult | DiceRequest
