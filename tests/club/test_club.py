import json
import sqlite3
from contextlib import closing

import msgspec
import pytest

from pi_companion.club.board_link import board_state
from pi_companion.club.club import Club
from pi_companion.club.store import Store
from pi_companion.club.tournament import Format, Tournament
from pi_companion.errors import InputError
from tests.club.parts import result_of
from tests.referee.scripted_game import ScriptedGame

PLAYERS = ("Ann", "Bob", "Cy", "Di")
IDLE = msgspec.to_builtins(board_state(ScriptedGame().referee.status, "run", None))


def say(club, board, sequence=1, **changes):
    club.hear(f"pi-companion/{board}/state", json.dumps(IDLE | {"sequence": sequence} | changes).encode())
    club.hear(f"pi-companion/{board}/online", b"online")


def finish(club, board, winner=0, **changes):
    club.hear(f"pi-companion/{board}/result", result_of(club.next_matches[board], winner, **changes))


@pytest.fixture
def club(tmp_path):
    with closing(Store(tmp_path / "club.sqlite")) as store:
        club = Club(store, None)
        club.begin(Tournament(PLAYERS, length=3))
        say(club, "one")
        say(club, "two")
        yield club


def pairs(club):
    return {board: match.names for board, match in club.next_matches.items()}


def test_each_free_board_gets_a_fixture_and_the_winners_meet(club):
    assert pairs(club) == {"one": ("Ann", "Di"), "two": ("Bob", "Cy")}
    finish(club, "one", winner=1)
    assert pairs(club) == {"two": ("Bob", "Cy")}
    finish(club, "two")
    assert pairs(club) == {"one": ("Di", "Bob")}


def test_a_result_follows_the_names_if_the_players_exchanged_them_at_the_board(club):
    finish(club, "one", winner=0, names=("Di", "Ann"))
    finish(club, "two")
    assert pairs(club) == {"one": ("Di", "Bob")}
    assert club.schedule.entries[club.schedule.fixtures[0].key].score == (0, 3)


def test_no_fixture_goes_to_a_busy_or_absent_board_and_nobody_is_sent_to_two(club):
    say(club, "busy", playing=True)
    say(club, "away")
    club.hear("pi-companion/away/online", b"offline")
    say(club, "zed")
    club.begin(Tournament(PLAYERS, Format.ROUND_ROBIN))
    assert pairs(club) == {"one": ("Ann", "Di"), "two": ("Bob", "Cy")}


@pytest.mark.parametrize(
    "message",
    [
        lambda match: ("one", b"{"),
        lambda match: ("one", b"\xff\xfe"),
        lambda match: ("one", b"[" * 100_000),
        lambda match: ("one", result_of(match, mat="x" * 300_000)),
        lambda match: ("one", result_of(match, version=2)),
        lambda match: ("one", result_of(match, names=("Ann", "Eve"))),
        lambda match: ("one", result_of(match, score=(2, 0))),
        lambda match: ("one", result_of(match, score=(0, 3))),
        lambda match: ("one", result_of(match, club_match="another")),
        lambda match: ("two", result_of(match)),
        lambda match: ("<b>", result_of(match)),
    ],
)
def test_a_bad_result_is_dropped_and_logged(club, caplog, message):
    board, payload = message(club.next_matches["one"])
    club.hear(f"pi-companion/{board}/result", payload)
    assert club.schedule.winners == {}
    assert "is dropped" in caplog.text


def test_a_repeated_or_older_result_changes_nothing_but_a_newer_one_does(club, caplog):
    match = club.next_matches["one"]
    for number, winner in [(5, 0), (5, 1), (4, 1)]:
        club.hear("pi-companion/one/result", result_of(match, winner, number=number))
    assert (list(club.schedule.winners.values()), caplog.text.count("repeated or out of order")) == ([0], 2)
    club.hear("pi-companion/one/result", result_of(match, 1, number=6))
    assert list(club.schedule.winners.values()) == [1]


@pytest.mark.parametrize(
    "changes",
    [{"sequence": 1}, {"sequence": 0}, {"position": "nonsense"}, {"names": ["a\nb", "c"]}, {"padding": "x" * 5000}],
)
def test_a_bad_state_is_dropped_and_logged(club, caplog, changes):
    say(club, "one", **{"sequence": 2, "last_play": "8/5 6/5"} | changes)
    assert club.boards["one"].state.last_play == ""
    assert "is dropped" in caplog.text


def test_a_restarted_board_counts_from_the_beginning_and_its_earlier_run_is_over(club):
    say(club, "one", 0, run="later", last_play="new")
    say(club, "one", 9, last_play="old")
    assert club.boards["one"].state.last_play == "new"


def test_a_typed_result_outranks_the_board(club):
    match, key = club.next_matches["one"], club.schedule.fixtures[0].key
    club.type_result(key, 1, 2)
    club.hear("pi-companion/one/result", result_of(match, 0))
    assert (club.schedule.entries[key].winner, club.schedule.entries[key].score) == (1, (2, 3))


def test_a_fixture_leaves_a_dead_board_for_a_free_one_or_for_one_with_no_device(club):
    key = club.schedule.fixtures[0].key
    club.hear("pi-companion/one/online", b"offline")
    say(club, "zed")
    club.reopen(key, without_device=False)
    assert pairs(club) == {"zed": ("Ann", "Di"), "two": ("Bob", "Cy")}
    club.reopen(key, without_device=True)
    assert pairs(club) == {"two": ("Bob", "Cy")}


def test_a_fixture_that_is_sent_away_waits_for_another_board_unless_there_is_none(club):
    key = club.schedule.fixtures[0].key
    club.reopen(key, without_device=False)
    assert pairs(club) == {"two": ("Bob", "Cy")}
    finish(club, "two")
    assert pairs(club) == {"two": ("Ann", "Di")}
    say(club, "one", 2, playing=True)
    club.reopen(key, without_device=False)
    assert pairs(club) == {}
    club.hear("pi-companion/one/online", b"offline")
    assert pairs(club) == {"two": ("Ann", "Di")}


def test_a_corrected_result_redraws_the_next_match_until_that_has_begun(club):
    key = club.schedule.fixtures[0].key
    finish(club, "one")
    finish(club, "two")
    club.type_result(key, 1, None)
    assert pairs(club) == {"one": ("Di", "Bob")}
    say(club, "one", 2, playing=True, club_match=club.next_matches["one"].id)
    with pytest.raises(InputError, match="has begun"):
        club.type_result(key, 0, None)
    assert pairs(club) == {"one": ("Di", "Bob")}


def test_a_restarted_club_has_its_results_and_knows_who_plays_where(club):
    finish(club, "one")
    again = Club(club.store, None)
    assert (again.schedule.winners, again.next_matches) == (club.schedule.winners, club.next_matches)


def test_a_file_that_is_damaged_or_from_a_later_release_is_refused_and_kept(tmp_path):
    (damaged := tmp_path / "damaged").write_text("not a database " * 99)
    with closing(sqlite3.connect(later := tmp_path / "later")) as database:
        database.execute("PRAGMA user_version = 2")
    for file, cause in [(damaged, "cannot be used"), (later, "later release")]:
        before = file.read_bytes()
        with pytest.raises(InputError, match=cause):
            Store(file)
        assert file.read_bytes() == before
