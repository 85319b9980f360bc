"""What an evaluator is. Equity is in points a game, for each unit of the cube, and seen by the player on roll."""

from typing import Protocol

from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import CubeChoice, Engine, Option
from pi_companion.rules.moves import Dice
from pi_companion.value import Value

PASS_EQUITY = 1.0
ROUNDING_EQUITY = 0.001


class Evaluation(Value):
    """A position before the roll: the chance of winning, and the equity with no double and with a taken double."""

    wins: float
    no_double: float
    taken: float
    gammons: tuple[float, float] | None = None
    """The chances of winning and of losing a gammon or backgammon, if the engine knows them."""

    @property
    def doubled(self) -> float:
        return min(self.taken, PASS_EQUITY)

    @property
    def is_too_good(self) -> bool:
        return self.no_double > PASS_EQUITY + ROUNDING_EQUITY

    def best(self, *, answering: bool) -> CubeChoice:
        if answering:
            return CubeChoice.TAKE if self.taken <= PASS_EQUITY else CubeChoice.PASS
        # Playing on may be worth as much as a pass, since the same double can come next turn. It gains nothing.
        is_cash = self.taken > PASS_EQUITY and not self.is_too_good
        return CubeChoice.DOUBLE if is_cash or self.doubled > self.no_double else CubeChoice.ROLL

    def loss(self, choice: CubeChoice) -> float:
        return {
            CubeChoice.ROLL: max(0.0, self.doubled - self.no_double),
            CubeChoice.DOUBLE: max(0.0, self.no_double - self.doubled),
            CubeChoice.TAKE: self.taken - self.doubled,
            CubeChoice.PASS: PASS_EQUITY - self.doubled,
        }[choice]


class Evaluator(Protocol):
    """An engine that rates plays, positions and rolls."""

    @property
    def engine(self) -> Engine: ...

    def plays(self, state: MatchState, dice: Dice) -> list[Option]:
        """Every legal play, best first."""

    def evaluate(self, state: MatchState) -> Evaluation: ...

    def best_equity(self, state: MatchState, dice: Dice) -> float:
        """The equity of the best play at a first glance. Its lead over the average roll's is this roll's luck."""

    def before_roll(self, state: MatchState) -> tuple[float, float]:
        """The chance of winning, and the average of `best_equity` over all rolls."""
