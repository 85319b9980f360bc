"""The cube, and what a game is worth. Players are 0 and 1."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_CUBE = 4096
MAX_LENGTH = 999


@dataclass(frozen=True, slots=True)
class Cube:
    """The doubling cube: its value, and the player who owns it, or None while it is centred."""

    value: int = 1
    owner: int | None = None

    @property
    def pips(self) -> int:
        """How a die shows this value: n pips mean 2^n."""
        return self.value.bit_length() - 1

    def open_to(self, player: int) -> bool:
        return self.owner in (None, player) and self.value < MAX_CUBE

    def is_dead(self, length: int | None, score: int) -> bool:
        """Whether a win at this value already gives the match to a player with this score, who then cannot double."""
        return 0 < (length or 0) <= score + self.value

    def taken_by(self, player: int) -> "Cube":
        return Cube(self.value * 2, player)

    def worth(self, level: int, *, jacoby: bool) -> int:
        """The points for a single game (1), gammon (2) or backgammon (3)."""
        return 1 if jacoby and self.value == 1 else level * self.value


def is_crawford(length: int, score: Sequence[int], earlier_score: Sequence[int] | None) -> bool:
    """Whether a game at this score is the first with a player one point from winning."""
    return length > 0 and max(score) == length - 1 and (earlier_score is None or max(earlier_score) < length - 1)
