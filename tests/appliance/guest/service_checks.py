"""One evening with the installed service. The checks run in order, and each begins where the last one ended."""

import json
import os
import re
import signal
import socket
import subprocess
from pathlib import Path
from urllib.request import Request, urlopen

from machine import MAIN_A, PROJECT, choose, plug_camera_in, press, run, said, unit, until

UNITS = Path("/etc/systemd/system")
BOOT_FILE = Path("/boot/firmware/pi-companion.toml")
ROLL = Path("/root/roll")


def roll():
    found = re.search(r" (?:rolls|heittää) (\d-\d)", said())
    return found and found[1]


def journal():
    return run("journalctl", "--output=cat", "--unit=pi-companion")


def end_with(number):
    before = unit("InvocationID")
    os.kill(int(unit("MainPID")), number)
    until(lambda: unit("InvocationID") != before and unit("ActiveState") == "active")


def test_it_is_ready_with_no_camera_and_as_its_own_user():
    assert unit("ActiveState") == "active"
    assert Path(f"/proc/{unit('MainPID')}/status").owner() == "pi-companion"
    until(lambda: "The camera does not answer" in said())


def test_a_phone_pairs_by_the_buttons_under_the_local_name():
    headers = {"Host": f"{socket.gethostname()}.local", "Content-Type": "application/json"}
    choose("pair")
    until(lambda: "open raspberrypi.local" in said())
    assert urlopen(Request("http://127.0.0.1/api/pair", b"{}", headers)).headers["Set-Cookie"]
    assert "Host name is raspberrypi.local" in run("journalctl", "--unit=avahi-daemon")


def test_a_game_begins_once_the_camera_is_there():
    plug_camera_in()
    until(lambda: "The board is set up" in said())
    press(MAIN_A)
    ROLL.write_text(until(roll))


def test_killed_it_comes_back_with_the_same_roll():
    end_with(signal.SIGKILL)
    assert until(roll) == ROLL.read_text()


def test_frozen_it_is_restarted_by_the_watchdog():
    assert "Watchdog timeout" not in journal()
    end_with(signal.SIGSTOP)
    assert "Watchdog timeout" in journal()
    assert until(roll) == ROLL.read_text()


def test_the_hardening_lets_it_reach_camera_display_sound_and_gnubg():
    """The doctor runs under the unit's own lines."""
    lines = re.sub(
        r"(?m)^(Type|Restart|WatchdogSec|TimeoutStartSec)=.*", "", (UNITS / "pi-companion.service").read_text()
    )
    lines = re.sub(r" run --appliance.*", " doctor --json\nType=oneshot\nStandardOutput=file:/run/doctor.json", lines)
    (UNITS / "doctor.service").write_text(lines)
    run("systemctl", "stop", "pi-companion")
    assert unit("Result") == "success"
    subprocess.run(["systemctl", "start", "doctor"], check=False)
    checks = json.loads(Path("/run/doctor.json").read_text())["checks"]
    assert {"settings", "camera", "display", "sound", "gnubg", "disk"} <= {c["name"] for c in checks if c["ok"]}, checks


def test_installing_again_keeps_the_match_and_the_settings_on_the_card():
    BOOT_FILE.write_text(edited := BOOT_FILE.read_text().replace('# language = "fi"', 'language = "fi"'))
    run(PROJECT / "systemd/install.sh")
    assert BOOT_FILE.read_text() == edited
    until(lambda: f"heittää {ROLL.read_text()}" in said())
    assert "unfinished" in run("pi-companion", "matches", "list")
