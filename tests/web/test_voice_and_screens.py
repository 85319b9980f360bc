"""The phone as the speaker, a television, and a checker left in the hand, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect

from pi_companion.hardware import speaker

PHONES_VOICES = """
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [
        { lang: "fi-FI", localService: true, name: "Finnish" },
        { lang: "hu-HU", localService: false, name: "Hungarian, from a server" },
    ];
    speechSynthesis.speak = ({ text, voice, onend }) => {
        if (!text) return;
        console.info(`${voice.name}: ${text}`);
        setTimeout(onend);
    };
"""
"""Chromium has no voices here, so these stand in for a phone's."""


@pytest.mark.skipif(not shutil.which(speaker.PROGRAM), reason="espeak-ng is not installed")
def test_a_phone_speaks_with_its_own_voice_or_else_plays_the_referees(program, visit):
    phone = visit(program("demo", "--seed", 2, "--port", 0, "--language", "fi").address, small_phone=True)
    page, spoken = phone.page, []
    page.on("console", lambda said: spoken.append(said.text))
    page.add_init_script(PHONES_VOICES)
    page.reload()
    phone.reads("Yritä huijata tuomaria")
    phone.press("Puhe")
    with page.expect_console_message(lambda said: said.text == "Finnish: Vaalea heittää 5 ja 4."):
        phone.press("Aloita peli")
    phone.reads("Vaalea siirtää: 5 ja 4")

    phone.open("Asetukset")
    phone.open("Kieli ja puhe")
    page.get_by_label("Kieli", exact=False).first.select_option("hu")
    phone.open("Asztal")
    phone.demo_command("Szegj szabályt")
    with page.expect_response("**/api/voice/*.wav") as sound:
        phone.press("Kész")
    phone.waits_for("illegal")
    phone.reads("Világos")
    assert page.request.get(sound.value.url).body().startswith(b"RIFF")
    assert not [each for each in spoken if each.startswith("Hungarian")]


def test_a_lifted_checker_drops_at_the_turns_end_and_a_grid_fits_a_television(program, visit):
    demo = program("demo", "--seed", 3, "--port", 0, "--layout", "joompex")
    player = visit(demo.address)
    page = player.page
    player.press("Start the game")
    player.demo_command("Move for me")
    page.mouse.click(*player.middle(6))
    expect(page.locator(".lifted")).to_have_count(1)
    player.press("Done")
    player.waits_for("before_roll")
    expect(page.locator(".lifted")).to_have_count(0)

    player.open("Scoreboard")
    expect(page.locator(".scoreboard .grid .label")).to_have_text("Bar")
    for width, height in [(1920, 1080), (1280, 720), (375, 553)]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight <= innerHeight]") == [width, True]

    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{demo.address}#/scoreboard/overlay")
    demo.stop()
    player.sees("No connection to the table")
