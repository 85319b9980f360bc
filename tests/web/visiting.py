"""The real program in a process of its own, and a person at its page."""

import re
import subprocess
import sys
import threading

from playwright.sync_api import expect

PATIENCE_MS = 90_000


class Program:
    """A pi-companion command that serves the page, running in a process of its own."""

    def __init__(self, *arguments):
        command = [sys.executable, "-m", "pi_companion", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        self.printed = []
        for line in self.process.stdout:
            self.printed.append(line)
            if found := re.search(r"http://\S+:(\d+)/", line):
                self.port = int(found[1])
                break
        else:
            raise AssertionError("".join(self.printed))
        self.address = f"http://127.0.0.1:{self.port}/"
        threading.Thread(target=self.printed.extend, args=[self.process.stdout], daemon=True).start()

    def stop(self):
        self.process.terminate()
        self.process.wait()
        assert "Traceback" not in "".join(self.printed), "".join(self.printed)


class Visit:
    """A person with the page open in a browser of their own. Script errors are collected in `errors`."""

    def __init__(self, browser, address, **device):
        self.page, self.errors = browser.new_context(reduced_motion="reduce", **device).new_page(), []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", self._note_if_error)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(address)

    def _note_if_error(self, logged):
        if re.search("Error|Content Security", logged.text):
            self.errors.append(logged)

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).first.click()

    def demo_command(self, label):
        """Presses a button that acts on the simulated table, and waits until it has acted."""
        with self.page.expect_response("**/demo/command"):
            self.press(label)

    def open(self, tab):
        self.page.get_by_role("link", name=tab, exact=True).click()

    def sees(self, text, within="main"):
        expect(self.page.locator(within).first).to_contain_text(text, use_inner_text=True, ignore_case=True)

    def waits_for(self, phase):
        expect(self.page.locator(".verdict")).to_have_attribute("data-phase", phase)

    def place(self, point):
        return self.page.locator(f'.stage [data-point="{point}"]')

    def middle(self, point):
        self.place(point).scroll_into_view_if_needed()
        box = self.place(point).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, end):
        """Drags a checker between two points, given in the mover's numbering."""
        mouse = self.page.mouse
        mouse.move(*self.middle(start))
        mouse.down()
        mouse.move(*self.middle(end), steps=2)
        mouse.up()

    def moves(self, *steps):
        """Drags checkers on the simulated table, and waits until each has moved there."""
        for start, end in steps:
            with self.page.expect_response("**/demo/move"):
                self.drag(start, end)
