"""The wiring test: it works each part in turn, and asks the builder what happened."""

import queue
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from pi_companion import language
from pi_companion.appliance.doctor import TITLES, Check
from pi_companion.hardware import frames, speaker
from pi_companion.hardware.gpio import pin_name
from pi_companion.hardware.panel import LIGHTS, Panel
from pi_companion.hardware.signals import GAME_WON, Rhythm
from pi_companion.hardware.sound_cards import on_card
from pi_companion.language import _
from pi_companion.storage.settings import Pins

PRESS_SECONDS = 15.0


def try_panel(panel: Panel, pins: Pins, tell: Callable[[str], None], ask: Callable[[str], bool]) -> Iterator[Check]:
    """Meanwhile the panel shows nothing of the game, and no press reaches the referee."""

    def wire(part: str) -> str:
        return pin_name(getattr(pins, part))

    with panel.under_test() as presses:
        for light in LIGHTS:
            panel.light(light, Rhythm.STEADY)
            is_lit = ask(_("{light}: is it on, and no other?", light=_(TITLES[light])))
            panel.light(light, None)
            cure = _("Wire {pin} through 330 ohms to its long leg, and the other to ground.", pin=wire(light))
            yield _outcome(light, is_lit, cure)
        tell(_("Listen to the buzzer."))
        panel.play(GAME_WON.tune)
        cure = _("Wire a passive buzzer between {pin} and ground.", pin=wire("buzzer"))
        yield _outcome("buzzer", ask(_("Did the buzzer play a tune?")), cure)
        for button in panel.buttons:
            while not presses.empty():
                presses.get()
            tell(_("{button}: press it now.", button=_(TITLES[button])))
            try:
                came = presses.get(timeout=PRESS_SECONDS)
            except queue.Empty:
                yield Check(button, False, _("No press came. Wire it between {pin} and ground.", pin=wire(button)))
            else:
                cure = _("That came as “{button}”. Move its wire to {pin}.", button=_(TITLES[came]), pin=wire(button))
                yield _outcome(button, came == button, cure)


def try_display(screen: Any, ask: Callable[[str], bool]) -> Check:
    screen.display(frames.words("pi-companion"))
    is_shown = ask("Does the display say pi-companion?")
    return _outcome("picture", is_shown, "The display must be an SSD1306 of 128x64. An SH1106 shows noise.")


def try_speech(card: str | None, ask: Callable[[str], bool]) -> Check:
    with suppress(OSError):
        command = on_card(card, speaker.PROGRAM, "-v", language.chosen(), _("This is the referee's voice."))
        subprocess.run(command, capture_output=True, check=False)
    return _outcome("speech", ask(_("Did you hear a voice?")), _("Choose another sound card, or raise its volume."))


def _outcome(part: str, works: bool, cure: str) -> Check:
    return Check(part, works, _("It works.") if works else cure)
