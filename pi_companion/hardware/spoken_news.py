"""What is said aloud, and for how long it is worth saying. The loudspeaker and the phone's voice share it."""

from collections.abc import Collection

from msgspec.structs import replace

from pi_companion.board.orientation import Orientation
from pi_companion.language import wording
from pi_companion.language.phrases import joined
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.states import whole_board
from pi_companion.match.game import CubeAction
from pi_companion.messages import advice, notices
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.storage.settings import Speech

LASTING = (
    say.LegalPlay,
    CubeAction,
    say.GameWon,
    say.MatchWon,
    say.Score,
    say.Seated,
    say.OpeningThrow,
    say.Undone,
    say.Resumed,
    notices.JournalNews,
    notices.CoachNews,
    notices.CameraAdvice,
    advice.CoachingOn,
    advice.PiSeated,
    advice.Mistake,
    advice.LessonNews,
)
"""These stay true when play moves on. Anything else is cut short then, or when it is said anew."""
LEFT_OUT_IF_BRIEF = (say.LegalPlay, say.OpeningThrow, say.Seated, say.PlayOn, say.BoardAgrees, say.PhraseTaken)


class SpokenNews:
    """Words messages for a voice, as fully as the speech settings ask."""

    def __init__(self) -> None:
        self._orientation = Orientation()

    def sentence(self, message: Message, status: Status, speech: Speech, phrasing: Phrasing) -> str:
        """It is empty for a message that is not to be said. Give it every message, so it knows how the board lies."""
        if isinstance(message, notices.BoardFound):
            self._orientation = message.orientation
        is_brief = speech.detail == "brief"
        if is_brief and isinstance(message, LEFT_OUT_IF_BRIEF):
            return ""
        sight = self._orientation if speech.by_sight else None
        phrasing = replace(phrasing, spoken=True, by_sight=sight, buttons=phrasing.buttons and not is_brief)
        with_board = speech.detail == "full" and isinstance(message, say.Score) and status.match.in_play
        board = with_board and whole_board(status.game.board, phrasing, status.active)
        return joined(wording.sentence(message, phrasing), board)


def is_overtaken(kind: type, moment: object, status: Status, newer_kinds: Collection[type]) -> bool:
    """Whether a message of this kind, from this moment of the game, is no longer worth saying."""
    return kind not in LASTING and (moment != status.moment or kind in newer_kinds)
