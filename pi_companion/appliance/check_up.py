"""Runs the doctor or the wiring test beside a live table, for the page to show and answer."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from pi_companion.appliance.doctor import TITLES, Check
from pi_companion.appliance.wiring import try_panel, try_speech
from pi_companion.hardware.gpio import has_pins
from pi_companion.hardware.panel import Panel
from pi_companion.language import _
from pi_companion.storage.settings import Settings
from pi_companion.value import Json

ANSWER_SECONDS = 120.0
"""A test that is left for this long ends, so that the buttons work again."""


class _StoppedError(Exception):
    """The builder has stopped the test, or has gone."""


class CheckUp:
    """One run of checks at a time, on a thread of its own. `on_change` is called whenever there is more to show."""

    def __init__(self, settings: Settings, panel: Panel, doctor: Callable[[], Iterator[Check]]) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._settings, self._panel, self._doctor = settings, panel, doctor
        self._running = threading.Lock()
        self._stopped = threading.Event()
        self._answers: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._checks: list[Check] = []
        self._prompt, self._is_question = "", False

    def state(self) -> Json:
        return {
            "running": self._running.locked(),
            "prompt": self._prompt,
            "isQuestion": self._is_question,
            "checks": [{"title": _(TITLES[each.name]), "ok": each.ok, "advice": each.advice} for each in self._checks],
        }

    def examine(self) -> None:
        self._start(self._doctor())

    def try_wiring(self) -> None:
        self._start(self._wiring_checks())

    def answer(self, prompt: str, yes: bool) -> None:
        """An answer to any question but the one that is open is dropped."""
        if self._is_question and prompt == self._prompt:
            self._is_question = False
            self._answers.put(yes)

    def stop(self) -> None:
        self._stopped.set()
        self._answers.put(False)

    def close(self) -> None:
        self.on_change = lambda: None
        self.stop()
        self._running.acquire()

    def _wiring_checks(self) -> Iterator[Check]:
        if has_pins():
            yield from try_panel(self._panel, self._settings.pins, self._tell, self._ask)
        yield try_speech(self._settings.sound_card, self._ask)

    def _start(self, checks: Iterator[Check]) -> None:
        if self._running.acquire(blocking=False):
            self._checks, self._answers = [], queue.SimpleQueue()
            self._stopped.clear()
            threading.Thread(target=self._run, args=[checks], name="check-up", daemon=True).start()

    def _run(self, checks: Iterator[Check]) -> None:
        try:
            with suppress(_StoppedError):
                for check in checks:
                    self._checks = [*self._checks, check]
                    self.on_change()
        finally:
            self._prompt, self._is_question = "", False
            self._running.release()
            self.on_change()

    def _tell(self, prompt: str, *, is_question: bool = False) -> None:
        if self._stopped.is_set():
            raise _StoppedError
        self._prompt, self._is_question = prompt, is_question
        self.on_change()

    def _ask(self, question: str) -> bool:
        self._tell(question, is_question=True)
        with suppress(queue.Empty):
            yes = self._answers.get(timeout=ANSWER_SECONDS)
            if not self._stopped.is_set():
                return yes
        raise _StoppedError
