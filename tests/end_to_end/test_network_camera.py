"""The real program, with a network camera that has a password."""

import json
import stat

import pytest

from tests.end_to_end.camera_game import CameraGame
from tests.end_to_end.running import Run
from tests.hardware.mjpeg_server import MjpegServer


@pytest.fixture
def camera():
    with MjpegServer() as server:
        yield server


def test_a_whole_game_from_a_stream_that_breaks_off_and_its_password_shows_nowhere(camera, tmp_path, home):
    game = CameraGame(camera.show)
    with Run("--camera", camera.address, "--own-dice", "--record", tmp_path / "evening") as run:
        game.begin(run)
        game.roll((6, 1))
        game.move()
        camera.is_on = False
        run.heard("camera does not answer")
        game.press_done()
        camera.is_on = True
        assert game.is_accepted()
        assert game.play_to_the_end() <= 3
        assert game.recorded_results() == game.results
        number = run.client.post("/report", json={}).json()
        assert run.client.get(f"/report/{number}").json()["reproduced"]
        run.client.post("/device/run", json={"action": "doctor"})
        run.until(lambda parts: len(parts["device"]["checkUp"]["checks"]) > 2)
        shown = [run.output, json.dumps(run.seen), run.client.get("/device/choices").text]
    stored = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    assert len(stored) > 20
    assert not any(b"s3cret" in each for each in (*stored, *map(str.encode, shown)))


@pytest.mark.parametrize(
    ("typed", "mistyped", "words"),
    [
        ("%40word", "", "refuses the name or the password"),
        ("/video", "/", "no MJPEG or RTSP video"),
        ("http://", "htp://", "begins with http://"),
        ("http://", "", "begins with http://"),
    ],
)
def test_a_wrong_address_is_explained_and_never_quoted(camera, command, typed, mistyped, words):
    error = command.refusal("run", "--port", 0, "--camera", camera.address.replace(typed, mistyped))
    assert (words in error, "s3cret" in error) == (True, False)


def test_an_address_that_is_typed_on_the_page_takes_over_and_is_stored_privately(camera, home):
    CameraGame(camera.show)
    with Run() as run:
        assert run.client.post("/device", json={"camera": "/etc/passwd"}).status_code == 400
        run.client.post("/device", json={"camera": camera.address}).raise_for_status()
        run.heard("Whoever plays light")
        assert run.client.get("/device/choices").json()["camera"] == "address"
    assert stat.S_IMODE((home / "settings.toml").stat().st_mode) == 0o600


@pytest.mark.parametrize("typed", ["camera = {}", 'camera = ["{}"]', '[camera]\nurl = "{}"', 'camera = "{}\\x"'])
def test_a_mistake_in_the_settings_does_not_quote_the_address(camera, command, tmp_path, typed):
    (file := tmp_path / "typed.toml").write_text(typed.format(camera.address))
    error = command.refusal("run", "--settings", file)
    assert ("typed.toml" in error, "s3cret" in error) == (True, False)
