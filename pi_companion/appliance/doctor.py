"""Checks each part of the device, and names the cure for one that is amiss."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pi_companion.appliance.boot_settings import BOOT_FILE, checked
from pi_companion.appliance.snapshot import snapshot
from pi_companion.arrays import Picture
from pi_companion.board.layout import Layout
from pi_companion.coach.gnubg_child import find_gnubg
from pi_companion.errors import InputError
from pi_companion.hardware import speaker
from pi_companion.hardware.cameras import is_absent, is_browser
from pi_companion.hardware.display import I2C_PORT, find_screen
from pi_companion.hardware.gpio import PinsError, has_pins, real_pins
from pi_companion.hardware.panel import Panel
from pi_companion.hardware.sound_cards import on_card
from pi_companion.language import N_, _, wording
from pi_companion.messages.notices import SetUpProblem
from pi_companion.storage.files import home
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Pins, Settings, load_settings
from pi_companion.vision.calibration import calibrate
from pi_companion.vision.camera_advice import MIN_BRIGHTNESS, advise
from pi_companion.vision.checkers.detections import Scanner

NEEDED = ("settings", "camera", "disk", "wiring")
MIN_FREE_MEGABYTES = 200
COMMAND_SECONDS = 30
UNDER_VOLTAGE_NOW, UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16
TITLES = {
    "settings": N_("Settings"),
    "camera": N_("Camera"),
    "light": N_("Aim and light"),
    "pins": N_("Pins"),
    "display": N_("Display"),
    "sound": N_("Sound"),
    "gnubg": N_("The coach's engine"),
    "disk": N_("Storage"),
    "power": N_("Power"),
    "main_a": N_("Main button A"),
    "side_a": N_("Side button A"),
    "main_b": N_("Main button B"),
    "side_b": N_("Side button B"),
    "turn_a": N_("Turn light A"),
    "turn_b": N_("Turn light B"),
    "green": N_("Green light"),
    "amber": N_("Amber light"),
    "red": N_("Red light"),
    "cube": N_("Cube light"),
    "buzzer": N_("Buzzer"),
    "picture": N_("Display"),
    "speech": N_("Sound"),
}
"""What the players call each part that is checked."""


@dataclass(frozen=True, slots=True)
class Check:
    """The outcome of checking one part of the device."""

    name: str
    ok: bool
    advice: str
    """The cure, or else what was found, in the table's language."""

    @property
    def needed(self) -> bool:
        return self.name in NEEDED


def examine(settings_file: Path | None, source: str | None) -> Iterator[Check]:
    """Checks a device on which no referee is running."""
    settings = Settings()
    try:
        settings = checked(load_settings(settings_file))
        if BOOT_FILE.exists():
            checked(load_settings(BOOT_FILE))
        yield Check("settings", True, "They can be used.")
    except InputError as error:
        yield Check("settings", False, str(error))
    source = source or settings.camera
    if is_browser(source):
        yield Check("camera", True, "It is a browser's, so check it on the page, under Set-up, Device.")
    else:
        layout = load_layout(settings.layout) if settings.layout else None
        yield from _camera_and_light(source, layout, partial(snapshot, source, layout, settings.mains_hz))
    yield _free_pins(settings.pins)
    yield _display(has_screen=has_pins() and find_screen() is not None)
    yield from (_sound(settings.sound_card), _gnubg(), _disk(), _power())


def examine_running(
    settings: Settings, layout: Layout | None, capture: Callable[[], Picture], panel: Panel, *, has_screen: bool
) -> Iterator[Check]:
    """Checks the device through the camera and the panel that the referee holds. A Pi's parts are left out on a PC."""
    yield from _camera_and_light(settings.camera, layout, capture)
    yield from (_sound(settings.sound_card), _gnubg(), _disk())
    if has_pins():
        yield from (_pins_in_use(panel), _display(has_screen=has_screen), _power())


def _camera_and_light(source: str | None, layout: Layout | None, capture: Callable[[], Picture]) -> Iterator[Check]:
    if is_absent(source):
        yield Check("camera", True, _("None is wanted, so plays are entered by hand."))
        return
    try:
        picture = capture()
    except InputError as error:
        yield Check("camera", False, _(str(error)))
        yield Check("light", False, _("It is judged through the camera, so cure that first."))
        return
    yield Check("camera", True, _("It gives {size} pixels.", size=f"{picture.shape[1]}x{picture.shape[0]}"))
    yield _light(picture, layout)


