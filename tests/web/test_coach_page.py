"""A new user's first lesson, first turns against the Pi and first review, in Chromium."""

import pytest
from playwright.sync_api import expect

from pi_companion.coach.gnubg_child import find_gnubg
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.referee.scripted_game import ScriptedGame


@pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
def test_a_lesson_a_game_against_the_pi_and_a_review(program, visit, tmp_path):
    novice = visit(program("demo", "--port", 0, "--seed", 3).address, small_phone=True)
    novice.open("Coach")
    novice.open("Start the lesson: Moving")
    novice.sees("You win by bringing all of yours round the board")
    novice.press("Try it on the board")
    novice.waits_for("moving")
    novice.reads("You have rolled a 6 and a 1")
    novice.reads("Drag the checkers, and then tap Done.")
    expect(novice.page.get_by_role("button", name="Move for me")).to_have_count(0)
    novice.moves((13, 7), (6, 5))
    novice.press("Done")
    novice.reads("it is not the answer")
    novice.demo_command("Put them back")
    novice.press("Hint")
    expect(novice.page.locator(".sheet .choices button")).to_have_text(["What can move?", "Best play"])
    novice.press("Best play")
    novice.reads("The answer: from 13 to 7")
    novice.moves((13, 7), (8, 7))
    novice.press("Done")
    novice.reads("Right!")
    novice.press("Next lesson")
    novice.sees("you move that number four times")
    novice.press("Try it on the board")
    expect(novice.page.locator(".badge.light")).to_have_text("\N{MINUS SIGN}2")
    novice.demo_command("Set up the board")
    novice.waits_for("moving")

    novice.open("Coach")
    novice.sees("Start the lesson: Doubles")
    novice.open("Play against the Pi")
    novice.finds(novice.page.get_by_label("Your name")).fill("<b>Ann")
    novice.press("Play the Pi")
    novice.press("Start the game")
    novice.reads("Coaching is on for <b>Ann, with GNU Backgammon")
    novice.press("Hint")
    novice.press("Top plays")
    novice.reads(": wins")
    novice.moves((6, 2), (6, 3))
    novice.press("Done")
    novice.reads("take it back?")
    novice.press("Play on")
    novice.reads("Please move for the Pi")
    novice.demo_command("Move for me")
    novice.press("Done")
    novice.waits_for("before_roll")

    novice.open("History")
    novice.page.locator(".matches a").click()
    novice.press("Review")
    novice.sees("Performance rating")
    novice.page.get_by_role("link", name="Game 1, turn 1").click()
    novice.sees("Chosen: from the 6-point to the 3-point and from the 6-point to the 2-point.")
    novice.open("Coach")
    novice.sees("Practise 1 mistake")

    table = ScriptedGame((3, 1), names=("Åsa", "Bob"))
    table.begin()
    table.play("6/3 6/5")
    (file := tmp_path / "match.mat").write_bytes(
        ("; a long preface\n" * 1000 + write_mat(table.match)).encode("latin-1")
    )
    novice.page.locator("input[type=file]").set_input_files(file)
    novice.sees("Åsa against Bob")
