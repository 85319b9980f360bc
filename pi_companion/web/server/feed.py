"""Pushes the page's state as server-sent events. Each holds the whole state, so a slow client just skips some."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress

from pi_companion import language
from pi_companion.web.part import Part

HEARTBEAT_SECONDS = 10
"""The browser takes a longer silence for a lost connection."""


class Feed:
    """The streams of state that open pages read. Paired phones get every part, and spectators the public ones."""

    def __init__(self, parts: Sequence[Part], loop: asyncio.AbstractEventLoop, *, on_network: bool) -> None:
        self._parts, self._loop, self._on_network = parts, loop, on_network
        self._changed = asyncio.Event()
        self._json_by_pairing: dict[bool, str] = {}
        self._closed = False

    def wake(self) -> None:
        """Pushes the state again if it has changed. Any thread may call this."""
        if not self._closed:
            self._loop.call_soon_threadsafe(self._publish)

    def close(self) -> None:
        self._closed = True
        self._loop.call_soon_threadsafe(self._publish)

    async def stream(self, is_paired: Callable[[], bool]) -> AsyncIterator[str]:
        sent, sent_at = "", self._loop.time()
        while not self._closed:
            changed, text = self._changed, self._as_json(is_paired())
            if text != sent or self._loop.time() - sent_at >= HEARTBEAT_SECONDS:
                yield f"data: {text}\n\n"
                sent, sent_at = text, self._loop.time()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(sent_at + HEARTBEAT_SECONDS):
                    await changed.wait()

    def _publish(self) -> None:
        self._changed.set()
        self._changed, self._json_by_pairing = asyncio.Event(), {}

    def _as_json(self, paired: bool) -> str:
        if paired not in self._json_by_pairing:
            shown = [part for part in self._parts if paired or part.public]
            parts = {part.name: part.state() for part in shown}
            scripts = {part.name: part.script for part in shown}
            about = {"paired": paired, "onNetwork": self._on_network, "language": language.chosen()}
            self._json_by_pairing[paired] = json.dumps(about | {"parts": parts, "scripts": scripts})
        return self._json_by_pairing[paired]
