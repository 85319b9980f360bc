"""What the table asks of a sender and of a phone that wants to pair, over real HTTPS on loopback."""

import ssl
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from io import BytesIO
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import pytest
import segno

from pi_companion.hardware.cameras import CameraError
from pi_companion.hardware.cameras.browser import SILENCE_SECONDS, BrowserCamera
from pi_companion.pictures import to_jpeg
from pi_companion.session.session import Session
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage import settings
from pi_companion.storage.layouts import load_layout
from pi_companion.web.device import sender
from pi_companion.web.server import proof
from pi_companion.web.server.addresses import listen, listen_securely
from pi_companion.web.server.certificate import LIFETIME, own_certificate
from pi_companion.web.server.proof import CodeWatcher, code_for
from pi_companion.web.server.server import Page, SecureListener

GREY = to_jpeg(np.full((720, 1280, 3), 99, np.uint8))
SECRET = "1234567890-1234567890"


class Table(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.now, self.under_camera = 0.0, SimulatedTable(load_layout("classic"), seed=1).photograph()
        self.camera = BrowserCamera(lambda: self.now)
        part = sender.Sender(self.enter_context(Session(self.camera)), self.camera, is_phone=True)
        listener = listen(page := settings.PageSettings(host="127.0.0.1", port=0))
        secure = SecureListener(listen_securely(page, listener.getsockname()[1]), own_certificate(folder / "own.pem"))
        watcher = CodeWatcher(lambda: self.under_camera)
        self.page = self.enter_context(closing(Page([part], listener, secure=secure, watcher=watcher)))
        self._trust = ssl.create_default_context(cafile=folder / "own.pem")
        self._trust.check_hostname = False
        self.pool = self.enter_context(ThreadPoolExecutor())

    def phone(self, *, paired=True):
        address, _, token = self.page.pairing.camera_link.partition("?camera#")
        client = self.enter_context(
            httpx.Client(base_url=f"{address}api", verify=self._trust, trust_env=False, timeout=60)
        )
        if paired:
            client.post("/pair", json={"token": token}).raise_for_status()
        return client

    def capture(self):
        """Gives the picture that is to come, once it has been asked for."""
        self.camera.on_request = (asked := threading.Event()).set
        picture = self.pool.submit(self.camera.capture)
        assert asked.wait(60)
        return picture


def send(phone, jpeg=b"", **query):
    return phone.post(
        "/sender/picture", params={"sender": "one"} | query, content=jpeg, headers={"Content-Type": "image/jpeg"}
    )


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr(sender, "WAIT_SECONDS", 0.01)
    monkeypatch.setattr(proof, "FRESH_SECONDS", 0)
    with Table(tmp_path) as table:
        yield table


def test_an_unpaired_sender_is_refused_even_on_loopback(table):
    stranger = table.phone(paired=False)
    assert {
        each.status_code for each in (send(stranger, GREY), stranger.get("/links"), stranger.get("/sender/advice"))
    } == {401}
    with pytest.raises(CameraError, match="No camera is sending"):
        table.camera.capture()


def test_only_the_picture_that_was_asked_for_is_used(table):
    phone = table.phone()
    assert send(phone, GREY, number=1).json() is None
    picture = table.capture()
    request = send(phone, GREY, number=7).json()
    assert (request, picture.done()) == ({"number": 1, "side": 1600}, False)
    send(phone, GREY, number=1)
    assert picture.result().shape == (720, 1280, 3)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"not a picture", 400),
        (cv2.imencode(".png", np.zeros((99, 99), np.uint8))[1].tobytes(), 400),
        (to_jpeg(np.zeros((900, 1601), np.uint8)), 400),
        (GREY + bytes(sender.MAX_PICTURE_BYTES), 413),
    ],
    ids=["text", "png", "too wide", "too heavy"],
)
def test_a_picture_past_the_limits_is_refused_and_the_next_is_taken(table, body, status):
    send(phone := table.phone())
    picture = table.capture()
    assert send(table.phone(), body, number=1).status_code == status
    send(phone, GREY, number=1)
    assert picture.result().shape == (720, 1280, 3)


def test_a_second_phone_becomes_the_camera_only_by_choice_or_when_the_first_falls_silent(table):
    first, second = table.phone(), table.phone()
    send(first)
    assert send(second, sender="two").status_code == 409
    assert send(second, sender="two", **{"takes-over": ""}).status_code == 200
    assert send(first).status_code == 409
    table.camera.on_change = (news := []).append
    table.now += SILENCE_SECONDS + 1
    table.camera.check()
    assert send(first).status_code == 200
    assert [bool(trouble) for trouble in news] == [True, False]


def held_over_the_board(picture, code):
    """A phone's screen, as small as it is when it lies on a club board, and neither straight nor sharp."""
    segno.make(code, micro=False).save(png := BytesIO(), kind="png", scale=8, light="#e8e8f0", dark="#333")
    screen = cv2.imdecode(np.frombuffer(png.getvalue(), np.uint8), cv2.IMREAD_COLOR)
    placing = cv2.getRotationMatrix2D((0, 0), 20, 130 / len(screen)) + np.array([[0, 0, 500], [0, 0, 300]])
    shown = cv2.warpAffine(screen, placing, (1280, 720), picture.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    return cv2.GaussianBlur(shown, (0, 0), 0.8)


def test_only_the_phone_whose_code_the_camera_sees_is_paired(table):
    at_the_table, next_door = table.phone(paired=False), table.phone(paired=False)
    assert at_the_table.post("/pair-by-camera", json={"secret": SECRET}).json()["hasCamera"]
    assert at_the_table.get("/links").status_code == 401
    table.under_camera = held_over_the_board(table.under_camera, code_for(SECRET))
    assert "paired" not in next_door.post("/pair-by-camera", json={"secret": code_for(SECRET)}).json()
    assert at_the_table.post("/pair-by-camera", json={"secret": SECRET}).json() == {"paired": True}
    assert (at_the_table.get("/links").status_code, next_door.get("/links").status_code) == (200, 401)


def test_many_phones_that_want_to_pair_share_one_picture():
    clock, taken = SimpleNamespace(now=0), []
    watcher = CodeWatcher(lambda: taken.append(clock.now) or np.zeros((90, 90, 3), np.uint8), lambda: clock.now)
    for clock.now in (0, 0.5, 1, 2):
        assert not watcher.sees("1")
    assert taken == [0, 2]


def test_the_certificate_is_private_and_is_kept_until_it_expires_or_is_damaged(tmp_path):
    file = own_certificate(tmp_path / "own.pem")
    first = file.read_bytes()
    assert (stat.S_IMODE(file.stat().st_mode), own_certificate(file).read_bytes()) == (0o600, first)
    assert own_certificate(file, datetime.now(UTC) + LIFETIME + timedelta(days=1)).read_bytes() != first
    file.write_bytes(first[:-99])
    assert b"END PRIVATE KEY" in own_certificate(file).read_bytes()
