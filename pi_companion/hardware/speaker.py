"""Says the table's news aloud, through espeak-ng."""

import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

from pi_companion import language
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
from pi_companion.value import Value

PROGRAM = "espeak-ng"
WORDS_A_MINUTE = 160
FULL_AMPLITUDE = 150
"""espeak-ng goes up to 200, where it clips."""
STALE_SECONDS = 15.0
LONGEST_SENTENCE_SECONDS = 90.0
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


class _Utterance(Value):
    text: str
    kind: type
    moment: object
    queued: float


class Speaker:
    """An output that says each message aloud. `speech` may be replaced at any time, from any thread."""

    def __init__(
        self, speech: Speech, command: Sequence[str] = (PROGRAM,), clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.speech = speech
        self._command, self._clock = command, clock
        self._orientation = Orientation()
        self._changed = threading.Condition()
        self._waiting: deque[_Utterance] = deque()
        self._saying: tuple[_Utterance, subprocess.Popen[bytes]] | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="speech", daemon=True)
        self._thread.start()

    def show(self, messages: list[Message], status: Status) -> None:
        moment, kinds = status.moment, set(map(type, messages))

        def is_stale(utterance: _Utterance) -> bool:
            return utterance.kind not in LASTING and (utterance.moment != moment or utterance.kind in kinds)

        worded = [(self._worded(message, status), type(message)) for message in messages]
        with self._changed:
            if self._saying and (is_stale(self._saying[0]) or not self.speech.volume):
                self._saying[1].kill()
            self._waiting = deque(each for each in self._waiting if not is_stale(each))
            self._waiting += (_Utterance(text, kind, moment, self._clock()) for text, kind in worded if text)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            if self._saying:
                self._saying[1].kill()
            self._changed.notify()
        self._thread.join()

    def _worded(self, message: Message, status: Status) -> str:
        speech = self.speech
        if isinstance(message, notices.BoardFound):
            self._orientation = message.orientation
        if speech.detail == "brief" and isinstance(message, LEFT_OUT_IF_BRIEF):
            return ""
        sight = self._orientation if speech.by_sight else None
        phrasing = Phrasing(True, sight, buttons=speech.detail != "brief").in_game(status.game, status.match.terms)
        with_board = speech.detail == "full" and isinstance(message, say.Score) and status.match.in_play
        board = with_board and whole_board(status.game.board, phrasing, status.active)
        return joined(wording.sentence(message, phrasing), board)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._saying = None
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                utterance = self._waiting.popleft()
                amplitude = self.speech.volume * FULL_AMPLITUDE // 100
                if not amplitude or (utterance.kind in LASTING and self._clock() - utterance.queued > STALE_SECONDS):
                    continue
                voice = ["-v", language.chosen(), "-a", str(amplitude), "-s", str(WORDS_A_MINUTE), "-b", "1", "--stdin"]
                process = subprocess.Popen(
                    [*self._command, *voice],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                self._saying = utterance, process
            try:
                # espeak-ng would take what follows [[ in a name for phoneme codes.
                process.communicate(utterance.text.replace("[", "(").encode(), LONGEST_SENTENCE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
