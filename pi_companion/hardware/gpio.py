"""Finds the GPIO pins of the Pi's 40-pin header, and names them as a builder sees them."""

import os
from contextlib import suppress
from functools import cache
from typing import Any

from gpiozero import Device, PinUnknownPi
from gpiozero.pins.data import PLUS_J8
from gpiozero.pins.local import get_pi_revision

from pi_companion.errors import InputError
from pi_companion.language import _

HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
"""These are the kernel's labels on a Pi 5, a Pi 4 and all earlier models. The chip's number differs between kernels."""
CHIP_NUMBERS = range(64)
HEADER: dict[int, str] = {number: names.get("gpio") or names[""] for number, names in PLUS_J8[2].items()}


class PinsError(InputError):
    """This is a Pi, but none of its pins can be reached."""


def header_pin(gpio: int) -> int:
    return next(number for number, name in HEADER.items() if name == f"GPIO{gpio}")


def pin_name(gpio: int) -> str:
    return _("header pin {pin} (GPIO{gpio})", pin=header_pin(gpio), gpio=gpio)


def has_pins() -> bool:
    """Whether this computer is a Pi, or has been given pins through GPIOZERO_PIN_FACTORY."""
    with suppress(PinUnknownPi, OSError, ValueError):
        return _is_factory_chosen() or bool(get_pi_revision())
    return False


def real_pins() -> Any | None:
    """The gpiozero factory of the Pi's pins, or None on a computer that has none. It may raise PinsError."""
    if not _is_factory_chosen():
        return _header_pins() if has_pins() else None
    try:
        Device.ensure_pin_factory()
    except Exception as error:  # Each pin library has errors of its own.
        raise PinsError(f"The pins that GPIOZERO_PIN_FACTORY names cannot be used: {error}. Unset it.") from None
    return Device.pin_factory


def _is_factory_chosen() -> bool:
    return "GPIOZERO_PIN_FACTORY" in os.environ


@cache
def _header_pins() -> Any:
    try:
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory
    except ImportError as error:
        raise PinsError(f"The pins need lgpio: {error}. Run systemd/install.sh, which takes it from apt.") from None
    except OSError:
        raise PinsError("The pins need lgpio, which must write in the working folder. Start in another.") from None
    for number in CHIP_NUMBERS:
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            *_, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label in HEADER_CHIPS:
                return LGPIOFactory(chip=number)
    raise PinsError("No /dev/gpiochip of the Pi's header can be opened. Join group gpio, and log in again.")
