"""The referee's events for Python programs. The camera's libraries are loaded only once an event is asked for."""

import subprocess
import sys
from collections.abc import Generator
from typing import Any

import msgspec

from pi_companion.match.terms import Terms
from pi_companion.messages.script_events import ScriptEvent
from pi_companion.messages.validation import check
from pi_companion.session.script_output import ScriptOutput


def simulated_events(seed: int = 0, *, layout: str = "classic", **terms: Any) -> Generator[ScriptEvent, None, None]:
    """The events of one game or match on the simulated table, as fast as it can be played. Nothing is stored.

    `terms` are the keys of `[match]` in the settings, such as `length=3`. A bad one raises ValueError.
    """
    from pi_companion.session.simulated_match import scripted_steps
    from pi_companion.storage.layouts import load_layout

    agreed = check(terms, Terms)
    if agreed.hands_free:
        raise ValueError("These scripted players press the buttons. Leave out hands_free.")
    waiting: list[ScriptEvent] = []
    for _ in scripted_steps(load_layout(layout), seed, agreed, [ScriptOutput(waiting.append)]):
        yield from waiting
        waiting.clear()


def live_events(*arguments: str) -> Generator[ScriptEvent, None, None]:
    """The events of `pi-companion run` with these arguments, which referees until the generator is closed.

    It runs in a process of its own, so a slow script never holds up the table. If it fails, it says why on standard
    error, and `subprocess.CalledProcessError` is raised.
    """
    command = [sys.executable, "-m", "pi_companion", "run", "--json", *arguments]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield from map(msgspec.json.Decoder(ScriptEvent).decode, process.stdout)
            process.wait()
        finally:
            process.terminate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
