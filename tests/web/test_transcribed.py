"""The Videos tab, in a real browser."""

from playwright.sync_api import expect

from pi_companion.storage import transcripts
from tests.end_to_end.short_videos import short_video
from tests.storage.stored_transcript import stored_transcript

WIDTH_OF_PICTURE = "image => image.decode().then(() => image.naturalWidth)"


def choose(person, question, **option):
    person.page.get_by_label(question).select_option(**option)


def test_doubtful_turns_are_settled_on_the_page(program, visit, tmp_path):
    file = tmp_path / "evening.mat"
    stored_transcript(file, "31 8/5 6/5", "51 13/7?", "21 24/21", video="<b>evening</b>.mp4", cut_short=2)
    person = visit(program("settle", "--port", 0).address, phone=True)
    person.sees("Aino 0 \N{EN DASH} 0 Béla")
    person.page.get_by_text("<b>evening</b>.mp4").click()
    person.sees("Game 1, turn 2, at 0:01:05", within=".item")
    assert person.page.locator(".screen img").evaluate(WIDTH_OF_PICTURE) == 64
    person.sees("The video ends in this turn")

    choose(person, "Dice", value="4-3")
    person.sees("The play was illegal, and it stood.")
    person.press("Save")
    person.sees("That play is illegal with that roll.", within=".alerts")
    choose(person, "Dice", value="4-2")
    choose(person, "What was played?", label="Another play…")
    person.page.get_by_label("Write the play").fill("12/6")
    person.sees("no checker to move", within=".item")
    choose(person, "What was played?", label="13/7")
    person.press("Save")

    person.sees("The end of game 1, at 1:01:40", within=".item")
    person.sees("no picture was kept of this moment.")
    choose(person, "How did it end?", label="Béla resigns a gammon.")
    person.press("Save")
    person.sees("Nothing is in doubt.", within=".transcript header")
    person.sees("Aino wins a gammon", within=".item")
    assert "42: 13/" in file.read_text()
    assert "Wins 2 points" in file.read_text()

    person.page.locator(".turns button").first.click()
    person.sees("Game 1, turn 1", within=".item")
    choose(person, "Dice", value="6-5")
    person.page.get_by_label("The play was illegal, and it stood.").check()
    person.press("Save")
    person.sees("6-5", within=".turns")
    person.sees("Game 1, turn 1", within=".item")
    assert "65: Illegal play" in file.read_text()


def test_turns_and_doubles_are_inserted_removed_and_undone_without_losing_the_place(program, visit, tmp_path):
    first = stored_transcript(file := tmp_path / "evening.mat", "31 8/5 6/5?", "61 13/7 8/7", "21 13/10", "42 8/4 6/4")
    person = visit(program("settle", "--port", 0).address + "#/videos/1/1/2")
    person.press("Remove this")
    person.sees("Béla has no turn here.", within=".item")
    person.press("Insert a turn")
    choose(person, "Dice", value="6-5")
    choose(person, "What was played?", label="Another play…")
    for point in (24, 13):
        person.page.locator(f'.item [data-point="{point}"]').click(force=True)
    expect(person.page.get_by_label("Write the play")).to_have_value("24/13")
    person.press("Insert")
    person.sees("Game 1, turn 3", within=".item")

    person.press("Insert a double")
    person.press("Insert")
    person.sees("Aino doubles to 2. Béla takes", within=".turns")
    assert ["65: 24/18 18/13" in file.read_text(), "Takes" in file.read_text()] == [True, True]
    person.page.get_by_role("link", name="Back").click()
    person.page.get_by_text("evening.mp4").click()
    person.sees("Game 1, turn 3", within=".item")

    for after_undo in ("Aino plays 13/10", "Béla has no turn here.", "Béla plays 13/7 8/7"):
        with person.page.expect_response("**/correct"):
            person.press("Undo")
        person.sees(after_undo, within=".item")
    assert (transcripts.load(1), file.read_bytes()) == (first, first.mat)


def test_a_match_in_two_files_is_uploaded_transcribed_watched_and_deleted(program, visit, tmp_path, home):
    files = [tmp_path / "part 10.mkv", tmp_path / "part 9.mkv"]
    short_video(4, turns=2).write(files[0])
    files[1].write_bytes(files[0].read_bytes())
    person = visit(program("settle", "--port", 0).address, phone=True)
    person.open("Transcribe a video")
    person.page.get_by_label("Choose the video").set_input_files(files)
    person.page.get_by_label("Light in game 1").fill("Aino")
    choose(person, "What was played for?", label="Match to 5")
    person.press("Upload and transcribe")
    person.sees("Transcribing. You may close this page.")
    person.sees("Match to 5", within=".matches")
    person.page.get_by_text("part 9.mkv, part 10.mkv").click()

    person.page.locator(".turns button").first.click()
    picture = person.page.locator(".screen img")
    person.sees("Game 1, turn 1", within=".item")
    person.sees("0:00:", within=".caption")
    assert picture.evaluate(WIDTH_OF_PICTURE) == 960
    at_the_throw = picture.get_attribute("src")
    person.press("Play the video")
    expect(picture).not_to_have_attribute("src", at_the_throw)
    picture.click()
    expect(picture).to_have_css("scale", "2.6")
    with person.page.expect_download() as download:
        person.page.get_by_role("link", name="Download .mat").last.click()
    assert download.value.suggested_filename == "video-1-Aino-Dark.mat"
    assert " 5 point match" in download.value.path().read_text()

    person.press("Delete")
    person.sees("Film a match")
    assert [*home.glob("transcripts/*"), *home.glob("uploads/*")] == []
