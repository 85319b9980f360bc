import random
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from pi_companion.storage.journal import Journal, journal_file
from pi_companion.storage.journal_writer import JournalWriter
from tests.referee.scripted_game import played_match
from tests.storage.released import killed_release

PAGE_BYTES = 4096
READ_WITH_NO_ROOM = """
import resource, sys
from pi_companion.storage.journal import Journal, journal_file
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(len(Journal(journal_file()).match(1).facts))
"""
CUT_A_WRITE_SHORT = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE facts SET fact = zeroblob(5000)")
os._exit(0)
"""


@pytest.fixture(scope="module")
def facts():
    return tuple(played_match(2, length=3).facts)


def store(facts):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.write(facts)


def files(home):
    return {file.name: file.read_bytes() for file in home.iterdir()}


@pytest.mark.parametrize("checkpoint_pages", [1000, 37])
def test_a_log_left_by_a_kill_is_read_whole_and_left_as_it_is(home, facts, checkpoint_pages):
    killed_release(journal_file(), facts, checkpoint_pages)
    before = files(home)
    with closing(Journal(journal_file())) as journal:
        assert (journal.match(1).facts, journal.damage) == (facts, "")
    assert files(home) == before
    with closing(JournalWriter(journal_file())) as journal_writer:
        assert (journal_writer.resume(), journal_writer.write([])) == (facts, [])
        assert list(files(home)) == ["journal.sqlite"]


def test_no_damaged_byte_of_a_log_goes_unreported(facts):
    log, rng = killed_release(journal_file(), facts[:10]), random.Random(1)
    sound = log.read_bytes()
    for place in [*range(32 + 24), *rng.sample(range(len(sound)), 30), len(sound) - 1]:
        log.write_bytes(sound[:place] + bytes([sound[place] ^ 4]) + sound[place + 1 :])
        with closing(Journal(journal_file())) as journal:
            assert "may be missing" in journal.damage, place


@pytest.mark.parametrize("left_by", ["today", "a kill of the release", "the release"])
def test_reading_needs_no_free_space(home, facts, left_by):
    if left_by == "today":
        store(facts)
    else:
        killed_release(journal_file(), facts)
    if left_by == "the release":
        with closing(sqlite3.connect(journal_file())) as database:
            database.execute("SELECT * FROM matches")
    before = files(home)
    done = subprocess.run([sys.executable, "-c", READ_WITH_NO_ROOM], capture_output=True, text=True, check=False)
    assert (done.stdout, files(home)) == (f"{len(facts)}\n", before), done.stderr


def test_a_write_that_was_cut_short_is_taken_back(facts):
    store(facts)
    subprocess.run([sys.executable, "-c", CUT_A_WRITE_SHORT, journal_file()], check=True)
    assert Path(f"{journal_file()}-journal").exists()
    with closing(Journal(journal_file())) as journal:
        assert journal.match(1).facts == facts


def test_whichever_page_is_damaged_the_match_resumes_whole_or_the_players_are_told(home, facts):
    store(facts)
    store(facts[:200])
    sound, whole = journal_file().read_bytes(), 0
    for start in range(0, len(sound), PAGE_BYTES):
        damaged = sound[:start] + b"\xff" * PAGE_BYTES + sound[start + PAGE_BYTES :]
        journal_file().write_bytes(damaged)
        with closing(JournalWriter(journal_file())) as journal_writer:
            resumed, news = journal_writer.resume(), journal_writer.write([])
        kept = [file.read_bytes() for file in home.glob("journal-damaged-*")]
        assert resumed == facts[:200] or (damaged in kept and "damaged" in news[0].message), start
        whole += resumed == facts[:200]
    assert whole > len(sound) / PAGE_BYTES / 2


def test_a_journal_that_is_deleted_in_play_gets_the_whole_match_again_with_no_false_promise(facts):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.write(facts[:20])
        journal_file().unlink()
        news = journal_writer.write(facts[20:30]) + journal_writer.write(facts[30:])
    assert news[-1].message == "The journal works again."
    with closing(Journal(journal_file())) as journal:
        assert journal.match(1).facts == facts


@pytest.mark.parametrize("damage", ["its first byte", "its page size", "its last page", "the middle of its last page"])
def test_a_file_that_is_cut_off_or_has_a_damaged_header_keeps_its_readable_matches(home, facts, damage, monkeypatch):
    # Rows lie in the order of their match's random key. With rising keys, the last page holds only the second match.
    keys = (uuid.UUID(int=number) for number in count(1))
    monkeypatch.setattr(uuid, "uuid4", lambda: next(keys))
    store(facts[:30])
    store(facts)
    sound = journal_file().read_bytes()
    damaged = {
        "its first byte": b"x" + sound[1:],
        "its page size": sound[:16] + b"\x03" + sound[17:],
        "its last page": sound[:-PAGE_BYTES],
        "the middle of its last page": sound[: -PAGE_BYTES // 2],
    }[damage]
    journal_file().write_bytes(damaged)
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.resume()
        assert "damaged" in journal_writer.write([])[0].message
    assert [file.read_bytes() for file in home.glob("journal-damaged-*")] == [damaged]
    with closing(Journal(journal_file())) as journal:
        assert journal.match(1).facts == facts[:30]
        assert journal.readable_part(2).facts[:30] == facts[:30]
