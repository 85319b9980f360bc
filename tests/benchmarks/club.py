"""Many boards publish the states of recorded matches through Mosquitto to `pi-companion club`.

It times each play's way to the television view in Chromium, and follows the club's memory.

python -m tests.benchmarks.club --boards 64
"""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click
import httpx
import msgspec
import psutil
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from pi_companion.club.board_link import board_state
from pi_companion.club.protocol import ONLINE, Topic
from pi_companion.referee.referee import Referee
from pi_companion.session.club_night import free_port
from tests.club.parts import Broker
from tests.referee import scripted_game

NOTE_WHAT_IS_DRAWN = """() => {
  window.drawn = {};
  const note = (changes) => requestAnimationFrame(() => setTimeout(() => {
    for (const text of changes) window.drawn[text.match(/#(\\d+)/)?.[1]] ??= Date.now();
  }));
  new MutationObserver((all) => note(all.map((each) => each.target.data ?? "")))
    .observe(document.body, { subtree: true, characterData: true });
}"""


def recorded_states():
    """What a board would publish in the course of one match."""
    states = []

    class Recording(Referee):
        def handle(self, event, now_ms=0):
            effects = super().handle(event, now_ms)
            if (state := board_state(self.status, "benchmark", None)).playing and states[-1:] != [state]:
                states.append(state)
            return effects

    scripted_game.Referee = Recording
    scripted_game.played_match(1, length=5, names=("Ann", "Bob"))
    return states


def cpu_seconds(processes):
    return sum(sum(each.cpu_times()[:2]) for each in processes if each.is_running())


@click.command(help=__doc__)
@click.option("--boards", default=64)
@click.option("--seconds", default=60, help="How long the plays are timed.")
@click.option("--pause", default=4.0, help="The seconds between two messages of one board.")
@click.option("--flood", default=50_000, help="How many messages then follow as fast as they are taken.")
@click.option("--picture", type=click.Path(), help="Save the television view there.")
def main(boards, seconds, pause, flood, picture):
    states, numbers, port = recorded_states(), itertools.count(1), free_port()
    with ExitStack() as stack:
        home = os.environ["PI_COMPANION_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        broker = stack.enter_context(Broker(Path(home, "club", "broker"), boards))
        club = stack.enter_context(subprocess.Popen([sys.executable, "-m", "pi_companion", "club", f"--port={port}"]))
        stack.callback(club.terminate)
        clients = [(board, broker.client(board)) for board in broker.users.boards]

        def publish():
            """The message's number stands in for the play's notation, so that it can be found on the page."""
            number = next(numbers)
            board, client = clients[number % boards]
            state = states[(number // boards + 7 * (number % boards)) % len(states)]
            payload = msgspec.json.encode(replace(state, sequence=number, last_play=f"#{number}"))
            client.publish(Topic.STATE.of(board), payload, qos=0, retain=True)
            return number

        for board, client in clients:
            publish()
            client.publish(Topic.ONLINE.of(board), ONLINE, qos=0, retain=True)
        api = httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api", transport=httpx.HTTPTransport(retries=8), timeout=60
        )
        names = "\n".join(f"Player {number}" for number in range(min(2 * boards, 128)))
        api.post("/club/draw", json={"names": names, "format": "knockout", "length": 5}).raise_for_status()

        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
            page = browser.new_page(viewport={"width": 1920, "height": 1080})
            page.goto(f"http://127.0.0.1:{port}/#/tv")
            page.locator(".small-board").nth(boards - 1).wait_for()
            page.evaluate(NOTE_WHAT_IS_DRAWN)
            browser_processes = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]
            watched = [psutil.Process(club.pid)], browser_processes
            sent, used_before = {}, [*map(cpu_seconds, watched)]
            for _ in range(round(seconds * boards / pause)):
                now = time.time()
                sent[str(publish())] = now * 1000
                time.sleep(pause / boards)
            time.sleep(2)
            used = [
                (cpu_seconds(each) - before) / len(sent) * 1000
                for each, before in zip(watched, used_before, strict=True)
            ]
            drawn = page.evaluate("window.drawn")
            if picture:
                page.screenshot(path=picture)
        delays = sorted(drawn.get(number, float("inf")) - at for number, at in sent.items())
        click.echo(
            f"{len(delays)} plays. Until drawn: median {statistics.median(delays):.0f} ms, "
            f"95% {delays[len(delays) * 95 // 100]:.0f} ms, slowest {delays[-1]:.0f} ms. "
            f"CPU time for each: {used[0]:.1f} ms in the club, {used[1]:.1f} ms in the browser."
        )

        megabytes = []
        with api.stream("GET", "/feed") as feed:
            pushes = feed.iter_lines()
            for batch in range(flood // 500):
                last = [publish() for _ in range(500)][-1]
                next(line for line in pushes if json.dumps(f"#{last}") in line)
                if batch % max(1, flood // 2500) == 0 or batch == flood // 500 - 1:
                    megabytes.append(f"{psutil.Process(club.pid).memory_info().rss / 2**20:.1f}")
        click.echo(f"The club's memory in the course of {flood} more messages: {', '.join(megabytes)} MB.")


if __name__ == "__main__":
    main()
