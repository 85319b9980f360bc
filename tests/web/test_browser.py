import re

from playwright.sync_api import expect

from pi_companion.web.server.pairing import PAIRING_FILE, stored_token

MARKUP = "<img src=x onerror=f()>"


def test_a_game_on_the_simulated_table_needs_no_scrolling_on_a_small_phone(program, visit, command):
    demo = program("demo", "--seed", 2, "--port", 0)
    player, spectator = visit(demo.address, small_phone=True), visit(f"{demo.address}#/scoreboard")
    spectator.page.get_by_label("Point numbers and notation").check()
    player.reads("This board and its picture are simulated")
    player.finds(player.page.get_by_alt_text("The simulated camera's picture"))
    player.finds(player.page.get_by_role("button", name="Learn to play"))
    player.press("Start the game")
    player.reads("Light to play 5 and 4")

    player.moves((24, 19), (13, 9))
    player.press("Done")
    player.reads("Dark has two or more checkers on the marked point")
    expect(player.page.locator(".todo .arrow")).to_have_count(2)
    player.press("Options")
    player.press("Lights and buttons")
    expect(player.page.get_by_role("img", name="Illegal: blinking")).to_be_visible()
    player.press("Close")
    player.demo_command("Put them back")
    player.moves((13, 9), (13, 8))
    player.reads("Drag your checkers")
    player.press("Done")
    player.reads("Light's play is legal")
    spectator.sees("Light played 5 and 4. 13/9 13/8")
    expect(spectator.page.locator(".arrow")).to_have_count(2)

    player.press("Undo")
    player.reads("Taken back")
    player.demo_command("Put them back")
    player.moves((24, 20), (13, 8))
    player.press("All that the referee sees")
    player.demo_command("Place one badly")
    player.press("Close")
    player.press("Done")
    player.reads("Is the real board as in this picture?")
    player.press("Yes")
    spectator.sees("24/20 13/8")

    spectator.page.route("**/api/feed", lambda route: route.abort())
    spectator.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    spectator.sees("Reconnecting", within=".alerts")
    spectator.sees("No connection to the table")
    player.press("Double")
    player.reads("Take, and play on for 2 points")
    player.press("Take")
    player.reads("Light takes, and has the cube at 2")
    expect(spectator.page.locator(".cube")).to_have_text("1")
    spectator.page.unroute("**/api/feed")
    expect(spectator.page.locator(".cube")).to_have_text("2")

    player.press("Roll")
    player.demo_command("Move for me")
    player.press("Done")
    player.reads("Light to roll")
    player.press("Resign")
    expect(player.page.get_by_role("radio", name="Light")).to_be_checked()
    player.page.get_by_role("radio", name="Dark").check()
    player.press("Offer to resign")
    player.reads("Accept, and win 2 points")
    player.press("Accept")
    player.reads("Light wins 2 points")
    player.demo_command("Set up the board")
    player.reads("Ready to play")
    spectator.sees("No doubling in this game")

    player.open("History")
    player.page.get_by_role("link", name=re.compile("Light 2 . 0 Dark")).click()
    player.sees("Dark resigns.")
    player.press("Next")
    player.sees("Light plays from the 24-point to the 20-point", within="[aria-live]")
    expect(player.page.get_by_alt_text("What the camera saw")).to_have_count(2)
    with player.page.expect_download() as download:
        player.page.get_by_role("link", name="Download .mat").click()
    assert [game["points"] for game in command.json("check", download.value.path())["games"]] == [2]


def test_a_phone_pairs_sets_up_a_match_and_outlives_a_restart(program, visit, home):
    referee = program("run", "--camera", "simulated", "--host", "0.0.0.0", "--port", 0)
    token = stored_token(home / PAIRING_FILE)
    phone, spectator = visit(f"{referee.address}#{token}", small_phone=True), visit(referee.address)
    page = phone.page
    phone.open("Set-up")
    assert token not in page.url
    phone.open("New match")
    phone.finds(page.get_by_label("First player", exact=True)).fill(MARKUP)
    page.locator("[name=dice]").select_option("own")
    page.get_by_text("Clocks, coaching and more").click()
    page.get_by_label("Game clocks").check()
    page.evaluate("scrollTo(0, 0)")
    phone.press("Start the match")
    phone.press(f"{MARKUP} plays light")
    spectator.sees(MARKUP)
    expect(spectator.page.get_by_role("link")).to_have_text(["pi-companion", "Pair"])
    expect(spectator.page.get_by_role("button")).to_have_count(0)

    phone.reads("Throw one die each")
    phone.press("3")
    phone.press("1")
    phone.reads(f"{MARKUP} to play 3 and 1")
    phone.press("Options")
    phone.press("Show the play")
    spectator.sees("Paused")
    for point in (8, 5):
        page.touchscreen.tap(*phone.middle(point))
    phone.place(6).press("Enter")
    expect(phone.place(5)).to_have_attribute("aria-label", "Point 5: 1 light, 0 dark")
    leftwards = phone.middle(5)[0] < phone.middle(6)[0]
    page.keyboard.press("ArrowLeft" if leftwards else "ArrowRight")
    page.keyboard.press("Enter")
    phone.press("Done")
    spectator.sees("played 3 and 1")
    expect(spectator.page.get_by_role("img", name=re.compile("2 on the 20-point"))).to_be_visible()
    phone.reads("Dark to roll")

    phone.open("Set-up")
    phone.open("Language and voice")
    page.get_by_label("Language").select_option("fi")
    phone.open("Pöytä")
    referee.stop()
    phone.sees("Yhdistetään uudelleen", within=".alerts")
    program("run", "--camera", "simulated", "--host", "0.0.0.0", "--port", referee.port)
    phone.reads("Lauta vastaa pöytäkirjaa")
    expect(page.locator(".offline")).to_have_count(0)
