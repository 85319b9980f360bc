"""Checks each part of the device, and names the cure for one that is amiss."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pi_companion.appliance.boot_settings import BOOT_FILE, checked
from pi_companion.appliance.snapshot import snapshot
from pi_companion.arrays import Picture
from pi_companion.board.layout import Layout
from pi_companion.coach.gnubg_child import find_gnubg
from pi_companion.errors import InputError
from pi_companion.hardware import speaker
from pi_companion.hardware.cameras import is_absent
from pi_companion.hardware.display import I2C_PORT, find_screen
from pi_companion.hardware.gpio import PinsError, has_pins, real_pins
from pi_companion.hardware.panel import Panel
from pi_companion.language import wording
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


@dataclass(frozen=True, slots=True)
class Check:
    """The outcome of checking one part of the device."""

    name: str
    ok: bool
    advice: str
    """The cure, or else what was found."""

    @property
    def needed(self) -> bool:
        return self.name in NEEDED


def examine(settings_file: Path | None, source: str | None) -> Iterator[Check]:
    settings = Settings()
    try:
        settings = checked(load_settings(settings_file))
        if BOOT_FILE.exists():
            checked(load_settings(BOOT_FILE))
        yield Check("settings", True, "They can be used.")
    except InputError as error:
        yield Check("settings", False, str(error))
    if is_absent(source or settings.camera):
        yield Check("camera", True, "None is wanted, so plays are entered by hand.")
    else:
        yield from _camera_and_light(settings, source or settings.camera)
    yield _pins(settings.pins)
    yield from (check() for check in (_display, _sound, _gnubg, _disk, _power))


def _camera_and_light(settings: Settings, source: str | None) -> Iterator[Check]:
    try:
        layout = load_layout(settings.layout) if settings.layout else None
        picture = snapshot(source, layout, settings.mains_hz)
    except InputError as error:
        yield Check("camera", False, str(error))
        yield Check("light", False, "It is judged through the camera, so cure that first.")
        return
    yield Check("camera", True, f"It gives {picture.shape[1]}x{picture.shape[0]} pixels.")
    yield _light(picture, layout)


def _light(picture: Picture, layout: Layout | None) -> Check:
    if picture.max() < MIN_BRIGHTNESS:
        return Check("light", False, "The picture is dark. Add a lamp, and take any film or cap off the lens.")
    detections = calibrate(Scanner(), picture, layout, None).detections
    if detections is None:
        return Check("light", False, wording.sentence(SetUpProblem(board_found=False)))
    advice = " ".join(each.value for each in advise(picture, detections))
    return Check("light", not advice, advice or "The board is in view, sharp and well lit.")


def _pins(pins: Pins) -> Check:
    try:
        factory = real_pins()
    except PinsError as error:
        return Check("pins", False, str(error))
    if factory is None:
        return Check("pins", False, "There are no GPIO pins, because this computer is no Pi.")
    with closing(Panel(pins, factory)) as panel:
        stuck = panel.buttons_down()
    if panel.trouble:
        return Check("pins", False, panel.trouble.detail)
    if stuck:
        cure = "On a switch with four legs, use two that are diagonally opposite."
        return Check("pins", False, f"These are pressed all the time: {', '.join(stuck)}. {cure}")
    return Check("pins", True, "They are free.")


def _display() -> Check:
    if not has_pins() or not Path(f"/dev/i2c-{I2C_PORT}").exists():
        return Check("display", False, "There is no I2C bus. On a Pi, run: sudo raspi-config nonint do_i2c 0")
    if find_screen() is None:
        return Check("display", False, "No SSD1306 answers. Wire VCC to pin 1, SDA to 3, SCL to 5 and GND to 9.")
    return Check("display", True, "An SSD1306 answers.")


def _sound() -> Check:
    if _output(speaker.PROGRAM, "--version") is None:
        return Check("sound", False, "There is no speech. Run: sudo apt install espeak-ng alsa-utils")
    if _output("aplay", "--quiet", "--format=cd", "--samples=4410", "/dev/zero") is None:
        cure = "Plug in a USB speaker, find its name with aplay -l, and make it the default in /etc/asound.conf."
        return Check("sound", False, f"The default sound card does not play. {cure}")
    return Check("sound", True, "The default sound card plays.")


def _gnubg() -> Check:
    program = find_gnubg()
    if program is None or _output(program, "--tty", "--version") is None:
        return Check("gnubg", False, "Without GNU Backgammon the coach is weak. Run: sudo apt install gnubg")
    return Check("gnubg", True, f"{program} runs.")


def _disk() -> Check:
    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError as error:
        cure = "Check the SD card, or set PI_COMPANION_HOME to another folder."
        return Check("disk", False, f"Cannot write in {home()}: {error.strerror}. {cure}")
    free = shutil.disk_usage(home()).free // 10**6
    if free < MIN_FREE_MEGABYTES:
        return Check("disk", False, f"Only {free} MB are free in {home()}. Delete files, or use a larger SD card.")
    return Check("disk", True, f"{free} MB are free in {home()}.")


def _power() -> Check:
    answer = _output("vcgencmd", "get_throttled") or ""
    if not answer.startswith("throttled="):
        return Check("power", False, "The voltage cannot be read. On a Pi, join group video.")
    if (flags := int(answer.partition("=")[2], 16)) & (UNDER_VOLTAGE_NOW | UNDER_VOLTAGE_SINCE_BOOT):
        when = "is too low now" if flags & UNDER_VOLTAGE_NOW else "has been too low since the Pi started"
        return Check("power", False, f"The voltage {when}. Use the Pi's own power supply, and a short, thick cable.")
    return Check("power", True, "The voltage has not dropped since the Pi started.")


def _output(*command: str) -> str | None:
    """Runs a program for its output. It gives None if the program is missing, fails or hangs."""
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=COMMAND_SECONDS).stdout
    except (OSError, subprocess.SubprocessError):
        return None
