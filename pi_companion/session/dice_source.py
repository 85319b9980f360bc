"""Where a session's electronic dice come from."""

import random
from collections.abc import Callable, MutableMapping
from typing import Protocol

from pi_companion.match.fair_dice import SEED_BYTES, derive, new_seed, seal
from pi_companion.messages import events, requests


class DiceSource(Protocol):
    """Answers the referee's requests to seal a seed, to throw, and to reveal the seed."""

    def answer(self, request: requests.DiceRequest) -> events.Statement | None:
        """The event that answers the request, or None if it will be posted later."""


class FairDice:
    """Dice that players can check afterwards. They keep each seed, so the referee never holds one that is secret."""

    def __init__(self, seeds: MutableMapping[str, str] | None = None, draw: Callable[[], str] = new_seed) -> None:
        """`seeds` keeps each seed by its hash."""
        self._seeds = {} if seeds is None else seeds
        self._draw = draw

    @classmethod
    def seeded(cls, seed: int) -> "FairDice":
        """The same dice every time, for the simulated table. Live play never takes a seed."""
        rng = random.Random(f"dice {seed}")
        return cls(draw=lambda: rng.randbytes(SEED_BYTES).hex())

    def answer(self, request: requests.DiceRequest) -> events.Statement:
        if isinstance(request, requests.Seal):
            fresh = self._draw()
            self._seeds[seal(fresh)] = fresh
            return events.Sealed(seal(fresh))
        seed = self._seeds.get(request.seal.hash)
        if seed is None or isinstance(request, requests.Reveal):
            return events.Revealed(seed)
        return events.Thrown(derive(seed, request.seal.phrases, len(request.seal.throws) + 1))
