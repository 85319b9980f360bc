"""What an output is: the panel, the terminal, or anything else that tells the players."""

from typing import Protocol, TypeAlias

from pi_companion.messages.announcements import Announcement
from pi_companion.messages.notices import Notice
from pi_companion.messages.status import Status

Message: TypeAlias = Announcement | Notice


class Output(Protocol):
    """Anything that shows messages and the status to the players."""

    def show(self, messages: list[Message], status: Status) -> None:
        """Called after each event, on the referee's thread. It must return at once."""
