"""The real program on the real gpiozero and lgpio. Only the kernel is faked, by fake_kernel.c."""

import importlib.util
import os
import shutil
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from pi_companion.storage.settings import Pins
from tests.hardware.waiting import eventually

pytestmark = pytest.mark.skipif(
    not (importlib.util.find_spec("lgpio") and shutil.which("cc")), reason="needs lgpio and a C compiler"
)

PINS = Pins()
LINES = 54
PI_5 = 0xD04170
RISING_EDGE, FALLING_EDGE = 1, 2


class FakePi:
    """A Pi 5 whose kernel has no gpiochip0, and has another chip before the header's."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "revision").write_bytes(struct.pack(">L", PI_5))
        (folder / "gpiochip11").write_text("gpio-brcmstb@107d508500")
        (folder / "gpiochip15").write_text("pinctrl-rp1")
        (folder / "levels").write_bytes(bytes(LINES))
        for line in range(LINES):
            os.mkfifo(folder / f"line{line}")

    def occupy(self, line):
        (self.folder / f"busy{line}").touch()

    def level(self, line):
        return (self.folder / "levels").read_bytes()[line]

    def tap(self, line):
        for level, edge in ((0, FALLING_EDGE), (1, RISING_EDGE)):
            with (self.folder / "levels").open("r+b") as levels:
                os.pwrite(levels.fileno(), bytes([level]), line)
            (self.folder / f"line{line}").write_bytes(struct.pack("QIIII24x", time.monotonic_ns(), edge, line, 0, 0))
            time.sleep(0.15)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    built = tmp_path_factory.mktemp("kernel") / "fake_kernel.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", built, Path(__file__).with_name("fake_kernel.c")], check=True)
    return built


@pytest.fixture
def pi(library, tmp_path, monkeypatch):
    """Programs that are started from now on run on it."""
    monkeypatch.setenv("LD_PRELOAD", str(library))
    monkeypatch.setenv("FAKE_KERNEL", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.chdir(tmp_path)
    return FakePi(tmp_path)


@contextmanager
def running():
    """Gives a function that waits for words in the program's output."""
    command, lines = [sys.executable, "-m", "pi_companion", "run", "--camera", "simulated", "--port", "0"], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as referee:
        reader = threading.Thread(target=lambda: [lines.append(line) for line in referee.stdout])
        reader.start()

        def says(words):
            eventually(lambda: words in "".join(lines) or referee.poll() is not None)
            assert words in "".join(lines)

        try:
            yield says
        finally:
            referee.terminate()
            reader.join()
    assert "Traceback" not in "".join(lines)


def pins_check(command):
    checks = command.json("doctor", "--camera", "simulated")["checks"]
    return next(check for check in checks if check["name"] == "pins")


def test_a_busy_pin_is_named_and_the_other_buttons_and_lights_work(pi):
    pi.occupy(PINS.side_a)
    pi.occupy(PINS.cube)
    with running() as says:
        says("side_a, header pin 36 (GPIO16): GPIO busy")
        says("cube, header pin 22 (GPIO25): GPIO busy")
        says("The board is set up")
        assert eventually(lambda: pi.level(PINS.red))
        pi.tap(PINS.main_a)
        says("rolls")


def test_the_doctor_finds_the_header_by_its_label_and_names_a_busy_pin(pi, command):
    assert pins_check(command)["ok"]
    pi.occupy(PINS.buzzer)
    check = pins_check(command)
    assert (check["ok"], "buzzer, header pin 32 (GPIO12): GPIO busy" in check["advice"]) == (False, True)


def test_a_pi_whose_pins_cannot_be_reached_says_so_and_plays_on(pi, command):
    (pi.folder / "gpiochip15").unlink()
    with running() as says:
        says("No /dev/gpiochip of the Pi's header can be opened")
        says("The board is set up")
    assert "Join group gpio" in pins_check(command)["advice"]


def test_the_buzzer_is_left_low_after_every_sound(pi):
    program = """if True:
        import sys
        from pi_companion.hardware.gpio import real_pins
        from pi_companion.hardware.panel import Panel
        from pi_companion.storage.settings import Pins
        panel = Panel(Pins(), real_pins())
        for tune in sys.stdin:
            panel.play(tune)
    """
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, text=True) as panel:
        for note in ["A3", "C4", "E4", "A4", "C5", "E5"] * 2:
            # The notes go on until one is heard, because a busy computer may miss a short one.
            while not eventually(lambda: pi.level(PINS.buzzer), seconds=0.3):
                print(note, note, file=panel.stdin, flush=True)
            time.sleep(0.3)
            assert eventually(lambda: not pi.level(PINS.buzzer), seconds=5)


@pytest.mark.parametrize("mains_hz", [50, 60])
def test_a_webcam_is_told_the_mains_frequency(pi, mains_hz):
    program = f"""if True:
        from unittest.mock import Mock
        import cv2
        from pi_companion.hardware.cameras.usb_camera import UsbCamera
        cv2.VideoCapture = Mock()
        UsbCamera({mains_hz}, 7)
    """
    (pi.folder / "video7").touch()
    subprocess.run([sys.executable, "-c", program], check=True)
    assert (pi.folder / "video7").read_text() == f"{mains_hz} Hz"
