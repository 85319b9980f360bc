import socket
from contextlib import closing
from threading import Event, Thread, Timer

import httpx
import pytest
from starlette.responses import Response
from starlette.routing import Route

from pi_companion.messages import events
from pi_companion.messages.status import Phase
from pi_companion.simulator.table import SimulatedTable
from pi_companion.simulator.visitor import DemoCommand
from pi_companion.storage import settings
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.match_files.mat_check import check_file
from pi_companion.storage.saved_boards import load_board
from pi_companion.storage.settings import load_settings
from pi_companion.web.part import Part
from pi_companion.web.server.addresses import listen
from pi_companion.web.server.server import Page
from tests.web.serving import Served, pushes


@pytest.fixture
def served():
    with Served() as served:
        yield served


def test_a_tap_on_what_has_since_gone_does_nothing(served):
    served.begin()
    table = served.state()["parts"]["table"]
    (done,) = table["actions"]
    served.visitor.do(DemoCommand.PLAY, served.session.status)
    assert served.post("event", event=done["event"], step=table["step"]).status_code == 200
    roll = served.state()["parts"]["table"]["actions"][0]
    assert roll["label"] == "Roll"
    assert "moved on" in served.post("event", event=roll["event"], step=table["step"]).json()["error"]
    assert served.session.status.phase is Phase.BEFORE_ROLL


def test_all_parts_of_a_push_are_of_the_same_event():
    second_is_shown, may_go_on = Event(), Event()

    class Counter(Part):
        script = "counter.js"

        def __init__(self, name):
            self.name, self.events = name, 0

        def show(self, messages, status):
            if self.name == "second":
                second_is_shown.set()
                may_go_on.wait()
            self.events += 1

        def state(self):
            return {"events": self.events}

    with closing(Page([Counter("first"), Counter("second")], listen(settings.PageSettings(port=0)))) as page:
        Thread(target=page.show, args=([], None)).start()
        second_is_shown.wait()
        Timer(1, may_go_on.set).start()
        with (
            httpx.Client(base_url=page.addresses.urls[0], trust_env=False, timeout=60) as client,
            pushes(client) as states,
        ):
            assert next(states)["parts"] == {"first": {"events": 1}, "second": {"events": 1}}


def test_choices_are_kept_in_the_settings_file_with_its_comments(served, home):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_bytes('\ufeff# Mine\r\ncamera = "usb"\r\n[match]\r\nlength = 5 # Long\r\n'.encode())
    names = ['"]\\ #', "Őrs"]
    served.post("match", names=names, manner="strict")
    served.post("language", language="hu")
    served.post("speech", volume=0, by_sight=True)
    kept = load_settings()
    assert (kept.camera, kept.language, kept.speech.by_sight) == ("usb", "hu", True)
    assert kept.match == served.session.status.next_terms
    assert (list(kept.match.names), kept.match.length) == (names, None)
    assert "# Mine" in (home / "settings.toml").read_text(encoding="utf-8")
    assert served.state()["parts"]["scoreboard"]["headline"] == "Tábla felállítása"


def test_a_broken_settings_file_is_left_as_it_is(served, home):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text("camera = ")
    assert "could not be saved" in served.post("speech", volume=0).json()["error"]
    assert (home / "settings.toml").read_text() == "camera = "


def test_dragged_corners_are_checked_used_and_kept(served):
    view = served.client.get("/api/view").json()
    assert view["ready"]
    first, second, third, fourth = corners = view["corners"]
    assert served.post("aim", layout="classic", corners=[first, third, second, fourth]).status_code == 400
    assert served.post("aim", layout="classic", corners=corners).status_code == 200
    assert served.session.board_hint.corners == load_board(load_settings().board).corners == tuple(map(tuple, corners))
    served.post("aim")
    assert (served.session.board_hint.corners, load_settings().board) == (None, None)


def test_corners_dragged_on_a_grid_keep_the_grid_and_forgetting_them_keeps_no_layout(served):
    grid = load_layout("joompex")
    served.visitor.capture = SimulatedTable(grid, seed=2).photograph
    served.post("aim")
    assert served.post("aim", corners=served.client.get("/api/view").json()["corners"]).status_code == 200
    assert (load_board(load_settings().board).layout, load_settings().layout) == (grid, None)
    assert "not recognised" in served.post("aim", corners=[[0, 0], [0.2, 0], [0.2, 0.2], [0, 0.2]]).json()["error"]
    for name, kept in [("classic", None), ("joompex-spot", "joompex-spot")]:
        served.post("aim", layout=name, corners=served.session.board_hint.corners or [[0, 0], [1, 0], [1, 1], [0, 1]])
        served.post("forget-corners")
        assert (load_settings().board, load_settings().layout) == (None, kept)


def test_history_has_each_turn_its_disputed_picture_and_the_match_file(served, tmp_path):
    served.begin(length=3, names=("Ann", "Bob"))
    for command in (DemoCommand.CHEAT, DemoCommand.PLAY):
        served.visitor.do(command, served.session.status)
        served.do(events.Done())
    (listed,) = served.client.get("/api/matches").json()["matches"]
    _start, turn, _end = served.client.get(f"/api/matches/{listed['number']}").json()["games"][0]
    assert str(served.session.status.game.turns[0].play) == turn["notation"]
    assert served.client.get(f"/api/pictures/{turn['pictures'][0]}.jpg").content.startswith(b"\xff\xd8")
    (tmp_path / "got.mat").write_bytes(served.client.get(f"/api/matches/{listed['number']}.mat").content)
    assert check_file(tmp_path / "got.mat")[1][0].names == ("Ann", "Bob")
    assert served.client.get("/api/matches/before/1").json()["matches"] == []
    assert served.client.get(f"/api/matches/{'9' * 30}").status_code == 400


def test_closing_waits_for_a_picture_that_is_being_read():
    looking, may_finish, finished = Event(), Event(), Event()

    class Slow(Part):
        name, script = "slow", "slow.js"

        def routes(self):
            return [Route("/slow", self.work)]

        def work(self, request):
            looking.set()
            may_finish.wait()
            finished.set()
            return Response()

    page = Page([Slow()], listen(settings.PageSettings(port=0)))
    with socket.create_connection(("127.0.0.1", page.addresses.port)) as connection:
        connection.sendall(b"GET /api/slow HTTP/1.1\r\nHost: localhost\r\n\r\n")
        looking.wait()
        Timer(1.5, may_finish.set).start()
        page.close()
    assert finished.is_set()
