"""Electronic dice that players can check afterwards.

A game's seed comes from the operating system. Its hash is shown first, and each player may then add a phrase, so
neither the referee nor a player can choose the rolls. The seed is shown when the game ends.
"""

import hashlib
import hmac
import itertools
import secrets

from pi_companion.rules.moves import Dice

SEED_BYTES = 32
FAIR_BYTES = 252
"""The largest multiple of 6 that a byte holds. Higher bytes are skipped, or 1 to 4 would come up more often."""


def new_seed() -> str:
    return secrets.token_hex(SEED_BYTES)


def seal(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def derive(seed: str, phrases: tuple[str, str], number: int) -> Dice:
    """The dice that the seed and the phrases give for a throw. Throws are numbered from 1."""
    messages = ("\n".join([*phrases, str(number), str(block)]).encode() for block in itertools.count())
    stream = itertools.chain.from_iterable(hmac.digest(seed.encode(), message, "sha256") for message in messages)
    dice = (byte % 6 + 1 for byte in stream if byte < FAIR_BYTES)
    return next(dice), next(dice)
