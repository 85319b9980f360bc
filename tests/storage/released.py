"""A journal as format 1 kept it: in SQLite's WAL mode, with a commit for each fact."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pi_companion.storage import journal
from pi_companion.storage.database import MIGRATIONS


def killed_release(file, facts, checkpoint_pages=1000):
    """Leaves the files that a kill would have left, and returns the log."""
    file.parent.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, closing(sqlite3.connect(f"{folder}/live", isolation_level=None)) as database:
        database.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = {checkpoint_pages};"
            f"BEGIN; {MIGRATIONS[0]} PRAGMA user_version = 1; COMMIT;"
        )
        database.execute(*journal.add_match("key", "2026-01-01T19:00:00+00:00", False))
        for step, fact in enumerate(facts):
            database.execute(*journal.add_fact("key", step, fact))
        for suffix in ("", "-wal", "-shm"):
            shutil.copy(f"{folder}/live{suffix}", f"{file}{suffix}")
    return Path(f"{file}-wal")
