from contextlib import closing

import pytest

from pi_companion.coach.analysis.review_store import ReviewStore
from pi_companion.coach.analysis.reviewer import Reviewer
from pi_companion.coach.engines import Engines
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, find_gnubg
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.storage.journal import journal_file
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


@pytest.fixture
def progress():
    return ProgressStore()


@pytest.fixture
def reviewer(home, progress):
    """Put `no_gnubg` or `program` before this, to say which engine it has."""
    with closing(Engines()) as engines:
        yield Reviewer(engines, ReviewStore(home), progress, journal_file())
