"""Kills a running referee at random moments, and checks each time that it resumes with nothing lost.

python -m tests.end_to_end.kills 200
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from pi_companion.records.journal import Journal
from pi_companion.referee.match import Match

ROOT = Path(__file__).parents[2]


def state(match):
    game = match.games[-1] if match.games else None
    turn = game and (len(game.entries), game.position.id, game.player, game.dice, game.cube.value, game.cube.owner)
    return json.dumps([len(match.games), turn, match.scores(), match.clocks.reserves_ms, match.clocks.delay_ms])


class Witness:
    """Prints the state behind each announcement, as a player would have heard it."""

    def show(self, messages, status):
        if messages and not status.match.closed:
            print(type(messages[0]).__name__, state(status.match), flush=True)


def referee_until_killed(file, seed):
    from pi_companion.cli.tables.scripted import play_headless
    from pi_companion.fair_dice import Dealer
    from pi_companion.layout import load_layout
    from pi_companion.records.scribe import Scribe
    from pi_companion.referee.terms import Terms

    terms = Terms(length=5, clock=True, delay_seconds=1, reserve_minutes=100)
    while True:
        scribe = Scribe(file)
        play_headless(load_layout("classic"), seed, terms, [Witness()], scribe, dealer=Dealer(scribe.seeds))


def kill_and_resume(file, kills, seed=0):
    """Returns how many of the kills came in the middle of a match."""
    rng, stored, resumptions = random.Random(seed), None, 0
    for round_number in range(kills):
        child = subprocess.Popen(
            [sys.executable, "-m", "tests.end_to_end.kills", "child", str(file), str(seed + round_number)],
            stdout=subprocess.PIPE, text=True, cwd=ROOT, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )  # fmt: skip
        with child:
            heard = [child.stdout.readline() for _ in range(rng.randint(1, 14))]
            time.sleep(rng.random() * 0.1)
            child.kill()
            heard += [line for line in child.stdout if line.endswith("\n")]
        assert all(heard), "the referee stopped by itself"
        heard = [line.strip().split(" ", 1) for line in heard]
        if stored and stored.match.games and not stored.match.is_over:
            assert heard[0] == ["Resumed", state(stored.match)]
            resumptions += 1
        earlier = stored
        with closing(Journal(file)) as journal:
            stored = journal.latest(simulated=False)
            kept = [journal.match(number) for number in range(earlier.number if earlier else 1, stored.number + 1)]
        assert not earlier or kept[0].facts[: len(earlier.facts)] == earlier.facts
        match, states = Match(), set()
        for fact in (fact for each in kept for fact in each.facts):
            states.add(state(match := match.after(fact)))
        assert {announced for _, announced in heard} <= states
    return resumptions


if __name__ == "__main__":
    if sys.argv[1] == "child":
        referee_until_killed(Path(sys.argv[2]), int(sys.argv[3]))
    with tempfile.TemporaryDirectory() as folder:
        count = int(sys.argv[1])
        resumed = kill_and_resume(Path(folder) / "journal.sqlite", count, seed=int(sys.argv[-1]))
        print(f"{count} kills, {resumed} of them resumed in mid-match, nothing lost")
