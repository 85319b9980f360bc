"""The token that lets a phone control the game and see the camera."""

import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from pi_companion.errors import InputError
from pi_companion.storage.files import write_whole
from pi_companion.storage.typed_files import load_json
from pi_companion.value import Value

PAIRING_FILE = "pairing.json"
TOKEN_BYTES = 16
WINDOW_SECONDS = 120

log = logging.getLogger(__name__)


class _PairingFile(Value):
    version: Literal[1]
    token: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{22}$")]


class Pairing:
    """The pairing token, and the short time in which one phone may have it without scanning a code."""

    def __init__(self, file: Path | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        """With a file, phones stay paired through a restart."""
        self._file, self._clock = file, clock
        self._open_until = float("-inf")
        self.token = (stored_token(file) if file else None) or self.renew()

    def admits(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def open_window(self) -> None:
        self._open_until = self._clock() + WINDOW_SECONDS

    def claim_window(self) -> bool:
        """Closes the window for pairing, and says whether it was open."""
        was_open, self._open_until = self._clock() < self._open_until, float("-inf")
        return was_open

    def renew(self) -> str:
        """Makes a new token, which unpairs every phone."""
        self.token = secrets.token_urlsafe(TOKEN_BYTES)
        try:
            if self._file:
                write_whole(self._file, msgspec.json.encode(_PairingFile(version=1, token=self.token)), 0o600)
        except InputError as error:
            log.warning("Phones will have to pair again after a restart: %s", error)
        return self.token


def stored_token(file: Path) -> str | None:
    try:
        return load_json(file, _PairingFile).token
    except (OSError, InputError):
        return None
