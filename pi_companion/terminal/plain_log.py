"""The table's news for a pipe or a service's log."""

from collections.abc import Callable

from pi_companion.language import wording
from pi_companion.language.phrasing import WRITTEN
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status


class PlainLog:
    """An output that writes one sentence a line."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def show(self, messages: list[Message], status: Status) -> None:
        phrasing = WRITTEN.in_game(status.game, status.match.terms)
        for sentence in filter(None, (wording.sentence(message, phrasing) for message in messages)):
            self._write(sentence)
