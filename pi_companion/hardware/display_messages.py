"""Which messages the display has up. A new one mostly takes the place of the old."""

from collections.abc import Sequence
from typing import Self

from msgspec.structs import replace

from pi_companion.messages import announcements as say
from pi_companion.messages import notices
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase
from pi_companion.value import Value

BEFORE_PLAY = (Phase.SETTING_UP, Phase.CHECKING, Phase.SEATING)


class DisplayMessages(Value):
    """The messages that the display is showing, kept apart by how long they stay."""

    said: tuple[Message, ...] = ()
    noticed: tuple[Message, ...] = ()
    """Notices come at any time, so they stand before what the referee said and not in its place."""
    warnings: tuple[Message, ...] = ()
    """These come only once, amid the news of a set-up, and stay until play begins."""

    @property
    def messages(self) -> list[Message]:
        return [*self.warnings, *self.noticed, *self.said]

    def after(self, messages: Sequence[Message], phase: Phase) -> Self:
        said: list[Message] = []
        noticed: list[Message] = []
        warnings: list[Message] = []
        for message in messages:
            match message:
                case notices.CameraAdvice() | notices.DeviceNews(working=False):
                    warnings.append(message)
                case say.Rolled(can_move=can_move):
                    # The pips say it, and nothing older may hold them up.
                    said = [] if can_move else [message]
                case _ if isinstance(message, notices.Notice):
                    noticed.append(message)
                case _:
                    said.append(message)
        kept = self
        if len(noticed) + len(warnings) < len(messages):
            # A lost camera is the reason for an obstructed view, and must stay.
            reasons = self.noticed if said == [say.Obstructed()] else ()
            lasting = self.warnings if phase in BEFORE_PLAY else ()
            kept = replace(self, said=tuple(said), noticed=reasons, warnings=lasting)
        older = [each for each in kept.warnings if type(each) not in map(type, warnings)]
        return replace(kept, noticed=tuple(noticed) or kept.noticed, warnings=(*older, *warnings))
