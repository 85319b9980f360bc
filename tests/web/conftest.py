import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.small_phone import SIZES, SmallPhone
from tests.web.visiting import PATIENCE_MS, Program, Visit

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own. A script error on any page fails the test."""
    visits = []

    def opened(address, phone=False, small_phone=False):
        if small_phone:
            visits.append(SmallPhone(browser, address, viewport=SIZES[0], has_touch=True))
        else:
            visits.append(Visit(browser, address, viewport=PHONE if phone else DESKTOP, has_touch=phone))
        return visits[-1]

    yield opened
    for each in visits:
        each.page.context.close()
    assert [error for each in visits for error in each.errors] == []


@pytest.fixture
def program():
    """Starts the real program, and waits for its page."""
    started = []

    def start(*arguments):
        started.append(Program(*arguments))
        return started[-1]

    yield start
    for each in started:
        each.stop()
