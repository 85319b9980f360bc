"""A table with all of its parts on, where scripted players go from one match to the next."""

import gc
import logging
import os
import socket
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from unittest import mock

import httpx
import psutil

from pi_companion.coach.gnubg_child import find_gnubg
from pi_companion.hardware.cameras import GuardedCamera
from pi_companion.hardware.panel import mock_pins
from pi_companion.match.terms import Level, Terms
from pi_companion.messages.codec import dump_statement
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.status import Phase
from pi_companion.session.dice_source import FairDice
from pi_companion.session.outputs import add_camera_health, add_page, add_panel
from pi_companion.session.session import Session
from pi_companion.session.simulated_match import take_step
from pi_companion.session.storage import Storage
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.journal import journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Settings
from pi_companion.terminal.plain_log import PlainLog
from pi_companion.web.server.addresses import listen
from tests.end_to_end.endurance.relay import Relay, RelayedSensor

SEND_BUFFER_BYTES = 16 * 1024
"""As on a network. On the loopback the kernel would take megabytes for a client that never reads."""
HINT_EVERY_STEPS = 15
TUTOR_EVERY_MATCHES = 5
"""It doubles the time that a match takes."""


class Hands(Fingers):
    """They do on the page what they cannot do with a stuck button, and play on when the tutor offers a take-back."""

    def __init__(self, table):
        super().__init__(table.settings.pins, table.pins)
        self._table = table

    def press(self, press):
        if self._table.session.status.coaching.offered:
            press = Press(press.seat, Gesture.SIDE_TAP)
        if self._table.panel.buttons_down():
            self._table.client.post("/event", json={"event": dump_statement(press)}).raise_for_status()
        else:
            super().press(press)


class EnduranceTable(ExitStack):
    def __init__(self, folder, seed, length):
        super().__init__()
        self.said, self._steps, self._matches = [], 0, 0
        self._process, self._most_bytes = psutil.Process(), 0
        self.gnubg = folder / "gnubg"
        self.gnubg.symlink_to(find_gnubg())
        environment = {"PI_COMPANION_HOME": str(folder), "PI_COMPANION_GNUBG": str(self.gnubg)}
        self.enter_context(mock.patch.dict(os.environ, environment))
        self.settings, self.pins = Settings().overridden(page={"port": 0}, speech={"volume": 0}), mock_pins()
        self.players, self.hands = Players(SimulatedTable(load_layout("classic"), seed), seed), Hands(self)
        self.relay = self.enter_context(closing(Relay(self.players.table.camera)))
        self._camera = self.enter_context(closing(GuardedCamera(partial(RelayedSensor, self.relay.address))))
        self.journal = journal_file()
        self.session = Session(
            self._camera,
            clock=self.hands.clock,
            dice=FairDice.seeded(seed),
            storage=Storage(JournalWriter(self.journal)),
            outputs=[self.players, PlainLog(self.said.append)],
        )
        self.enter_context(self.session)
        self.panel = add_panel(self.session, self.settings.pins, self.pins)
        add_camera_health(self.session, self._camera)
        self._hear_the_log()
        self._open_the_page()
        self.session.start(Terms(length=length, clock=True, coaching=(Level.BEGINNER, Level.HINTS)))

    def step(self):
        """False once the match is over."""
        self._steps += 1
        self.session.tick()
        self.session.finish()
        self._most_bytes = max(self._most_bytes, self._process.memory_info().rss)
        if self._camera.fault or (self.relay.is_black and self.session.status.boards_wanted):
            time.sleep(0.1)
            self.hands.wait()
            return True
        if self.session.status.phase is Phase.MOVING and self._steps % HINT_EVERY_STEPS == 0:
            self.client.post("/coach/hint", json={"step": "top"}).raise_for_status()
        return take_step(self.session, self.players, self.hands)

    def look_back(self):
        """What players do on the page after a match. The match file comes back."""
        number = self.client.get("/matches").json()["matches"][0]["number"]
        for path in (f"/matches/{number}", "/look.jpg", "/view"):
            self.client.get(path).raise_for_status()
        return self.client.get(f"/matches/{number}.mat").text

    def begin_next_match(self):
        self._matches += 1
        levels = [Level.HINTS if self._matches % TUTOR_EVERY_MATCHES else Level.BEGINNER, Level.HINTS]
        self.client.post("/coach/levels", json={"levels": levels}).raise_for_status()
        while self.session.status.match.is_over:
            self.players.move_checkers(self.session.status)
            self.players.set_up(self.session.status)
            self.hands.wait()
            self.session.tick()
            self.session.finish()

    def resources(self):
        """The most megabytes at any step since the last call; thousands of Python's allocations; threads; files."""
        gc.collect()
        most_bytes, self._most_bytes = self._most_bytes, 0
        return most_bytes / 2**20, sys.getallocatedblocks() / 1000, self._process.num_threads(), self._process.num_fds()

    def _hear_the_log(self):
        handler = logging.Handler(logging.WARNING)
        handler.emit = lambda record: self.said.append(record.getMessage())
        logging.root.addHandler(handler)
        self.callback(logging.root.removeHandler, handler)

    def _open_the_page(self):
        listener = listen(self.settings.page)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        self.port = add_page(self.session, self.panel, listener, self.settings, self.journal).addresses.port
        address = f"http://127.0.0.1:{self.port}/api"
        self.client = self.enter_context(httpx.Client(base_url=address, timeout=60, trust_env=False))
        self.phone = threading.Thread(target=_read_all, args=(f"{address}/feed",), daemon=True)
        self.phone.start()


def _read_all(address):
    with suppress(httpx.TransportError), httpx.stream("GET", address, timeout=None, trust_env=False) as feed:
        for _ in feed.iter_raw():
            pass
