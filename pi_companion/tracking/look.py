"""All that the steps of every hypothesis are weighed against at one observation."""

from dataclasses import dataclass, field

import numpy as np

from pi_companion.arrays import Array
from pi_companion.board.observation import Checkers, Observation
from pi_companion.tracking.hypothesis import Hypothesis, State
from pi_companion.tracking.likelihood import Likelihood, Memory, plain_costs
from pi_companion.tracking.signs import CubeMove, Sign, Signs, Throw
from pi_companion.tracking.weights import Weights


@dataclass(slots=True)
class Look:
    """One observation, with the table's signs so far and the weights."""

    observation: Observation
    signs: Signs
    weights: Weights
    _likelihoods: dict[int, tuple[Memory, Likelihood]] = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        return self.observation.seconds

    @property
    def checkers(self) -> Checkers:
        return self.observation.checkers

    def likelihood(self, hypothesis: Hypothesis) -> Likelihood:
        memory = hypothesis.memory
        if id(memory) not in self._likelihoods:
            self._likelihoods[id(memory)] = memory, Likelihood(self.checkers, memory, self.weights)
        return self._likelihoods[id(memory)][1]

    def pending(self, state: State) -> list[tuple[int, Sign]]:
        """The signs that a hypothesis has not yet accounted for, with their numbers."""
        return self.signs.since(state.next_sign)

    def cost_of_passing(self, state: State, until: int) -> float:
        """Against the pending signs before this number having counted for nothing."""
        return sum(self.cost_of_ignoring(state, sign) for number, sign in self.pending(state) if number < until)

    def cost_of_ignoring(self, state: State, sign: Sign) -> float:
        weights = self.weights
        if isinstance(sign, Throw):
            roll = sign.roll
            if sign.stated:
                return 2 * weights.beam
            if not sign.is_firm or (state.is_opening and roll and roll[0] == roll[1]):
                return weights.not_a_throw
            if state.stopped or state.is_opening:
                return weights.stopped_throw
            return weights.thrown_again if roll else weights.thrown_again / 2
        return 0.0 if state.stopped or state.is_opening else self._cost_of_ignoring_cube(state, sign)

    def cost_of_order(self, sign: Sign, shown: Array, not_shown: Array) -> Array:
        """Against the checkers having stood as in `shown`, and not as in `not_shown`, when a sign was first seen."""
        excess = plain_costs(sign.checkers, shown) - plain_costs(sign.checkers, not_shown) - self.weights.order_slack
        return np.asarray(np.clip(excess, 0, self.weights.out_of_order))

    def _cost_of_ignoring_cube(self, state: State, move: CubeMove) -> float:
        if move.is_offer:
            return 0.0 if state.doubled else self.weights.offer_ignored * move.firmness
        belongs = state.end_of(state.cube_owner) if state.cube_owner else 0
        return 0.0 if move.cube.end == belongs and not state.doubled else self.weights.cube_move_ignored * move.firmness
