import pytest

from pi_companion.coach.gnubg_child import find_gnubg
from pi_companion.web.server import connections
from tests.end_to_end.endurance.course import play, stored_records
from tests.end_to_end.endurance.mishaps import MISHAPS
from tests.end_to_end.endurance.table import EnduranceTable


@pytest.mark.skipif(not find_gnubg(), reason="gnubg is not installed")
def test_each_mishap_is_reported_and_no_match_is_lost(tmp_path, monkeypatch):
    monkeypatch.setattr(connections, "CLIENT_TIMEOUT_SECONDS", 2.0)
    with EnduranceTable(tmp_path, seed=1, length=1) as table:
        outcome = play(table, 4, [(0, mishap) for mishap in MISHAPS])
    assert outcome.unreported == []
    assert stored_records(table.journal) == outcome.records
    assert table.players.tally.wrong_records == table.players.tally.false_alarms == 0
