"""A new user with a small phone, who never scrolls."""

from playwright.sync_api import expect

from tests.web.visiting import Visit

SIZES = [{"width": 390, "height": 720}, {"width": 375, "height": 553}]
MIN_BOARD_PIXELS = 120
NEEDED = ".verdict h1, .lines > *, .dice-pad button, .next button, .tools button, nav a span"
"""The headline, the messages, and all that can be tapped next."""

HIDDEN = """(elements) => elements.filter((element) => {
    const box = element.getBoundingClientRect();
    const isOnTop = (y) => element.contains(document.elementFromPoint(box.x + box.width / 2, y));
    const fits = element.scrollWidth <= element.clientWidth + 1 && box.left >= 0 && box.right <= innerWidth;
    return element.checkVisibility() && box.height && !(isOnTop(box.top + 2) && isOnTop(box.bottom - 2) && fits);
}).map((element) => element.textContent)"""
"""The texts of those that are off the screen, cut short, or behind something else."""


class SmallPhone(Visit):
    """A visit that fails unless what it reads and taps is wholly in view, at each size, with nothing scrolled."""

    def at_each_size(self):
        for size in SIZES:
            self.page.set_viewport_size(size)
            assert self.page.evaluate("scrollY") == 0
            yield size

    def finds(self, locator):
        expect(locator).to_be_visible()
        for size in self.at_each_size():
            assert locator.evaluate_all(HIDDEN) == [], size
        return locator

    def press(self, label):
        self.finds(self.page.get_by_role("button", name=label, exact=True).first).click()

    def open(self, label):
        self.finds(self.page.get_by_role("link", name=label, exact=True)).click()

    def reads(self, text):
        """Waits for these words in the Table view, and checks all that is needed beside them."""
        self.sees(text, within=".verdict")
        for size in self.at_each_size():
            assert self.page.locator(NEEDED).evaluate_all(HIDDEN) == [], size
            assert self.page.locator(".stage").bounding_box()["height"] >= MIN_BOARD_PIXELS, size
