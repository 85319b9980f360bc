"""What an outlet is: the panel, the terminal, or anything else that tells the players."""

from typing import Protocol, TypeAlias

from pi_companion.notices import Notice
from pi_companion.referee.announcements import Announcement
from pi_companion.referee.referee import Status

Message: TypeAlias = Announcement | Notice


class Outlet(Protocol):
    def show(self, messages: list[Message], status: Status) -> None:
        """Called after each event, on the referee's thread. It must return at once."""
