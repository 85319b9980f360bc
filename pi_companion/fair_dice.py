"""Electronic dice that players can check afterwards.

A game's seed comes from the operating system. Its hash is shown first, and each player may then add a phrase, so
neither the referee nor a player can choose the rolls. The seed is shown when the game ends.
"""

import hashlib
import hmac
import itertools
import secrets
from collections.abc import Callable, MutableMapping

from pi_companion.referee import events, requests
from pi_companion.rules.moves import Dice

SEED_BYTES = 32
FAIR_BYTES = 252
"""The largest multiple of 6 that a byte holds. Higher bytes are skipped, or 1 to 4 would come up more often."""


def new_seed() -> str:
    return secrets.token_hex(SEED_BYTES)


def seal(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def derive(seed: str, phrases: tuple[str, str], number: int) -> Dice:
    """Throw `number`, counted from 1."""
    messages = ("\n".join([*phrases, str(number), str(block)]).encode() for block in itertools.count())
    stream = itertools.chain.from_iterable(hmac.digest(seed.encode(), message, "sha256") for message in messages)
    dice = (byte % 6 + 1 for byte in stream if byte < FAIR_BYTES)
    return next(dice), next(dice)


class Dealer:
    """Answers the referee's requests for dice. The referee never holds a seed that is still secret."""

    def __init__(self, seeds: MutableMapping[str, str] | None = None, draw: Callable[[], str] = new_seed) -> None:
        """`seeds` keeps each seed by its hash."""
        self._seeds, self._draw = {} if seeds is None else seeds, draw

    def answer(self, request: requests.DiceRequest) -> events.Statement:
        if isinstance(request, requests.Seal):
            fresh = self._draw()
            self._seeds[seal(fresh)] = fresh
            return events.Sealed(seal(fresh))
        seed = self._seeds.get(request.seal.hash)
        if seed is None or isinstance(request, requests.Reveal):
            return events.Revealed(seed)
        return events.Thrown(derive(seed, request.seal.phrases, len(request.seal.throws) + 1))
