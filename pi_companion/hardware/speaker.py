"""Says the table's news aloud, through espeak-ng."""

import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

from pi_companion import language
from pi_companion.hardware.spoken_news import LASTING, SpokenNews, is_overtaken
from pi_companion.language.phrasing import Phrasing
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
        self._news = SpokenNews()
        self._changed = threading.Condition()
        self._waiting: deque[_Utterance] = deque()
        self._saying: tuple[_Utterance, subprocess.Popen[bytes]] | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="speech", daemon=True)
        self._thread.start()

    def show(self, messages: list[Message], status: Status) -> None:
        moment, kinds = status.moment, set(map(type, messages))

        def is_stale(utterance: _Utterance) -> bool:
            return is_overtaken(utterance.kind, utterance.moment, status, kinds)

        phrasing = Phrasing().in_game(status.game, status.match.terms)
        worded = [(self._news.sentence(each, status, self.speech, phrasing), type(each)) for each in messages]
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
                process = subprocess.Popen(
                    [*self._command, *_voice_flags(amplitude)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                self._saying = utterance, process
            try:
                process.communicate(_as_input(utterance.text), LONGEST_SENTENCE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def to_wav(text: str) -> bytes:
    """The text as espeak-ng says it, as a sound file for another device to play."""
    command = [PROGRAM, *_voice_flags(FULL_AMPLITUDE), "--stdout"]
    return subprocess.run(
        command, input=_as_input(text), capture_output=True, check=True, timeout=LONGEST_SENTENCE_SECONDS
    ).stdout


def _voice_flags(amplitude: int) -> list[str]:
    return ["-v", language.chosen(), "-a", str(amplitude), "-s", str(WORDS_A_MINUTE), "-b", "1", "--stdin"]


def _as_input(text: str) -> bytes:
    # espeak-ng would take what follows [[ in a name for phoneme codes.
    return text.replace("[", "(").encode()
