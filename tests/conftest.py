import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from pi_companion import language
from pi_companion.vision.checkers.detections import Scanner
from tests.club.parts import Broker

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PI_COMPANION_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def english():
    yield
    language.choose("en")


@pytest.fixture(scope="session")
def scanner():
    return Scanner()


class Command:
    """The real program, in a process of its own."""

    def __call__(self, *arguments, stdin=b"", disk_full=False):
        line = [sys.executable, "-m", "pi_companion", *map(str, arguments)]
        if disk_full:
            line = ["sh", "-c", 'ulimit -f 0 && exec "$@"', "sh", *line]
        done = subprocess.run(line, input=stdin, capture_output=True, check=False)
        return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())

    def json(self, *arguments):
        done = self(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def refusal(self, *arguments):
        done = self(*arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
        return done.stderr


@pytest.fixture
def command():
    return Command()


@pytest.fixture
def broker(home):
    """A real Mosquitto on loopback, set up where `pi-companion club` looks for one."""
    if not shutil.which("mosquitto_passwd"):
        pytest.skip("Mosquitto is not installed")
    with Broker(home / "club" / "broker") as running:
        yield running
