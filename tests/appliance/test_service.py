"""What can be had with no systemd. qemu.sh does the rest."""

import os
import queue
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from functools import partial
from unittest.mock import Mock

import httpx
import numpy as np
import pytest

from pi_companion.appliance import service
from pi_companion.messages import announcements as say
from pi_companion.messages.events import Offer
from pi_companion.session.session import Session
from tests.appliance.shipped import SYSTEMD, program


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_with_no_camera_it_gets_ready_feeds_the_watchdog_and_stops_cleanly(tmp_path, monkeypatch, request, stop):
    monkeypatch.chdir(tmp_path)
    # If the tests run under nohup, the referee would rightly ignore a hang-up.
    request.addfinalizer(partial(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL)))
    command = [sys.executable, "-m", "pi_companion", "run", "--appliance", "--camera", "usb:77", "--port", "0"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(90)
        with subprocess.Popen(command, env=os.environ | {"NOTIFY_SOCKET": "notify"}, stdout=subprocess.PIPE) as referee:
            try:
                assert [systemd.recv(99).split() for _ in range(2)] == [[b"READY=1", b"WATCHDOG=1"]] * 2
                assert any(b"The camera does not answer" in line for line in referee.stdout)
            finally:
                referee.send_signal(stop)
    assert f"SuccessExitStatus={referee.returncode}" in (SYSTEMD / "pi-companion.service").read_text()


def test_with_its_port_taken_it_names_the_cause_and_serves_the_page_on_another():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "pi_companion", "run", "--appliance", "--camera", "simulated", "--port", port]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as referee:
            try:
                news = next(line for line in referee.stdout if "not at its usual address" in line)
                assert f"port {port}: Address already in use" in news
                assert httpx.get(re.search(r"http://\S+", news)[0], timeout=90, trust_env=False).is_success
            finally:
                referee.terminate()


def test_the_watchdog_goes_unfed_while_the_vision_worker_is_stuck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setattr(service, "BEAT_SECONDS", 0)
    now, freed = [0.0], threading.Event()
    camera = Mock(capture=lambda: freed.wait() and np.zeros((48, 64, 3), np.uint8))
    with (
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
        Session(camera, clock=lambda: now[0]) as session,
    ):
        systemd.bind("notify")
        referee = service.Service(lambda offer: None, session.vision.seconds_waited)

        def is_fed(after_seconds):
            now[0] += after_seconds
            referee.beat()
            return b"WATCHDOG=1" in systemd.recv(99)

        idle = is_fed(1000)
        session.set_up()
        slow, stuck = is_fed(60), is_fed(60)
        freed.set()
        session.finish()
        assert (idle, slow, stuck, is_fed(1000)) == (True, True, False, True)


def test_the_menu_asks_systemd_to_power_off_and_reports_a_refusal(tmp_path, monkeypatch):
    program(tmp_path, "systemctl", f'echo "$1" > "{tmp_path}/asked"; exit 1')
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(service, "SHUTDOWN_DELAY_SECONDS", 0)
    posted = queue.SimpleQueue()
    service.Service(posted.put, lambda: 0).show([say.Chosen(say.MenuItem.SHUT_DOWN)], None)
    assert posted.get() == Offer((say.MenuItem.SHUT_DOWN,))
    assert posted.get(timeout=60).message == service.CANNOT_SHUT_DOWN
    assert (tmp_path / "asked").read_text() == "poweroff\n"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_understands_every_line_of_the_unit(tmp_path):
    unit = (SYSTEMD / "pi-companion.service").read_text().replace("/opt/pi-companion/bin/pi-companion", sys.executable)
    (tmp_path / "referee.service").write_text(unit)
    command = ["systemd-analyze", "verify", "--recursive-errors=no", tmp_path / "referee.service"]
    assert subprocess.run(command, check=False).returncode == 0


def test_the_installed_command_gives_sudo_no_address_to_log(tmp_path, monkeypatch):
    program(tmp_path, "id", "echo 1000")
    program(tmp_path, "sudo", 'echo "logged: $*"')
    monkeypatch.setenv("PATH", str(tmp_path))

    def printed(camera):
        command = ["/bin/sh", SYSTEMD / "command.sh", "doctor", "--camera", camera]
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout

    assert printed("usb").startswith("logged: ")
    assert printed("rtsp://ann:s3cret@127.0.0.1/").startswith("Choose a network camera on the page")
