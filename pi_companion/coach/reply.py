"""The coach's answer to the table."""

from pi_companion.messages.advice import Advice
from pi_companion.messages.events import Statement
from pi_companion.messages.status import Status
from pi_companion.value import Value


class CoachReply(Value):
    """The coach's advice to the players, and an event for the referee."""

    advice: tuple[Advice, ...] = ()
    event: Statement | None = None
    about: Status | None = None
    """The status that the reply is about. The reply is dropped once the table has moved on from it."""

    def holds(self, status: Status) -> bool:
        about = self.about
        return about is None or (about.game, about.coaching.study) == (status.game, status.coaching.study)
