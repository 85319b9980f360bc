"""Setting a device up from a small phone: its camera and its pins."""

from playwright.sync_api import expect

from tests.web.small_phone import HIDDEN

SHORT_LAPTOP = {"width": 1000, "height": 620}
MIN_CODE_PIXELS = 128


def test_the_first_screen_leads_to_the_code_and_nothing_needs_scrolling(program, visit):
    run = program("run", "--camera", "phone", "--host", "127.0.0.1", "--port", 0)
    family = visit(run.address, small_phone=True)
    family.reads("Put the checkers as in the picture")
    expect(family.page.locator(".next .primary")).to_have_text("Connect the camera")
    family.press("Connect the camera")

    expect(family.page.locator("nav [aria-current]")).to_have_text("Set-up")
    code = family.finds(family.page.get_by_alt_text("The code for the camera's phone"))
    assert code.bounding_box()["height"] >= MIN_CODE_PIXELS
    use_this = family.finds(family.page.get_by_role("button", name="Use this device as the camera"))
    family.page.set_viewport_size(SHORT_LAPTOP)
    assert use_this.evaluate_all(HIDDEN) == []

    family.open("Table")
    family.press("Go on without the camera")
    family.finds(family.page.get_by_role("link", name="No camera is connected."))
    assert not any("Start it on the page" in text for text in family.page.locator("main").all_inner_texts())


def test_every_pin_is_in_view_with_the_button_that_saves_it(program, visit, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setenv("GPIOZERO_MOCK_PIN_CLASS", "mockpwmpin")
    run = program("run", "--camera", "none", "--port", 0, "--language", "hu")
    builder = visit(f"{run.address}#/device/wires", small_phone=True)
    builder.finds(builder.page.locator(".pins select").last)
    builder.finds(builder.page.get_by_role("button", name="Mentés"))
