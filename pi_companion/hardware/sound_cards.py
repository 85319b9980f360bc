"""ALSA's sound cards, by name, because their numbers change between boots."""

import re
from pathlib import Path

CARDS_FILE = Path("/proc/asound/cards")


def sound_cards(file: Path = CARDS_FILE) -> dict[str, str]:
    """Each card's name, with its description."""
    try:
        text = file.read_text(errors="replace")
    except OSError:
        return {}
    return dict(re.findall(r"(?m)^\s*\d+ \[(\S+?)\s*\]: .*? - (.+)$", text))


def on_card(card: str | None, *command: str) -> tuple[str, ...]:
    """The command, such that this card is its default one."""
    return ("env", f"ALSA_CARD={card}", *command) if card else command
