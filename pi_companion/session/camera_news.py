"""Keeps the camera from telling the players the same thing at every look."""

from pi_companion.messages import notices
from pi_companion.messages.notices import Notice
from pi_companion.messages.status import Phase, Status
from pi_companion.session.looks import VisionResult

NEARLY_SET_UP_PLACES = 4


class CameraNews:
    """Remembers which of the camera's notices the players have heard."""

    def __init__(self) -> None:
        self._last: Notice | None = None
        self._advised: list[Notice] = []

    def start_afresh(self) -> None:
        """In a new phase the last notice is worth saying again."""
        self._last = None

    @property
    def has_refused_narrowly(self) -> bool:
        """Whether the players were last told of a set-up that they may vouch for."""
        return isinstance(self._last, notices.SetUpProblem) and self._last.may_be_misread

    def unheard(self, result: VisionResult, status: Status) -> list[Notice]:
        """The result's notices that are news. Advice is given once in a session, or it would nag before every game."""
        news: list[Notice] = [each for each in result.advice if each not in self._advised]
        self._advised += news
        if result.notice and self._is_news(result.notice, status):
            self._last = result.notice
            news.insert(0, result.notice)
        return news

    def _is_news(self, notice: Notice, status: Status) -> bool:
        if status.phase is Phase.GAME_OVER and isinstance(notice, notices.SetUpProblem):
            # Nobody needs telling that a finished game is not the opening position.
            return 0 < len(notice.misplaced) <= NEARLY_SET_UP_PLACES and notice != self._last
        if isinstance(notice, notices.BoardFound) and isinstance(self._last, notices.BoardFound):
            return notice.orientation != self._last.orientation
        return notice != self._last
