"""Saves a live session as the events and pictures that `replay` takes."""

import json
from pathlib import Path

from msgspec import to_builtins

from pi_companion.arrays import Array
from pi_companion.board.layout import Layout
from pi_companion.errors import InputError
from pi_companion.language import N_
from pi_companion.messages import events
from pi_companion.messages.codec import dump_statement
from pi_companion.messages.notices import JournalNews
from pi_companion.value import Json

FORMAT_VERSION = 2
EVENTS_FILE = "events.jsonl"


def as_line(event: events.Event, now_ms: int, layout: Layout | None, corners: Array | None) -> Json:
    """What was read from a picture is left out, to be read again. A set-up keeps where its board was looked for."""
    line: Json
    match event:
        case events.Seen():
            line = {"event": "look"}
        case events.Glanced(_, orientation):
            line = {"event": "catch_up" if orientation else "glance"}
        case events.Watched(observation, moving, is_idle, is_last):
            line = {"event": "watch", "taken": observation.seconds, "moving": moving, "idle": is_idle, "last": is_last}
        case events.BoardSetUp():
            line = {
                "event": "calibrate",
                "layout": to_builtins(layout),
                "corners": None if corners is None else corners.tolist(),
            } | ({"vouched": True} if event.vouched else {})
        case _:
            line = dump_statement(event)
    return line | {"time": now_ms / 1000}


class Recorder:
    """Writes a live session into an empty folder: one line for each event, and its picture if it has one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pictures = 0
        self._stopped = False
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise InputError(f"{folder} is not empty. Record into a new folder.")
            self._append({"event": "version", "version": FORMAT_VERSION, "live": True})
        except OSError as error:
            raise InputError(f"Cannot record into {folder}: {error.strerror}. Choose another folder.") from None

    def write(self, line: Json, jpeg: bytes | None) -> list[JournalNews]:
        """A recording with a hole would replay wrongly, so the first failure ends it."""
        if self._stopped:
            return []
        try:
            if jpeg:
                self._pictures += 1
                line = line | {"image": f"{self._pictures:05}.jpg"}
                (self._folder / line["image"]).write_bytes(jpeg)
            self._append(line)
        except OSError as error:
            self._stopped = True
            return [JournalNews(N_("The recording has stopped. Play goes on."), False, str(error))]
        return []

    def _append(self, line: Json) -> None:
        with (self._folder / EVENTS_FILE).open("a", encoding="utf-8") as stream:
            print(json.dumps(line), file=stream)
