import socket
import stat
import time
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import httpx
import pytest

from pi_companion.match.terms import Seat
from pi_companion.messages import notices
from pi_companion.messages.announcements import Menu, MenuItem
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.status import Phase
from pi_companion.storage.settings import PageSettings
from pi_companion.web.server import connections, guard, server
from pi_companion.web.server.addresses import listen
from pi_companion.web.server.guard import RateLimiter
from pi_companion.web.server.pairing import WINDOW_SECONDS, Pairing
from tests.web.serving import Served, pushes

PRIVATE_GETS = ["view", "look.jpg", "matches", "matches/1", "matches/1.mat", "pictures/1.jpg", "voice/1.wav", "unknown"]
PRIVATE_POSTS = ["event", "button", "position", "aim", "match", "language", "speech", "unpair", "names"]
UNDO = {"event": {"event": "undo"}}


@pytest.fixture
def local():
    with Served() as served:
        yield served


@pytest.fixture
def networked():
    with Served("0.0.0.0") as served:
        yield served


def connect(served):
    return served.enter_context(socket.create_connection(("127.0.0.1", served.port), timeout=60))


def is_cut_off(connection):
    try:
        return connection.recv(1) == b""
    except ConnectionResetError:
        return True


def test_it_listens_on_loopback_unless_told_otherwise():
    with listen(PageSettings()) as first, listen(PageSettings()) as second:
        assert first.getsockname()[0] == second.getsockname()[0] == "127.0.0.1"


def test_a_port_that_was_asked_for_and_is_taken_is_a_plain_error(local, command):
    assert "already in use" in command.refusal("demo", "--port", local.port)


def test_a_spectator_gets_the_drawn_board_and_nothing_else(networked):
    client = networked.client
    assert list(networked.state()["parts"]) == ["scoreboard", "overlay"]
    assert list(networked.state()["parts"]["overlay"]) == ["event", "moment"]
    assert {client.get(f"/api/{path}").status_code for path in PRIVATE_GETS} == {401}
    assert {client.post(f"/api/{path}", json={}).status_code for path in PRIVATE_POSTS} == {401}
    assert client.get("/api/feed/../view").status_code == client.get("/%61pi/view").status_code == 401
    assert client.get("/..%2fserver.py").status_code == 404


def test_the_token_pairs_and_outlasts_a_restart(networked, home):
    assert networked.post("pair", token="x" * 22).status_code == networked.post("pair", token="ő").status_code == 403
    paired = networked.post("pair", token=networked.token)
    assert {"httponly", "samesite=strict"} <= set(paired.headers["set-cookie"].lower().split("; "))
    assert networked.post("event", **UNDO).status_code == 200
    assert "table" in networked.state()["parts"]
    assert Pairing(home / "pairing.json").token == networked.token
    assert stat.S_IMODE((home / "pairing.json").stat().st_mode) == 0o600


def test_the_menu_lets_one_phone_pair_without_the_token(networked):
    heard = []
    networked.session.add_output(SimpleNamespace(show=lambda messages, status: heard.extend(messages)))
    assert networked.post("pair").status_code == 403
    while Menu(MenuItem.PAIR) not in heard:
        networked.do(Press(Seat.A, Gesture.BOTH_SIDES))
    networked.do(Press(Seat.A, Gesture.MAIN_HOLD))
    assert heard[-1] == notices.PairingOpen(networked.page.addresses.urls[0], networked.page.pairing.code_link)
    assert networked.post("pair").status_code == 200
    assert networked.another_client().post("/api/pair", json={}).status_code == 403


def test_the_pairing_window_closes_by_itself():
    now = [0]
    pairing = Pairing(clock=lambda: now[0])
    pairing.open_window()
    now[0] = WINDOW_SECONDS
    assert not pairing.claim_window()


def test_unpairing_the_others_also_ends_what_they_are_being_sent(networked):
    other = networked.another_client()
    for client in (other, networked.client):
        client.post("/api/pair", json={"token": networked.token})
    with pushes(other) as states:
        assert next(states)["paired"]
        networked.post("unpair")
        assert not next(states)["paired"]
    assert (networked.state()["paired"], other.get("/api/view").status_code) == (True, 401)


def test_a_strangers_host_name_is_refused(local):
    def status(served, host):
        return served.client.get("/", headers={"Host": f"{host}:{served.port}"}).status_code

    own = f"{socket.gethostname()}.local"
    assert [status(local, host) for host in ("localhost", "[::1]", "evil.example", own, "[")] == [200, 200, *[421] * 3]
    with Served("0.0.0.0", names=["table.example"]) as named:
        hosts = own.upper(), "table.example", "192.0.2.7", f"{own}.evil.example"
        assert [status(named, host) for host in hosts] == [200, 200, 200, 421]


