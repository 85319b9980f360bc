"""The real `pi-companion run` in a process of its own, with no camera, played through its page."""

import json
import random
import resource
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx

from pi_companion.web import drawing

PATIENCE_SECONDS = 120
DOUBLING_CHANCE = 0.03


class Run(ExitStack):
    """Leaving it kills the process, as a crash would."""

    def __init__(self, *flags, disk_full=False):
        super().__init__()
        self.lines, self.seen, self._client, self._rng = [], [], None, random.Random(0)
        self.process = subprocess.Popen(
            [sys.executable, "-u", "-m", "pi_companion", "run", "--camera", "none", "--port", "0", *map(str, flags)],
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        )  # fmt: skip
        if disk_full:
            self.limit_files(0)
        self.enter_context(self.process)
        (listener := threading.Thread(target=self.lines.extend, args=(self.process.stdout,))).start()
        self.callback(listener.join)
        self.callback(self.process.kill)

    @property
    def output(self):
        return "".join(self.lines)

    def limit_files(self, size=resource.RLIM_INFINITY):
        """At 0, the kernel refuses every write to a file."""
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def heard(self, words):
        """Waits for a line with these words."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := [line for line in self.lines if words in line]):
            assert time.monotonic() < deadline, (words, self.output)
            assert self.process.poll() is None, self.output
            time.sleep(0.02)
        return found[0]

    @property
    def client(self):
        if self._client is None:
            port = httpx.URL(self.heard("The page is at").split()[-1]).port
            self._client = httpx.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=60, trust_env=False)
            self.enter_context(self._client)
        return self._client

    def until(self, holds=lambda parts: True):
        """The first state of the page for which this holds."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        with self.client.stream("GET", "/feed") as feed:
            for line in filter(None, feed.iter_lines()):
                self.seen.append(parts := json.loads(line.removeprefix("data: "))["parts"])
                if holds(parts):
                    return parts
                assert time.monotonic() < deadline, (parts["table"], self.output)
        raise httpx.ReadError("The page has gone.")

    def in_phase(self, phase):
        self.until(lambda parts: parts["table"]["phase"] == phase)
        return self.until()

    def tell(self, **event):
        self.client.post("/event", json={"event": event}).raise_for_status()

    def tap(self, label):
        table = self.until(lambda parts: label in _buttons(parts["table"]))["table"]
        self._act(table, _buttons(table)[label])

    def play(self, taps):
        """Taps whatever takes the match onward, and returns the page's state after that."""
        for _ in range(taps):
            table = self.until(lambda parts: _buttons(parts["table"]) or parts["table"]["candidates"])["table"]
            buttons = _buttons(table)
            if table["candidates"]:
                choice = self._rng.randrange(len(table["candidates"]))
                self._act(table, {"event": "answer", "yes": True, "candidate": choice})
            elif "Double" in buttons and self._rng.random() < DOUBLING_CHANCE:
                self._act(table, buttons["Double"])
            else:
                self._act(table, buttons.get("Roll") or self._rng.choice(list(buttons.values())))
        self.until(lambda parts: parts["table"]["phase"] not in ("looking", "throwing"))
        return self.until()

    def _act(self, table, event):
        self.client.post("/event", json={"event": event, "step": table["step"]})
        self.until(lambda parts: parts["table"]["step"] != table["step"])


def _buttons(table):
    return {action["label"]: action["event"] for action in table["actions"]}


def shown(parts):
    """What the scoreboard shows."""
    board = parts["scoreboard"]
    score = sorted((side["seat"], side["score"]) for side in board["sides"].values())
    return (
        json.dumps(board["checkers"]),
        board["player"],
        tuple(board["dice"] or ()),
        tuple(points for _, points in score),
    )


def recorded(match):
    """The same of a stored match."""
    game = match.games[-1]
    checkers = json.dumps(drawing.checkers(game.board))
    return checkers, game.player.value, tuple((match.in_play and game.dice) or ()), match.scores()[-1]
