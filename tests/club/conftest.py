import shutil

import pytest

from tests.club.parts import Broker


@pytest.fixture
def broker(home):
    """It is set up where `pi-companion club` looks for one."""
    if not shutil.which("mosquitto_passwd"):
        pytest.skip("Mosquitto is not installed")
    with Broker(home / "club" / "broker") as running:
        yield running
