"""Double taps in a real browser. The page's clock is stopped between the two halves, however slow the computer is."""

import pytest
from playwright.sync_api import expect

STOP_CLOCK = """() => {
    const now = performance.now();
    performance.now = () => now;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => performance.now(), configurable: true });
}"""
START_CLOCK = "() => delete performance.now"


def middle_of(player, label):
    button = player.page.get_by_role("button", name=label, exact=True).first
    button.click(trial=True)
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_twice(player, label, *, answer):
    """The second tap comes once the answer is on show, on the same spot and then on each of the new buttons."""
    page, sent = player.page, []
    spot = middle_of(player, label)
    page.evaluate(STOP_CLOCK)
    with page.expect_response("**/api/event"):
        page.touchscreen.tap(*spot)
    player.sees(answer)
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data))
    page.touchscreen.tap(*spot)
    for button in page.locator(".next button").all():
        button.tap(force=True)
    page.evaluate("fetch('api/words')")
    assert sent == []
    page.evaluate(START_CLOCK)


@pytest.fixture
def player(program, visit):
    player = visit(program("demo", "--seed", 2, "--port", 0).address, phone=True)
    player.press("Start the game")
    player.sees("Light to play 5 and 4")
    player.demo_command("Move for me")
    return player


def test_double_taps_on_done_double_and_take_each_act_once(player):
    tap_twice(player, "Done", answer="play is legal")
    tap_twice(player, "Double", answer="doubles")
    tap_twice(player, "Take", answer="Light takes")
    player.press("Roll")
    player.sees("Dark to play")


def test_a_second_enter_does_not_press_the_button_that_took_the_focus(player):
    page = player.page
    middle_of(player, "Done")
    page.get_by_role("button", name="Done", exact=True).focus()
    page.evaluate(STOP_CLOCK)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Roll", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    page.evaluate(START_CLOCK)
    player.press("Double")
    player.sees("doubles")


def test_a_button_that_slides_takes_taps_only_where_it_already_was(player):
    page = player.page
    page.evaluate(
        """async () => {
            const { guardTaps } = await import("./common/taps.js");
            const button = document.body.appendChild(document.createElement("button"));
            button.style.cssText = "position: fixed; z-index: 99; left: 0; top: 100px; width: 100px; height: 100px";
            window.taps = [];
            button.onclick = (event) => taps.push(event.clientY);
            window.slide = () => guardTaps(() => (button.style.top = "140px"));
        }"""
    )
    page.evaluate(STOP_CLOCK)
    page.evaluate("slide()")
    page.touchscreen.tap(50, 220)
    page.touchscreen.tap(50, 170)
    page.wait_for_function("() => taps.length")
    assert page.evaluate("taps") == [170]
