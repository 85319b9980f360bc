from tests.storage.stored_transcript import stored_transcript


def test_doubtful_turns_are_settled_on_the_page(program, visit, tmp_path):
    file = tmp_path / "evening.mat"
    stored_transcript(file, "31 8/5 6/5", "51 13/7?", "21 24/21", video="<b>evening</b>.mp4", cut_short=2)
    person = visit(program("settle", "--port", 0).address, phone=True)
    person.page.get_by_text("<b>evening</b>.mp4").click()
    person.sees("Game 1, turn 2, at 0:01:05")
    assert person.page.locator("img.photo").evaluate("image => image.decode().then(() => image.naturalWidth)") == 64
    assert person.page.locator("form ~ div img.photo").count() == 1
    person.sees("The video ends in this turn")

    person.page.get_by_label("What was rolled?").select_option("4-3")
    person.press("Settle this turn")
    person.sees("That play is illegal with that roll.", within=".alerts")
    person.page.get_by_label("What was rolled?").select_option("4-2")
    person.page.get_by_label("What was played?").fill("12/6")
    person.press("Settle this turn")
    person.sees("no checker to move", within=".alerts")
    person.page.get_by_label("What was played?").fill("13/7")
    person.press("Settle this turn")

    person.sees("Game 1 stops before its end, at 1:01:40")
    person.sees("No picture was kept of this moment.")
    person.page.get_by_label("How did it end?").select_option(label="Béla resigns a gammon.")
    person.press("Settle this game")
    person.sees("Nothing is in doubt.", within="h1")
    person.page.get_by_text("Go through the turns").click()
    person.sees("Game 1, turn 1")
    assert "42: 13/" in file.read_text()
    assert "Wins 2 points" in file.read_text()

    person.page.get_by_label("What was rolled?").select_option("6-5")
    person.page.get_by_label("The play was illegal, and it stood.").check()
    person.press("Settle this turn")
    person.sees("Nothing is in doubt.", within="h1")
    assert "65: Illegal play" in file.read_text()
