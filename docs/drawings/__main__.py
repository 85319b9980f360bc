"""Draws the wiring diagram and the card from the code: python -m docs.drawings"""

from pathlib import Path

from docs.drawings.wiring import wiring
from pi_companion.appliance.card import card

DRAWINGS = {Path(__file__).parents[1] / f"{draw.__name__}.svg": draw for draw in (wiring, card)}

if __name__ == "__main__":
    for file, draw in DRAWINGS.items():
        file.write_text(draw(), encoding="utf-8")
