import json
import resource
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from pi_companion.match.terms import Terms
from pi_companion.messages.codec import FACTS, dump_fact
from pi_companion.storage import journal
from pi_companion.storage.journal import Journal, JournalError, journal_file
from pi_companion.storage.journal_writer import JournalWriter
from tests.referee.scripted_game import ScriptedGame, played_match

FORMAT_1 = Path(__file__).with_name("journal-format-1.sql")
KINDS_OF_FACT_IN_FORMAT_1 = 22


@pytest.fixture(scope="module")
def table():
    return played_match(2, length=3, names=("Ann", "Robert'); DROP TABLE facts;--"))


def store(facts):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.resume()
        assert journal_writer.write(facts) == []


def resumed(**options):
    with closing(JournalWriter(journal_file(), **options)) as journal_writer:
        return list(journal_writer.resume())


def test_a_match_is_stored_across_restarts_and_apart_from_simulated_ones(table):
    store(table.facts[:20])
    store(table.facts[20:])
    assert (resumed(), resumed(simulated=True)) == (table.facts, [])


def test_a_journal_of_format_1_opens_whole(home):
    home.mkdir()
    with closing(sqlite3.connect(journal_file())) as database:
        database.executescript(FORMAT_1.read_text(encoding="utf-8"))
        stored = [json.loads(text) for (text,) in database.execute("SELECT fact FROM facts ORDER BY step")]
    assert len({fields["fact"] for fields in stored} & set(FACTS)) == KINDS_OF_FACT_IN_FORMAT_1
    with closing(Journal(journal_file())) as opened:
        match = opened.match(1)
    stored[0]["terms"] = json.loads(msgspec.json.encode(Terms())) | stored[0]["terms"]
    assert json.loads(json.dumps([dump_fact(fact) for fact in match.facts])) == stored
    assert match.match.scores() == [(0, 0), (0, 8), (1, 8), (2, 8)]


def test_a_full_disk_is_reported_once_and_nothing_is_lost(table):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.resume()
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (journal_file().stat().st_size, limits[1]))
        try:
            (trouble,) = [news for fact in table.facts[:-1] for news in journal_writer.write([fact])]
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert "Check free space" in trouble.detail
        assert journal_writer.write(table.facts[-1:])[0].working
    assert resumed() == table.facts


def test_matches_that_waited_for_a_full_disk_are_numbered_as_they_were_played(table):
    matches = [tuple(table.facts[:count]) for count in (20, 30, 40)]
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.resume()
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            for facts in matches:
                journal_writer.write(facts)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    with closing(Journal(journal_file())) as journal:
        assert [journal.match(number).facts for number in (1, 2, 3)] == matches


@pytest.mark.parametrize("start", [0, 4096], ids=["header", "tables"])
def test_a_damaged_journal_is_kept_and_a_new_one_begins(home, table, start):
    store(table.facts)
    damaged = journal_file().read_bytes()[:start].ljust(journal_file().stat().st_size, b"\xff")
    journal_file().write_bytes(damaged)
    with closing(JournalWriter(journal_file())) as journal_writer:
        assert journal_writer.resume() == ()
        assert "damaged" in journal_writer.write(table.facts)[0].message
    assert [file.read_bytes() for file in home.glob("journal-damaged-*.sqlite")] == [damaged]
    assert resumed() == table.facts


def test_a_journal_from_a_later_release_is_left_alone(table):
    store(table.facts)
    with closing(sqlite3.connect(journal_file())) as database:
        database.execute("PRAGMA user_version = 99")
    before = journal_file().read_bytes()
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.resume()
        assert "later release" in journal_writer.write(table.facts)[0].detail
    with pytest.raises(JournalError, match="Upgrade"):
        Journal(journal_file())
    assert journal_file().read_bytes() == before


def test_the_oldest_pictures_make_room(monkeypatch):
    monkeypatch.setattr(journal, "MAX_PICTURE_BYTES", 250)
    with closing(Journal(journal_file(), writable=True)) as opened:
        for turn in range(5):
            opened.write(journal.add_picture("key", 1, turn, bytes(100)))
        assert [turn for _, _, turn in opened.pictured_turns("key")] == [3, 4]


def test_matches_are_listed_shown_and_exported(command, table, tmp_path):
    store(table.facts)
    (listed,) = command.json("matches", "list")["matches"]
    assert (listed["names"], listed["score"]) == (list(table.match.terms.names), list(table.match.scores()[-1]))
    assert str(table.game.turns[0].play) in command("matches", "show", 1).stdout
    command("matches", "export", "-o", tmp_path / "club.mat")
    assert len(command.json("check", tmp_path / "club.mat")["games"]) == len(table.match.games)
    assert "exists already" in command.refusal("matches", "export", "-o", tmp_path / "club.mat")


def test_dice_verify_notices_a_changed_roll(command, table):
    store(table.facts)
    assert {game["finding"] for game in command.json("dice", "verify")["games"]} == {"verified"}
    assert sum(command.json("dice", "stats")["faces"]) == 2 * sum(len(seal.throws) for seal in table.match.seals)
    with closing(sqlite3.connect(journal_file())) as database, database:
        database.execute("UPDATE facts SET fact = json_set(fact, '$.dice[0]', 6) WHERE fact LIKE '%dice_thrown%'")
    done = command("dice", "verify")
    assert (done.returncode, "THE ROLLS ARE NOT" in done.stdout) == (1, True)


def test_the_seed_of_a_game_in_play_is_stored_but_never_shown(command):
    table = ScriptedGame(seed="top-secret")
    table.begin()
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.seeds[table.match.open_seal.hash] = "top-secret-0"
        journal_writer.write(table.facts)
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.resume()
        assert list(journal_writer.seeds.values()) == ["top-secret-0"]
    for arguments in ("dice verify --json", "matches show --json", "matches export"):
        done = command(*arguments.split())
        assert (done.returncode, "top-secret" in done.stdout) == (0, False)