def _light(picture: Picture, layout: Layout | None) -> Check:
    if picture.max() < MIN_BRIGHTNESS:
        return Check("light", False, _("The picture is dark. Add a lamp, and take any film or cap off the lens."))
    detections = calibrate(Scanner(), picture, layout, None).detections
    if detections is None:
        return Check("light", False, wording.sentence(SetUpProblem(board_found=False)))
    advice = " ".join(_(each.value) for each in advise(picture, detections))
    return Check("light", not advice, advice or _("The board is in view, sharp and well lit."))


def _free_pins(pins: Pins) -> Check:
    try:
        factory = real_pins()
    except PinsError as error:
        return Check("pins", False, str(error))
    if factory is None:
        return Check("pins", False, "There are no GPIO pins, because this computer is no Pi.")
    with closing(Panel(pins, factory)) as panel:
        return _pins_in_use(panel)


def _pins_in_use(panel: Panel) -> Check:
    try:
        real_pins()
    except PinsError as error:
        return Check("pins", False, str(error))
    if panel.trouble:
        return Check("pins", False, panel.trouble.detail)
    if stuck := ", ".join(_(TITLES[name]) for name in panel.buttons_down()):
        cure = _("On a switch with four legs, use two that are diagonally opposite.")
        return Check("pins", False, f"{_('These are pressed all the time: {buttons}.', buttons=stuck)} {cure}")
    return Check("pins", True, _("They are free."))


def _display(*, has_screen: bool) -> Check:
    if not has_pins() or not Path(f"/dev/i2c-{I2C_PORT}").exists():
        return Check("display", False, _("There is no I2C bus. On a Pi, run: sudo raspi-config nonint do_i2c 0"))
    if not has_screen:
        return Check("display", False, _("No SSD1306 answers. Wire VCC to pin 1, SDA to 3, SCL to 5 and GND to 9."))
    return Check("display", True, _("An SSD1306 answers."))


def _sound(card: str | None) -> Check:
    if _output(speaker.PROGRAM, "--version") is None:
        return Check("sound", False, _("There is no speech. Run: sudo apt install espeak-ng alsa-utils"))
    if _output(*on_card(card, "aplay", "--quiet", "--format=cd", "--samples=4410", "/dev/zero")) is None:
        advice = _(
            "The sound card does not play. Tap Voice to let a phone speak, or plug in a USB speaker and choose it on "
            "the page."
        )
        return Check("sound", False, advice)
    return Check("sound", True, _("The sound card plays."))


def _gnubg() -> Check:
    program = find_gnubg()
    if program is None or _output(program, "--tty", "--version") is None:
        return Check("gnubg", False, _("Without GNU Backgammon the coach is weak. Run: sudo apt install gnubg"))
    return Check("gnubg", True, _("{program} runs.", program=program))


def _disk() -> Check:
    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError as error:
        fault = _("Cannot write in {folder}: {cause}.", folder=home(), cause=error.strerror)
        return Check("disk", False, f"{fault} {_('Check the SD card, or set PI_COMPANION_HOME to another folder.')}")
    free = shutil.disk_usage(home()).free // 10**6
    found = _("{count} MB are free in {folder}.", count=free, folder=home())
    if free < MIN_FREE_MEGABYTES:
        return Check("disk", False, f"{found} {_('Delete files, or use a larger SD card.')}")
    return Check("disk", True, found)


def _power() -> Check:
    answer = _output("vcgencmd", "get_throttled") or ""
    if not answer.startswith("throttled="):
        return Check("power", False, _("The voltage cannot be read. On a Pi, join group video."))
    flags = int(answer.partition("=")[2], 16)
    cure = _("Use the Pi's own power supply, and a short, thick cable.")
    if flags & UNDER_VOLTAGE_NOW:
        return Check("power", False, f"{_('The voltage is too low now.')} {cure}")
    if flags & UNDER_VOLTAGE_SINCE_BOOT:
        return Check("power", False, f"{_('The voltage has been too low since the Pi started.')} {cure}")
    return Check("power", True, _("The voltage has not dropped since the Pi started."))


def _output(*command: str) -> str | None:
    """Runs a program for its output. It gives None if the program is missing, fails or hangs."""
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=COMMAND_SECONDS).stdout
    except (OSError, subprocess.SubprocessError):
        return None
