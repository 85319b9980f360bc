import re

from playwright.sync_api import expect

from pi_companion.simulator.looks import PICTURE_SIZE

MARKUP = "<img src=x onerror=f()>"


def test_a_game_on_the_simulated_table(program, visit, command):
    demo = program("demo", "--seed", 2, "--port", 0)
    player, spectator = visit(demo.address), visit(f"{demo.address}#/scoreboard", phone=True)
    player.press("Seat A plays light")
    player.sees("Light rolls 5-4")

    player.moves((24, 19), (13, 9))
    player.press("Done")
    player.sees("Dark holds the 19-point")
    player.sees("from the 9-point to the 13-point")
    expect(player.page.get_by_role("img", name="Fault: blinking")).to_be_visible()
    player.deed("Put them back")
    player.moves((13, 9), (13, 8))
    player.press("Done")
    spectator.sees("Light plays 13/9 13/8")
    expect(spectator.page.locator(".arrow")).to_have_count(2)

    player.press("Undo")
    player.sees("Taken back: 13/9 13/8")
    player.deed("Put them back")
    player.moves((24, 20), (13, 8))
    player.deed("Place one badly")
    player.press("Done")
    player.waits_for("question")
    expect(player.page.get_by_alt_text("What the camera saw")).to_have_js_property("naturalWidth", PICTURE_SIZE[0])
    player.page.get_by_role("button", name="Did light play 24/20 13/8?").click()
    player.sees("Light plays 24/20 13/8")

    spectator.page.route("**/api/feed", lambda route: route.abort())
    spectator.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    spectator.sees("Reconnecting", within=".alerts")
    player.press("Double")
    player.press("Take")
    player.sees("Light takes, and has the cube at 2")
    expect(spectator.page.locator(".cube")).to_have_text("1")
    spectator.page.unroute("**/api/feed")
    expect(spectator.page.locator(".cube")).to_have_text("2")

    player.press("Roll")
    player.deed("Move for me")
    player.press("Done")
    player.press("Double")
    player.press("Pass")
    spectator.sees("Light wins 2 points")
    player.open("History")
    player.page.get_by_role("link", name=re.compile("A 2 . 0 B")).click()
    player.press("Next")
    player.sees("Light plays 24/20 13/8", within="[aria-live]")
    expect(player.page.get_by_alt_text("What the camera saw")).to_have_count(2)
    with player.page.expect_download() as download:
        player.open("Download .mat")
    assert [game["points"] for game in command.json("check", download.value.path())["games"]] == [2]


def test_a_phone_pairs_sets_up_a_match_and_outlives_a_restart(program, visit):
    referee = program("run", "--camera", "simulated", "--host", "0.0.0.0", "--port", 0)
    phone, spectator = visit(referee.address + referee.fragment, phone=True), visit(referee.address)
    page = phone.page
    phone.open("Set-up")
    assert referee.fragment not in page.url
    page.get_by_label("Player at seat A").fill(MARKUP)
    page.locator("[name=dice]").select_option("own")
    page.get_by_label("Game clocks").check()
    phone.press("Start the match")
    phone.press(f"{MARKUP} plays light")
    spectator.sees(MARKUP)
    expect(spectator.page.get_by_role("button")).to_have_text(["Pair"])

    phone.press("3")
    phone.press("1")
    phone.sees(f"{MARKUP} rolls 3-1")
    page.get_by_text("Corrections and more").click()
    phone.press("Enter the play")
    spectator.sees("Paused")
    for point in (8, 5):
        page.touchscreen.tap(*phone.middle(point))
    phone.place(6).press("Enter")
    expect(phone.place(5)).to_have_attribute("aria-label", "Point 5: 1 light, 0 dark")
    leftwards = phone.middle(5)[0] < phone.middle(6)[0]
    page.keyboard.press("ArrowLeft" if leftwards else "ArrowRight")
    page.keyboard.press("Enter")
    phone.press("Save")
    spectator.sees("plays 8/5 6/5")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    phone.open("Set-up")
    page.get_by_label("Language").select_option("fi")
    phone.open("Pöytä")
    referee.stop()
    phone.sees("Yhdistetään uudelleen", within=".alerts")
    program("run", "--camera", "simulated", "--host", "0.0.0.0", "--port", referee.port)
    phone.sees("Lauta vastaa pöytäkirjaa")
    expect(page.locator(".offline")).to_have_count(0)
