"""The director's page, the television view and a board's own page, in a real browser."""

import re
from zipfile import ZipFile

import httpx
from playwright.sync_api import expect

KEY = "StreamKey12345"


def test_a_director_draws_a_board_joins_from_its_page_and_spectators_only_watch(broker, home, program, visit):
    (home / "settings.toml").write_text(f'[page]\noverlay_key = "{KEY}"\n[speech]\nvolume = 0\n')
    club = program("club", "--host", "0.0.0.0", "--port", 0)
    pairing_fragment = re.search(r"#\S+", "".join(club.printed))[0]
    board = program("run", "--camera", "none", "--port", 0, "--clock")
    director, table = visit(club.address + pairing_fragment, phone=True), visit(f"{board.address}#/broker", phone=True)
    television = visit(f"{club.address}#/tv")

    table.page.get_by_label("The line that").fill(broker.url("table-1"))
    table.press("Connect")
    table.sees("Connected to 127.0.0.1 as table-1")
    director.open("New draw")
    director.page.get_by_label("Players").fill("<b>Eve</b>\nVäinö")
    director.page.get_by_label("Event").fill("Spring Open")
    director.press("Make the draw")
    television.sees("<b>Eve</b>", ".club-board")

    table.open("Table")
    table.page.get_by_role("button", name=" against ").click()
    television.sees("Setting up", ".club-board")
    table.press("Options")
    table.press("Call the director")
    director.sees("table-1: Calls the director")

    table.press("Go on without the camera")
    table.page.get_by_role("button", name="plays light").first.click()
    table.waits_for("moving")
    stream = visit(f"{board.address}#/scoreboard/overlay/{KEY}")
    stream.sees("Spring Open · Round 1")
    stream.sees("%", ".chances")
    assert httpx.post(f"{board.address}api/chances", json={"key": "a guess"}, trust_env=False).status_code == 400
    expect(table.page.locator("main")).not_to_contain_text("%")

    table.open("Set-up")
    table.page.get_by_role("link", name="Correct the score or a clock").click()
    table.page.get_by_label("Väinö", exact=True).fill("4")
    table.press("Correct the score")
    expect(television.page.locator(".club-player", has_text="Väinö")).to_contain_text("4")
    table.page.goto(f"{board.address}#/corrections")
    table.page.get_by_label("Minutes").fill("44")
    table.press("Set the clock")
    table.sees("44:00")

    stranger = httpx.Client(base_url=f"{club.address}api/club/", trust_env=False)
    assert {stranger.post(path, json={}).status_code for path in ("draw", "result", "reopen")} == {401}
    assert stranger.get("matches.zip").status_code == 401
    expect(television.page.get_by_role("link", name="New draw")).to_have_count(0)

    director.page.locator(".club-fixture").click()
    director.page.get_by_label("Winner").select_option(label="Väinö")
    director.press("Save the result")
    television.sees("First place: Väinö")
    with director.page.expect_download() as download:
        director.open("Download all match files")
    archive = ZipFile(download.value.path())
    assert archive.read(*archive.namelist()).decode().startswith("1. Väinö: won 1, lost 0")
