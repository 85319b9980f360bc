"""The real program, with Chromium as its camera."""

import pytest
from playwright.sync_api import expect, sync_playwright

from pi_companion.storage.reports import load_report, report_file
from tests.end_to_end.camera_game import CameraGame
from tests.end_to_end.chromium_camera import ChromiumCamera, find_chromium
from tests.end_to_end.running import Run
from tests.web.visiting import PATIENCE_MS


@pytest.fixture
def phone(tmp_path):
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield (camera := ChromiumCamera(playwright, tmp_path))
    assert camera.errors == []


def report_in_one_tap(page):
    page.get_by_role("link", name="To the table").click()
    for label in ("This was wrong", "They match"):
        expect(button := page.get_by_role("button", name=label)).to_be_in_viewport(ratio=1)
        button.click()
    expect(page.get_by_text("sent nowhere")).to_be_visible()
    page.evaluate("location.hash = '#/camera'")


def test_a_game_over_https_with_an_illegal_play_a_dropped_connection_and_a_call(phone):
    game = CameraGame(phone.show)
    with Run("--camera", "phone", "--host", "127.0.0.1", "--own-dice") as run:
        link = run.client.get("/links").json()["camera"]["link"]
        assert link.startswith("https://127.0.0.1:")
        phone.page.goto(link)
        expect(phone.page.locator(".said")).to_contain_text("The aim is good")
        game.begin(run)

        game.roll((3, 1))
        game.leave(game.position.play("13/8").result)
        game.press_done()
        assert game.verdict() == "illegal"
        report_in_one_tap(phone.page)
        about = load_report(report_file(1)).about
        assert (about.said.startswith("Illegal"), about.reproduced, about.is_labelled) == (True, True, True)
        game.move()
        game.press_done()
        assert game.is_accepted()

        game.roll()
        phone.context.set_offline(True)
        game.move()
        game.press_done()
        run.in_phase("obstructed")
        run.heard("The camera has stopped sending")
        phone.context.set_offline(False)
        assert game.is_accepted()
        run.heard("The camera works again")

        for interruption in ("document.querySelector('video').srcObject.getTracks()[0].stop()", "location.reload()"):
            game.roll()
            game.move()
            phone.page.evaluate(interruption)
            game.press_done()
            assert game.is_accepted()
            expect(phone.page.locator(".said")).to_contain_text("This is the table's camera")

        assert game.play_to_the_end() <= 3
        assert game.recorded_results() == game.results
        assert link.partition("#")[2] not in run.output
        assert "Traceback" not in run.output


def test_the_laptops_own_camera_is_chosen_on_the_page_and_needs_no_https(phone, home):
    CameraGame(phone.show)
    with Run() as run:
        phone.page.goto(str(run.client.base_url.copy_with(path="/", fragment="/device/camera")))
        phone.page.get_by_role("button", name="This computer's, through the browser").click()
        phone.page.get_by_role("button", name="Start the camera").click()
        run.in_phase("seating")
        assert run.client.get("/links").json() == {}
    assert 'camera = "browser"' in (home / "settings.toml").read_text()
    assert not (home / "certificate.pem").exists()
