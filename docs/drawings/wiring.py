"""The header, with a wire from each default pin."""

from collections.abc import Iterator

from msgspec.structs import asdict

from pi_companion.appliance.svg import GREY, INK, LAMPS, document, tag, text
from pi_companion.hardware.gpio import HEADER, header_pin
from pi_companion.hardware.panel import BUTTONS, LIGHTS
from pi_companion.storage.settings import Pins

WIDTH, TOP, ROW = 900, 70, 32
DISPLAY = {1: "VCC", 3: "SDA", 5: "SCL", 9: "GND"}
AMPLIFIER = {4: "VIN", 6: "GND", 12: "BCLK", 35: "LRC", 40: "DIN"}
# Each symbol runs outwards from its pin.
RESISTOR = "M14 0H105m0 -6h50v12h-50zM155 0H190"
GROUND = "H260m0 -9v18m5 -15v12m5 -9v6"
LED = f"{RESISTOR}m0 -9v18l18 -9zm18 0v18m0 -9{GROUND}"
BUZZER = f"{RESISTOR}m0 -9v18m5 -15h8v12h-8zm13 -3v18m0 -9{GROUND}"
SWITCH = f"M14 0H185l26 -11M213 0{GROUND}"


def wiring() -> str:
    parts = {header_pin(gpio): name for name, gpio in asdict(Pins()).items()}
    pins = (each for number in HEADER for each in _pin(number, parts.get(number)))
    notes = (
        "Pin 1 is at the end nearest the SD card. Join every ground symbol to any black pin.",
        "An LED's long leg goes towards its resistor. Never put 5 V on a GPIO pin.",
    )
    board = tag("rect", x=WIDTH / 2 - 34, y=TOP - 20, width=68, height=20 * ROW + 8, rx=6, fill="#dfe9df")
    lines = (text(WIDTH / 2, 20 + 18 * row, note, text_anchor="middle") for row, note in enumerate(notes))
    return document(WIDTH, TOP + 20 * ROW, [board, *lines, *pins])


def _pin(number: int, part: str | None) -> Iterator[str]:
    way = -1 if number % 2 else 1
    x, y, anchor = WIDTH / 2 + 16 * way, TOP + (number - 1) // 2 * ROW, "start" if way > 0 else "end"
    colour = {"GND": INK, "5V": LAMPS["red"], "3V3": "#d9731a"}.get(HEADER[number], "#3a7050")
    yield tag("circle", cx=x, cy=y, r=13, fill=colour)
    yield text(x, y + 4.5, str(number), fill="white", text_anchor="middle")
    if part in BUTTONS:
        path, label = SWITCH, f"{part} button"
    elif part:
        path, label = (LED, f"{part} LED") if part in LIGHTS else (BUZZER, "passive piezo buzzer")
        yield text(x + 130 * way, y + 4, "330 Ω", text_anchor="middle", font_size=11)
    elif number in DISPLAY | AMPLIFIER:
        path = "M14 0H270"
        label = f"SSD1306 {DISPLAY[number]}" if number in DISPLAY else f"I2S amplifier {AMPLIFIER[number]}"
    else:
        yield text(x + 24 * way, y + 4, HEADER[number], fill=GREY, text_anchor=anchor, font_size=11)
        return
    dashes = "4" if number in AMPLIFIER else "none"
    place = f"translate({x} {y}) scale({way} 1)"
    yield tag("path", d=path, transform=place, fill="none", stroke=INK, stroke_width=1.5, stroke_dasharray=dashes)
    yield text(x + 24 * way, y - 5, HEADER[number], text_anchor=anchor, font_size=11)
    yield text(x + 282 * way, y + 4.5, label, fill=LAMPS.get(part or "", INK), text_anchor=anchor, font_weight="bold")
