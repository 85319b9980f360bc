"""The Pi's 40-pin header, from gpiozero's own tables."""

from gpiozero.pins.data import PLUS_J8

HEADER: dict[int, str] = {number: names.get("gpio") or names[""] for number, names in PLUS_J8[2].items()}


def header_pin(gpio: int) -> int:
    return next(number for number, name in HEADER.items() if name == f"GPIO{gpio}")


def place(gpio: int) -> str:
    return f"header pin {header_pin(gpio)} (GPIO{gpio})"
