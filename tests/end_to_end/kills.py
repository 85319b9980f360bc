"""Kills the real `run` at random moments of play, and checks each time that it resumes with nothing lost.

python -m tests.end_to_end.kills 200
"""

import itertools
import os
import random
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import httpx

from pi_companion.match import facts
from pi_companion.match.match import Match
from pi_companion.storage.journal import Journal, journal_file
from tests.end_to_end.running import Run, recorded, shown

TERMS = ("--length", 3, "--clock", "--names", "Ann", "Bob")
LONGEST_SITTING_SECONDS = 0.8


def kill_and_resume(kills, seed=0):
    """Counts the kills that came in mid-match, those in mid-write, and the plays that were announced."""
    rng, stored, counts = random.Random(seed), [], Counter()
    for _ in range(kills):
        earlier = stored
        with Run(*TERMS) as run:
            if earlier and earlier[-1].can_go_on:
                run.heard("The last match goes on")
                run.until(lambda parts: parts["table"]["phase"] != "setting_up")
                assert shown(run.until()) == recorded(earlier[-1].match)
                counts["in mid-match"] += 1
            run.play(rng.randint(2, 8))
            moment = rng.random() * LONGEST_SITTING_SECONDS, rng.random() < 0.5
            (killer := threading.Thread(target=_kill, args=(run.process, *moment))).start()
            with suppress(httpx.TransportError):
                run.play(10**6)
            killer.join()
        assert run.process.returncode == -signal.SIGKILL, run.output
        assert "journal" not in run.output, run.output
        counts["in mid-write"] += _unfinished_write().exists()
        stored = _backup()
        assert len(stored) >= len(earlier)
        for then, now in zip(earlier, stored, strict=False):
            assert (now.key, now.facts[: len(then.facts)]) == (then.key, then.facts)
        _check_announcements(run, earlier, stored)
        counts["plays announced"] += _plays_announced(run)
    return counts


def _kill(process, seconds, in_a_write):
    time.sleep(seconds)
    deadline = time.monotonic() + LONGEST_SITTING_SECONDS
    while in_a_write and not _unfinished_write().exists() and time.monotonic() < deadline:
        time.sleep(0)
    process.kill()


def _unfinished_write():
    return Path(f"{journal_file()}-journal")


def _backup():
    """The matches in a copy, so that the next `run` meets the files just as the kill left them."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(journal_file(), folder)
        if _unfinished_write().exists():
            shutil.copy(_unfinished_write(), folder)
        with closing(Journal(Path(folder, journal_file().name))) as journal:
            journal.check(thorough=True)
            last = journal.latest(simulated=False)
            return [journal.match(number) for number in range(1, last.number + 1)]


def _check_announcements(run, earlier, stored):
    """Each state on the page, and each play that was printed, is in the journal."""
    touched = [fact for each in stored[max(0, len(earlier) - 1) :] for fact in each.facts]
    states = {recorded(match) for match in itertools.accumulate(touched, Match.after, initial=Match()) if match.games}
    in_games = [parts for parts in run.seen if parts["scoreboard"]["active"] or parts["scoreboard"]["lastPlay"]]
    unstored = set(map(shown, in_games)) - states
    assert in_games
    assert not unstored, unstored
    assert _plays(stored) - _plays(earlier) >= _plays_announced(run)


def _plays(matches):
    return sum(isinstance(fact, facts.Played) for each in matches for fact in each.facts)


def _plays_announced(run):
    return sum(line.startswith(("Ann plays ", "Bob plays ")) and "/" in line for line in run.lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["PI_COMPANION_HOME"] = home
        count = int(sys.argv[1])
        print(f"{count} kills, nothing lost:", dict(kill_and_resume(count, seed=count)))
