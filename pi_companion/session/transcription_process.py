"""Transcribes in a child process of the lowest priority, so that a live table keeps the processor and its own memory.

The child is given its task as an argument, and writes one line of JSON for each piece of news.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from pi_companion.board.hint import BoardHint
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.match.terms import Terms
from pi_companion.storage import transcripts
from pi_companion.value import Value

LOWEST_PRIORITY = 19
NEWS_EVERY_SECONDS = 2.0
"""The child reports its progress after each so many seconds of video."""
PATIENCE_SECONDS = 5.0


class _Task(Value):
    """The files of one match, in their order."""

    files: tuple[str, ...]
    terms: Terms


class _News(Value):
    """How far the child has come, or how it ended."""

    seconds: float = 0.0
    length: float = 0.0
    transcript: int | None = None
    error: str | None = None


class TranscriptionProcess:
    """One transcription, which starts at once. Any thread may stop it."""

    def __init__(self, files: Sequence[Path], terms: Terms) -> None:
        task = msgspec.json.encode(_Task(tuple(map(str, files)), terms)).decode()
        # In a group of its own it does not get the terminal's Ctrl-C, and is stopped in order.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, task],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            process_group=0,
        )
        os.setpriority(os.PRIO_PROCESS, self._child.pid, LOWEST_PRIORITY)

    def wait(self, on_progress: Callable[[float, float], None]) -> int:
        """Gives the transcript's number. `on_progress` is told the seconds read and the videos' length, or 0."""
        news = _News()
        with self._child as child:
            assert child.stdout
            for line in child.stdout:
                news = msgspec.json.decode(line, type=_News)
                if news.seconds:
                    on_progress(news.seconds, news.length)
        if news.transcript is None:
            raise InputError(news.error or _("The transcription stopped before its end. Try it again."))
        return news.transcript

    def stop(self) -> None:
        """Ends the child, which first removes what it has written."""
        self._child.terminate()
        try:
            self._child.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self._child.kill()


def _tell(news: _News) -> None:
    """Writes a line to the parent. Once that has gone this raises, which ends the child too."""
    os.write(sys.stdout.fileno(), msgspec.json.encode(news) + b"\n")


def _transcribe(task: _Task) -> int:
    from pi_companion.session.transcribe import Transcription

    files, told = [Path(file) for file in task.files], 0.0
    transcription = Transcription(files, task.terms, BoardHint(None))

    def on_progress(seconds: float) -> None:
        nonlocal told
        if seconds >= told + NEWS_EVERY_SECONDS:
            told = seconds
            _tell(_News(seconds, transcription.length))

    number, transcript = transcription.run(files[0].with_suffix(".mat"), on_progress)
    pairs = zip(transcript.videos, files, strict=True)
    videos = tuple(replace(video, damaged=file in transcription.damaged) for video, file in pairs)
    transcripts.save(number, replace(transcript, videos=videos))
    return number


def _main() -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    try:
        _tell(_News(transcript=_transcribe(msgspec.json.decode(sys.argv[1], type=_Task))))
    except InputError as error:
        _tell(_News(error=str(error)))
    except BrokenPipeError:
        sys.exit(1)


if __name__ == "__main__":
    _main()
