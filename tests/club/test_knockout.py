import io
import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, closing
from zipfile import ZipFile

import httpx

from pi_companion.session.club_night import free_port
from pi_companion.storage.journal import Journal
from pi_companion.storage.match_files.mat_check import check_match
from pi_companion.storage.match_files.mat_reader import parse_mat
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.club.hasty_board import TURNS
from tests.club.parts import until

NAMES = ["Väinö", "Bence", "O'Neil", "a/b+#", "<b>Eve</b>", "Farid", "Greta", "Hugó"]


class Night(ExitStack):
    """The club and four boards, each in a process of its own."""

    def __init__(self, broker, folder):
        super().__init__()
        self.broker, self.folder, self.port = broker, folder, free_port()
        self.may_resign, self.processes = folder / "resign", {}
        self.client = self.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{self.port}/api", trust_env=False))

    def start(self, name):
        arguments = ["pi_companion", "club", "--port", self.port]
        if name != "club":
            arguments = ["tests.club.hasty_board", self.broker.url(name), self.folder / name, name[-1], self.may_resign]
        self.processes[name] = self.enter_context(subprocess.Popen([sys.executable, "-m", *map(str, arguments)]))
        self.callback(self.processes[name].kill)

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()

    def television(self):
        try:
            with self.client.stream("GET", "/feed") as feed:
                return json.loads(next(feed.iter_lines()).removeprefix("data: "))["parts"]["club"]
        except httpx.TransportError:
            return None

    def matches_at(self, board):
        with closing(Journal(self.folder / board / "journal.sqlite")) as journal:
            return [journal.match(number).match for number in journal.numbers()]

    def results_waiting_at(self, board):
        return len(json.loads((self.folder / board / "outbox.json").read_bytes())["waiting"])


def test_four_boards_finish_a_knockout_though_a_board_the_broker_and_the_club_are_each_killed(broker, tmp_path):
    boards = broker.users.boards
    with Night(broker, tmp_path) as night:
        for name in ["club", *boards]:
            night.start(name)
        until(night.television)
        draw = {"names": "\n".join(NAMES), "format": "knockout", "length": 1, "occasion": {"event": "Spring Open"}}
        night.client.post("/club/draw", json=draw).raise_for_status()
        until(lambda: all(len(each[0].games[0].turns) >= TURNS if (each := night.matches_at(b)) else 0 for b in boards))

        night.kill("table-1")
        until(lambda: [each["online"] for each in night.television()["boards"]] == [False, True, True, True])
        broker.kill()
        night.may_resign.touch()
        night.start("table-1")
        until(lambda: [night.results_waiting_at(board) for board in boards] == [1, 1, 1, 1])
        # The new broker takes the four results while no club is there to get them.
        night.kill("club")
        broker.start()
        until(lambda: not any(map(night.results_waiting_at, boards)))
        night.start("club")
        until(lambda: (shown := night.television()) and shown["tournament"]["fixtures"][-1]["winner"] is not None)

        standings = night.television()["tournament"]["standings"]
        archive = ZipFile(io.BytesIO(night.client.get("/club/matches.zip").content))
        played = [match for board in boards for match in night.matches_at(board)]

    won = Counter(match.terms.names[match.winner.number] for match in played)
    assert sorted(match.terms.occasion.round for match in played) == list("1111223")
    assert {line["name"]: line["won"] for line in standings} == {name: won[name] for name in NAMES}
    assert [(line["place"], line["won"], line["lost"]) for line in standings] == [
        *[(1, 3, 0), (2, 2, 1)],
        *[(3, 1, 1)] * 2,
        *[(5, 0, 1)] * 4,
    ]
    files = [archive.read(name) for name in archive.namelist() if name.endswith(".mat")]
    assert sorted(files) == sorted(write_mat(match).encode() for match in played)
    assert all(name.count("/") == 1 for name in archive.namelist())
    for file in files:
        (report,) = check_match(parse_mat(file.decode()))
        assert (report.points, report.warnings, report.illegal_plays) == (1, [], [])
        assert len(report.game.turns) >= TURNS
        assert b'; [Event "Spring Open"]' in file