def test_another_sites_request_is_refused(local):
    def status(origin):
        return local.client.post("/api/event", json=UNDO, headers={"Origin": origin}).status_code

    origins = f"http://127.0.0.1:{local.port}", "http://evil.example", "http://127.0.0.1:1", "null"
    assert list(map(status, origins)) == [200, 403, 403, 403]
    assert local.client.post("/api/event", data={"event": "undo"}).status_code == 415
    assert "frame-ancestors 'none'" in local.client.get("/").headers["content-security-policy"]


def test_a_large_request_is_refused(local):
    headers, large = {"Content-Type": "application/json"}, b" " * (guard.MAX_BODY_BYTES + 1)
    for content in (large, iter([large])):
        assert local.another_client().post("/api/event", content=content, headers=headers).status_code == 413
    connection = connect(local)
    connection.sendall(b"GET / HTTP/1.1\r\nX: " + b"x" * 100_000)
    assert connection.recv(12) == b"HTTP/1.1 400"


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("event", {"event": {"event": "thrown", "dice": [6, 6]}}),
        ("event", {"event": {"event": ["roll"]}}),
        ("event", {"event": {"event": "roll", "player": "light", "dice": "31"}}),
        ("position", {"light": [15] * 26, "dark": [0] * 26, "player": "light", "is_play": False}),
        ("aim", {"layout": "/etc/hostname.toml"}),
        ("match", {"names": ["", "B"]}),
        ("language", {"language": "../fi"}),
        ("speech", {"volume": 101}),
        ("button", []),
    ],
)
def test_a_request_that_makes_no_sense_is_refused_in_words(local, path, body):
    answer = local.client.post(f"/api/{path}", json=body)
    assert (answer.status_code, local.session.busy) == (400, False)
    assert answer.json()["error"]


def test_a_flood_of_requests_is_refused(networked, monkeypatch):
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 0)
    guesses = [networked.post("pair", token="guess").status_code for _ in range(11)]
    assert guesses == [403] * 10 + [429]


def test_the_rate_limit_is_each_clients_own_and_refills():
    now = [0]
    limiter = RateLimiter(lambda: now[0])
    assert limiter.spend("one", guard.BURST_REQUESTS)
    assert (limiter.spend("one", 1), limiter.spend("other", 1)) == (False, True)
    now[0] = 1
    assert limiter.spend("one", guard.REQUESTS_A_SECOND)


def test_a_crowd_of_spectators_cannot_shut_the_players_out(networked, monkeypatch):
    monkeypatch.setattr(server, "MAX_FEEDS", 1)
    networked.post("pair", token=networked.token)
    with pushes(networked.another_client()) as states:
        next(states)
        assert networked.another_client().get("/api/feed").status_code == 503
        assert networked.state()["paired"]


@pytest.mark.parametrize("limit", ["MAX_CONNECTIONS", "MAX_CONNECTIONS_A_CLIENT"])
def test_too_many_connections_are_cut_off(local, monkeypatch, limit):
    monkeypatch.setattr(connections, limit, 2)
    monkeypatch.setattr(connections, "CLIENT_TIMEOUT_SECONDS", 600)
    first, _second, third = (connect(local) for _ in range(3))
    assert is_cut_off(third)
    first.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert first.recv(12) == b"HTTP/1.1 200"


def test_a_request_that_is_never_finished_is_cut_off(local, monkeypatch):
    monkeypatch.setattr(connections, "CLIENT_TIMEOUT_SECONDS", 0.2)
    silent, stalled = connect(local), connect(local)
    stalled.sendall(b"POST /api/event HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n")
    stalled.sendall(b"Content-Length: 50\r\n\r\n{")
    assert is_cut_off(silent)
    assert is_cut_off(stalled)


def test_an_idle_connection_outlasts_the_time_for_which_clients_reuse_it(local):
    with closing(HTTPConnection("127.0.0.1", local.port)) as client:
        client.request("GET", "/")
        client.getresponse().read()
        time.sleep(httpx.Limits().keepalive_expiry + 0.5)
        client.request("GET", "/")
        assert client.getresponse().status == 200


def test_a_client_that_never_reads_holds_nobody_up_and_is_cut_off(local, monkeypatch):
    monkeypatch.setattr(server, "MAX_FEEDS", 2)
    with pushes(local.client) as states:
        next(states)
        monkeypatch.setattr(connections, "CLIENT_TIMEOUT_SECONDS", 0.5)
        connect(local).sendall(b"GET /api/feed HTTP/1.1\r\nHost: localhost\r\n\r\n")
        for number in range(12):
            local.do(notices.JournalNews(f"{number}" + "x" * 300_000, False))
            assert any(state["parts"]["table"]["lines"][-1]["text"].startswith(f"{number}x") for state in states)
        local.begin()
        assert local.session.status.phase is Phase.MOVING
        one_more = local.another_client()
        for _ in range(200):
            with one_more.stream("GET", "/api/feed") as feed:
                if feed.status_code == 200:
                    return
            time.sleep(0.1)
    pytest.fail("Its place was never freed.")
