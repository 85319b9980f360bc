"""The wiring test: it works each part in turn, and asks the builder what happened."""

import queue
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from pi_companion.appliance.doctor import Check
from pi_companion.hardware import frames, speaker
from pi_companion.hardware.gpio import pin_name
from pi_companion.hardware.panel import BUTTONS, LIGHTS, Panel
from pi_companion.hardware.signals import GAME_WON, Rhythm
from pi_companion.messages.events import Press
from pi_companion.storage.settings import Pins

PRESS_SECONDS = 15.0


def try_panel(panel: Panel, pins: Pins, tell: Callable[[str], None], ask: Callable[[str], bool]) -> Iterator[Check]:
    def wire(part: str) -> str:
        return pin_name(getattr(pins, part))

    for light in LIGHTS:
        panel.light(light, Rhythm.STEADY)
        is_lit = ask(f"Is the {light} light on, and no other?")
        panel.light(light, None)
        yield _outcome(light, is_lit, f"Wire {wire(light)} through 330 ohms to its long leg, and the other to ground.")
    tell("Listen to the buzzer.")
    panel.play(GAME_WON.tune)
    yield _outcome("buzzer", ask("Did it play a tune?"), f"Wire a passive buzzer between {wire('buzzer')} and ground.")
    for button in BUTTONS:
        presses: queue.SimpleQueue[Press] = queue.SimpleQueue()
        panel.on_press = presses.put
        tell(f"Press the {button} button.")
        try:
            press = presses.get(timeout=PRESS_SECONDS)
        except queue.Empty:
            yield Check(button, False, f"No press came. Wire it between {wire(button)} and ground.")
        else:
            came = f"{press.gesture.split()[0]}_{press.seat}"
            yield _outcome(button, came == button, f"That came as {came}. Move its wire to {wire(button)}.")


def try_display(screen: Any, ask: Callable[[str], bool]) -> Check:
    screen.display(frames.words("pi-companion"))
    is_shown = ask("Does the display say pi-companion?")
    return _outcome("picture", is_shown, "The display must be an SSD1306 of 128x64. An SH1106 shows noise.")


def try_speech(ask: Callable[[str], bool]) -> Check:
    with suppress(OSError):
        subprocess.run([speaker.PROGRAM, "Light rolls three and one."], capture_output=True, check=False)
    cure = "Raise the volume with alsamixer, or make the speaker's card the default in /etc/asound.conf."
    return _outcome("speech", ask("Did you hear a voice?"), cure)


def _outcome(part: str, works: bool, cure: str) -> Check:
    return Check(part, works, "It works." if works else cure)
