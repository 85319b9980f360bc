"""Electronic dice."""

import secrets

from pi_companion.rules.moves import Dice


def throw_dice() -> Dice:
    """From the operating system's random source, drawn only when asked for, so nobody can choose or foresee them."""
    return secrets.randbelow(6) + 1, secrets.randbelow(6) + 1
