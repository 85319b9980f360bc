from contextlib import closing

import pytest

from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, find_gnubg
from tests.coach.coached_game import CoachedGame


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
    tables = []

    def sit(*rolls, **terms):
        tables.append(CoachedGame(*rolls, **terms))
        return tables[-1]

    yield sit
    for table in tables:
        table.coach.close()
