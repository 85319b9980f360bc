import json
from contextlib import closing

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import asdict

from pi_companion.appliance import doctor, wiring
from pi_companion.cli.doctor import doctor as doctor_command
from pi_companion.hardware.panel import LIGHTS, Panel, mock_pins
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Pins
from tests.appliance.shipped import program


@pytest.fixture
def examine(tmp_path, monkeypatch):
    """With mock pins, and only the programs that a test puts in `tmp_path`."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PI_COMPANION_GNUBG", str(tmp_path / "gnubg"))
    monkeypatch.setattr(doctor, "real_pins", mock_pins)
    monkeypatch.setattr(doctor, "find_screen", lambda: None)

    def checks(camera="nothing.mp4", *flags):
        done = CliRunner().invoke(doctor_command, ["--camera", str(camera), "--json", *flags], catch_exceptions=False)
        return done.exit_code, {each["name"]: each for each in json.loads(done.stdout)["checks"]}

    return checks


def test_with_nothing_there_each_part_gets_its_cure_and_the_camera_fails_it(examine):
    status, checks = examine()
    cures = {"camera": "usb", "light": "camera", "display": "", "sound": "espeak-ng", "gnubg": "apt", "power": "video"}
    assert (status, {name for name in checks if not checks[name]["ok"]}) == (1, set(cures))
    assert all(cure in checks[name]["advice"] for name, cure in cures.items())


def test_a_sound_device_passes_without_its_optional_parts(examine, tmp_path):
    for name in ("espeak-ng", "aplay", "gnubg"):
        program(tmp_path, name, "echo")
    program(tmp_path, "vcgencmd", "echo throttled=0x80000")
    status, checks = examine("simulated")
    assert (status, {name for name in checks if not checks[name]["ok"]}) == (0, {"display"})


@pytest.mark.parametrize(("flags", "words"), [("0x50005", "low now"), ("0x50000", "since the Pi started")])
def test_under_voltage(examine, tmp_path, flags, words):
    program(tmp_path, "vcgencmd", f"echo throttled={flags}")
    power = examine()[1]["power"]
    assert (power["ok"], words in power["advice"]) == (False, True)


def test_a_dim_room(examine, tmp_path):
    picture = SimulatedTable(load_layout("classic"), seed=1).photograph()
    cv2.imwrite(str(tmp_path / "dim.png"), (picture * 0.2).astype(np.uint8))
    _, checks = examine(tmp_path / "dim.png")
    assert (checks["camera"]["ok"], checks["light"]["ok"], "lamp" in checks["light"]["advice"]) == (True, False, True)


def test_a_home_that_cannot_be_written_and_settings_that_cannot_be_read(examine, home):
    home.write_text("a file")
    assert not examine()[1]["disk"]["ok"]
    home.unlink()
    home.mkdir()
    (home / "settings.toml").write_text('layout = "jumpex"')
    assert "No layout is called" in examine()[1]["settings"]["advice"]


def test_a_wiring_test_that_cannot_run_is_one_more_check(examine, home):
    home.mkdir()
    (home / "settings.toml").write_text("language = fi")
    status, checks = examine("nothing.mp4", "--wiring")
    assert (status, checks["wiring"]["ok"], "not valid TOML" in checks["wiring"]["advice"]) == (1, False, True)
    assert not any("--wiring" in check["advice"] for check in checks.values())


def test_a_button_that_is_always_down(examine, monkeypatch):
    factory = mock_pins()
    monkeypatch.setattr(doctor, "real_pins", lambda: factory)
    monkeypatch.setattr(factory.pin(Pins().side_b), "_get_state", lambda: False)
    assert "all the time: Side button B." in examine()[1]["pins"]["advice"]


def test_the_wiring_test_names_the_pin_of_each_fault(monkeypatch):
    """The green and red wires are swapped, so are the main buttons, and side A is not wired."""
    monkeypatch.setattr(wiring, "PRESS_SECONDS", 0)
    pins, factory = Pins(), mock_pins()
    wired = asdict(pins) | {"green": pins.red, "red": pins.green, "main_a": pins.main_b, "main_b": pins.main_a}

    def tell(words):
        for button in [each for each in ("main_a", "main_b", "side_b") if words.startswith(doctor.TITLES[each])]:
            factory.pin(wired[button]).drive_low()
            factory.pin(wired[button]).drive_high()

    def ask(words):
        lit = [light for light in LIGHTS if factory.pin(wired[light]).state]
        return "tune" in words or [doctor.TITLES[light] for light in lit] == [words.partition(":")[0]]

    with closing(Panel(pins, factory)) as panel:
        faults = {each.name: each.advice for each in wiring.try_panel(panel, pins, tell, ask) if not each.ok}
    assert set(faults) == {"green", "red", "main_a", "main_b", "side_a"}
    assert faults["main_a"] == "That came as “Main button B”. Move its wire to header pin 29 (GPIO5)."
    assert "header pin 11" in faults["green"]
