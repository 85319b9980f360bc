"""Checks of the installed service. They run in order, and each begins where the last one ended."""

import os
import signal
from pathlib import Path
from urllib.request import Request, urlopen

from machine import FIRST_ROLL, MAIN_A, choose, press, roll, run, said, unit, until


def journal():
    return run("journalctl", "--output=cat", "--unit=pi-companion")


def end_with(number):
    before = unit("InvocationID")
    os.kill(int(unit("MainPID")), number)
    until(lambda: unit("InvocationID") != before and unit("ActiveState") == "active")


def test_it_gets_ready_at_power_on_and_as_its_own_user():
    until(lambda: unit("ActiveState") == "active")
    assert Path(f"/proc/{unit('MainPID')}/status").owner() == "pi-companion"


def test_it_finds_the_board_through_picamera2_and_a_game_begins():
    until(lambda: "The board is set up" in said())
    press(MAIN_A)
    FIRST_ROLL.write_text(until(roll))


def test_a_phone_pairs_by_the_buttons_under_the_local_name():
    headers = {"Host": "raspberrypi.local", "Content-Type": "application/json"}
    choose("pair")
    until(lambda: "open raspberrypi.local" in said())
    assert urlopen(Request("http://127.0.0.1/api/pair", b"{}", headers)).headers["Set-Cookie"]
    assert "Host name is raspberrypi.local" in run("journalctl", "--unit=avahi-daemon")


def test_killed_it_comes_back_with_the_same_roll():
    end_with(signal.SIGKILL)
    assert until(roll) == FIRST_ROLL.read_text()


def test_frozen_it_is_restarted_by_the_watchdog():
    assert "Watchdog timeout" not in journal()
    end_with(signal.SIGSTOP)
    assert "Watchdog timeout" in journal()
    assert until(roll) == FIRST_ROLL.read_text()
