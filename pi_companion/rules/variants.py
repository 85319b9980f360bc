"""The games that are played by backgammon's rules. They differ only in how the checkers are set up."""

from enum import StrEnum

from pi_companion.rules.moves import BAR, Counts


class Variant(StrEnum):
    """A game that is played by backgammon's rules, from its own opening position."""

    BACKGAMMON = "backgammon"
    NACKGAMMON = "nackgammon"
    HYPERGAMMON = "hypergammon"

    @property
    def set_up(self) -> Counts:
        """Where each side's checkers stand at the start."""
        return tuple(_SET_UPS[self].get(point, 0) for point in range(BAR + 1))

    @property
    def checkers(self) -> int:
        """How many checkers each side plays with."""
        return sum(self.set_up)


_SET_UPS = {
    Variant.BACKGAMMON: {24: 2, 13: 5, 8: 3, 6: 5},
    Variant.NACKGAMMON: {24: 2, 23: 2, 13: 4, 8: 3, 6: 4},
    Variant.HYPERGAMMON: {24: 1, 23: 1, 22: 1},
}
