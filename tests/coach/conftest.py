from contextlib import closing

import pytest

from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, find_gnubg
from tests.coach.sitting import CoachedSitting


@pytest.fixture(scope="session")
def program():
    return find_gnubg() or pytest.skip("GNU Backgammon is not installed")


@pytest.fixture(scope="session")
def gnubg(program):
    with closing(GnubgChild(program)) as child:
        yield Gnubg(child)


@pytest.fixture
def no_gnubg(monkeypatch):
    monkeypatch.setenv("PI_COMPANION_GNUBG", "")


@pytest.fixture
def sit():
    sittings = []

    def sit(*rolls, **terms):
        sittings.append(CoachedSitting(*rolls, **terms))
        return sittings[-1]

    yield sit
    for table in sittings:
        table.coach.close()
