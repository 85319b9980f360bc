"""The real session and page in this process, on the simulated table. The test turns the event loop."""

import json
from contextlib import ExitStack, contextmanager
from functools import partial

import httpx

from pi_companion.board.hint import BoardHint
from pi_companion.hardware.panel import mock_pins
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.events import Gesture, Press
from pi_companion.session.dice_source import FairDice
from pi_companion.session.outputs import add_page, add_panel
from pi_companion.session.session import Session
from pi_companion.session.storage import Storage
from pi_companion.simulator.visitor import Visitor
from pi_companion.storage.files import home
from pi_companion.storage.journal import journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Settings, change_settings
from pi_companion.web.server.addresses import listen


class Served(ExitStack):
    """A session with its page, and an HTTP client of that page."""

    def __init__(self, host="127.0.0.1", seed=2, **page):
        super().__init__()
        layout = load_layout("classic")
        settings = Settings().overridden(page={"host": host, "port": 0} | page, speech={"volume": 0})
        self.visitor, journal_writer = Visitor(layout, seed), JournalWriter(journal_file())
        storage, dice = Storage(journal_writer), FairDice.seeded(seed)
        self.session = self.enter_context(
            Session(self.visitor, dice=dice, storage=storage, board_hint=BoardHint(layout))
        )
        panel = add_panel(self.session, settings.pins, mock_pins())
        save_settings = partial(change_settings, home() / "settings.toml")
        self.page = add_page(self.session, panel, listen(settings.page), settings, journal_file(), save_settings)
        self.port, self.token = self.page.addresses.port, self.page.pairing.links[0].partition("#")[2]
        self.client = self.another_client()

    def another_client(self):
        return self.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=60, trust_env=False))

    def begin(self, **terms):
        self.session.start(Terms(**terms))
        self.session.finish()
        self.session.set_up()
        self.session.finish()
        self.do(Press(Seat.A, Gesture.MAIN_TAP))

    def do(self, event):
        self.session.post(event)
        self.session.finish()

    def post(self, path, **body):
        answer = self.client.post(f"/api/{path}", json=body)
        self.session.finish()
        return answer

    def state(self, client=None):
        with pushes(client or self.client) as states:
            return next(states)


@contextmanager
def pushes(client):
    with client.stream("GET", "/api/feed") as feed:
        yield (json.loads(line.removeprefix("data: ")) for line in feed.iter_lines() if line)
