"""A real Mosquitto on loopback, and made-up messages of boards."""

import json
import subprocess
import time
from contextlib import ExitStack, closing

import msgspec
import psutil

from pi_companion.club import mosquitto
from pi_companion.club.connection import Connection, Link
from pi_companion.club.protocol import MatchResult
from pi_companion.session.club_night import free_port

PATIENCE_SECONDS = 120


def until(look):
    """Waits for what `look` returns to be true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Broker(ExitStack):
    def __init__(self, folder, boards=4):
        super().__init__()
        self.folder, self.users = folder, mosquitto.set_up(folder, boards, "127.0.0.1", free_port())
        self.start()

    def start(self):
        self.process = self.enter_context(subprocess.Popen(mosquitto.command(self.folder)))
        self.callback(self.process.kill)
        until(lambda: psutil.Process(self.process.pid).net_connections())

    def kill(self):
        self.process.kill()
        self.process.wait()

    def url(self, user):
        return f"mqtt://{user}:{self.users.passwords[user]}@127.0.0.1:{self.users.port}"

    def client(self, user=mosquitto.VIEWER):
        """It is connected, and keeps all that it may read."""
        heard = []
        connection = Connection(
            self.users.address(user),
            f"test-{user}",
            {"pi-companion/#": 1},
            on_change=lambda link: None,
            on_message=lambda *message: heard.append(message),
        )
        self.enter_context(closing(connection)).open()
        until(lambda: connection.link is Link.CONNECTED)
        connection.heard = heard
        connection.on = lambda end: [json.loads(payload) for topic, payload in heard if topic.endswith(end) and payload]
        return connection


def result_of(match, winner=0, **changes):
    """A board's message that this `NextMatch` is over."""
    score = (0, match.length) if winner else (match.length, 0)
    fields = {"id": "r", "number": 1, "names": match.names, "winner": winner, "score": score, "mat": "the file"}
    return msgspec.json.encode(MatchResult(**fields | {"length": match.length, "club_match": match.id} | changes))
