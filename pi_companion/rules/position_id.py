"""GNU Backgammon's Position ID: a 1 for each checker and a 0 after each point, in Base64."""

import base64
import re

from pi_companion.rules.moves import BAR, Counts

BYTES = 10


def encode(mover: Counts, opponent: Counts) -> str:
    bits = "".join("1" * count + "0" for side in (opponent, mover) for count in side[1:])
    return base64.b64encode(int(bits[::-1], 2).to_bytes(BYTES, "little")).decode().rstrip("=")


def decode(text: str, checkers: int) -> tuple[Counts, Counts]:
    """The mover's checkers, then the opponent's."""
    text = text.strip()
    if not re.fullmatch(r"[A-Za-z0-9+/]{14}", text):
        raise ValueError(f"{text!r:.40} is not a Position ID. Give its 14 characters, such as 4HPwATDgc/ABMA.")
    bits = f"{int.from_bytes(base64.b64decode(text + '=='), 'little'):080b}"[::-1]
    runs = [len(run) for run in bits.split("0")]
    opponent, mover = runs[:BAR], runs[BAR : 2 * BAR]
    if len(runs) <= 2 * BAR or any(runs[2 * BAR :]) or max(sum(opponent), sum(mover)) > checkers:
        raise ValueError(f"Position ID {text} gives a side more than {checkers} checkers. Check it for a typing error.")
    return (checkers - sum(mover), *mover), (checkers - sum(opponent), *opponent)
