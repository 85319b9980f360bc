"""Resuming, listing and exporting, with 10 stored matches and with 10,000. The program's start would hide any cost."""

import sqlite3
import timeit
from contextlib import closing
from functools import partial
from statistics import median

from pi_companion.match.terms import Terms
from pi_companion.session.simulated_match import play_headless
from pi_companion.session.storage import Storage
from pi_companion.storage.journal import Journal
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.benchmarks.speed.figure import Figure

FEW, MANY = 10, 10_000
COPY = """
    WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < {count})
    INSERT INTO matches SELECT n, lower(hex(randomblob(16))), began, simulated FROM copies, matches WHERE number = 1;
    INSERT INTO facts SELECT key, step, fact FROM (SELECT key FROM matches WHERE number > 1 ORDER BY key)
        CROSS JOIN (SELECT step, fact FROM facts WHERE match = (SELECT key FROM matches WHERE number = 1));
"""


def measure(folder):
    one, few, many = (folder / f"{count}.sqlite" for count in (1, FEW, MANY))
    play_headless(load_layout("classic"), 1, Terms(length=3), storage=Storage(JournalWriter(one)))
    for file, count in ((few, FEW), (many, MANY)):
        file.write_bytes(one.read_bytes())
        with closing(sqlite3.connect(file)) as database:
            database.executescript("PRAGMA journal_mode = OFF;" + COPY.format(count=count))
        with closing(Journal(file)) as journal:
            assert len(journal.numbers()) == count
    for name, job in {"resuming": resume, f"listing the latest {FEW}": list_latest, "exporting": export}.items():
        pairs = [[timeit.timeit(partial(job, file), number=1) * 1000 for file in (many, few)] for _ in range(21)]
        with_many, with_few = map(median, zip(*pairs, strict=True))
        yield Figure(f"{name}, of {MANY:,} matches", with_many, "ms", 2, with_few, f"that of {FEW}")


def resume(file):
    with closing(JournalWriter(file)) as journal_writer:
        assert journal_writer.resume()


def list_latest(file):
    with closing(Journal(file)) as journal:
        assert len([journal.match(number) for number in journal.numbers(FEW)]) == FEW


def export(file):
    with closing(Journal(file)) as journal:
        stored = journal.match(journal.numbers(1)[0])
    assert write_mat(stored.match, stored.began)
