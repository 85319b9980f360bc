"""Where an MQTT broker is, and how to sign in to it, as one line that can be pasted."""

import re
from urllib.parse import unquote, urlsplit

from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.value import Value

USUAL_PORTS = {"mqtt": 1883, "mqtts": 8883}
BOARD_NAME = re.compile(r"[\w-]{1,32}")
"""A board's name is one level of its topics, so it can hold no slash and no wildcard."""
HOST = re.compile(r"[\w.:-]{1,253}")


class BrokerAddress(Value):
    """A broker, the user who signs in to it, and the name that the board has there."""

    host: str
    port: int
    user: str | None = None
    password: str | None = None
    board: str = "board"
    tls: bool = False

    @classmethod
    def parse(cls, text: str) -> "BrokerAddress":
        """Reads `mqtt://USER:PASSWORD@HOST:PORT/BOARD`. No error repeats the text, because it holds a password."""
        wrong = InputError(_("Write the broker like mqtt://table-1:password@192.168.1.20:1884"))
        try:
            url = urlsplit(text.strip() if "://" in text else f"mqtt://{text.strip()}")
            host, port = url.hostname or "", url.port or USUAL_PORTS[url.scheme]
            host.encode("idna")
        except (ValueError, KeyError):
            raise wrong from None
        if url.scheme not in USUAL_PORTS or not HOST.fullmatch(host) or url.query or url.fragment:
            raise wrong
        user, password = (unquote(part) if part else None for part in (url.username, url.password))
        board = unquote(url.path.strip("/")) or user or "board"
        if not BOARD_NAME.fullmatch(board):
            raise InputError(_("End the broker with a name for this board, like /table-1, of letters and digits"))
        return cls(host, port, user, password, board, tls=url.scheme == "mqtts")

    def __repr__(self) -> str:
        """The password is left out, so that it reaches no log."""
        return f"{self.host}:{self.port}"
