"""Limits on open connections, which uvicorn does not set by itself."""

import asyncio
import logging

from uvicorn.protocols.http.h11_impl import H11Protocol

MAX_CONNECTIONS = 200
MAX_CONNECTIONS_A_CLIENT = 48
CLIENT_TIMEOUT_SECONDS = 20.0
"""How long a client may take to finish its request, or to read what waits for it."""
IDLE_SECONDS = 20
"""How long a connection stays open between two requests.

Many clients reuse a connection for 5 s, and a request that crosses its closing is lost.
"""

log = logging.getLogger(__name__)


class LimitedConnection(H11Protocol):
    """An HTTP connection that is cut off if there are too many, or if its client is too slow."""

    _deadline: asyncio.TimerHandle | None = None

    @property
    def peer(self) -> str | None:
        return self.client[0] if self.client else None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        peers = [each.peer for each in self.connections if isinstance(each, LimitedConnection)]
        if len(peers) > MAX_CONNECTIONS or peers.count(self.peer) > MAX_CONNECTIONS_A_CLIENT:
            transport.abort()
        self._update_deadline()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._update_deadline()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._update_deadline()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._update_deadline()

    def shutdown(self) -> None:
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._deadline:
            self._deadline.cancel()

    def _cut_off(self) -> None:
        if self.flow.write_paused:
            log.warning("A phone had stopped reading the page, and was cut off. It reconnects when it wakes.")
        self.transport.abort()

    def _update_deadline(self) -> None:
        """The timeout runs only while the server is waiting for the client."""
        answering = self.cycle and not self.cycle.more_body and not self.cycle.response_complete
        if self.flow.write_paused or not answering:
            self._deadline = self._deadline or self.loop.call_later(CLIENT_TIMEOUT_SECONDS, self._cut_off)
        elif self._deadline:
            self._deadline.cancel()
            self._deadline = None
