"""Transcribes the videos of one match: the watcher observes them, and the tracker has the last word only at the end."""

import shutil
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.errors import InputError
from pi_companion.match.terms import Terms
from pi_companion.pictures import to_jpeg
from pi_companion.session.transcript_writer import TranscriptWriter
from pi_companion.session.video_playback import VideoPlayback
from pi_companion.storage import transcripts
from pi_companion.storage.transcripts import Transcript, Video
from pi_companion.tracking.hypothesis import MatchContext
from pi_companion.tracking.tracker import Tracker
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.observer import Observer
from pi_companion.vision.watcher import Watcher

MAX_PICTURES = 6
MIN_UNREAD_SECONDS = 20.0
"""The board may be out of sight for less without a word. The tracker notices any turns that are missed."""
NO_GAME = "No game was found. The video must show the whole board, with checkers being moved on it."


class Transcription:
    """Turns videos into a stored transcript. Opening it refuses any file that is no video, before the long work."""

    def __init__(self, files: Sequence[Path], terms: Terms, hint: BoardHint) -> None:
        self._files, self._terms, self._hint = files, terms, hint
        self.length = 0.0
        """Of all the videos in seconds, as far as they state it."""
        for file in files:
            with closing(VideoPlayback(file)) as playback:
                self.length += playback.length
        self.damaged: list[Path] = []
        self._looks: list[float] = []
        self._unread: list[tuple[float, float]] = []
        self._lost_since: float | None = None

    def run(self, output: Path, on_progress: Callable[[float], None]) -> tuple[int, Transcript]:
        """Returns the transcript with its number. `on_progress` is told the seconds read, and may raise to stop."""
        # The pictures and networks are too small to gain from sharing them out. The decoder has threads of its own.
        cv2.setNumThreads(1)
        number = transcripts.reserve()
        folder = transcripts.folder(number)
        try:
            # Which pictures show a doubt is known only at the end, so until then all are kept.
            with TemporaryDirectory(dir=folder) as looks:
                transcript = self._transcribe(output, Path(looks), folder, on_progress)
            transcripts.save(number, transcript)
        except BaseException:
            shutil.rmtree(folder)
            raise
        return number, transcript

    def _transcribe(self, output: Path, looks: Path, folder: Path, on_progress: Callable[[float], None]) -> Transcript:
        terms, scanner, videos, offset = self._terms, Scanner(), [], 0.0
        tracker, watcher = Tracker(context_of(terms)), Watcher(scanner, Observer(scanner))
        for file in self._files:
            with closing(VideoPlayback(file)) as playback:
                for _ in playback.play():
                    seconds = offset + playback.seconds
                    if (moving := watcher.motion.look_due(playback.preview(), seconds)) is not None:
                        picture = playback.capture()
                        observation = watcher.look(picture, seconds, moving, self._hint)
                        self._note(picture, seconds, looks, shows_board=observation is not None)
                        if observation:
                            tracker.observe(observation)
                    on_progress(seconds)
                self.damaged += [file] if playback.is_damaged else []
                videos.append(Video(_text(file.name), _text(file.resolve()), round(playback.seconds, 2)))
                offset += playback.seconds
        self._note_found(offset)

        writer = TranscriptWriter(terms, tracker.weights, partial(self._keep_pictures, looks, folder))
        writer.write(tracker.conclusion(), self._unread)
        if not writer.games:
            raise InputError(NO_GAME)
        return Transcript(
            videos=tuple(videos),
            made=datetime.now().astimezone().isoformat(timespec="seconds"),
            output=_text(output.resolve()),
            terms=writer.terms,
            games=tuple(writer.games),
            unread=tuple(writer.unread),
        )

    def _note(self, picture: Picture, seconds: float, looks: Path, *, shows_board: bool) -> None:
        if shows_board:
            self._note_found(seconds)
        elif self._lost_since is None and self._looks:
            self._lost_since = seconds
        if shows_board or self._lost_since == seconds:
            # A full disk costs the pictures, and not the match.
            with suppress(OSError):
                (looks / _picture_name(seconds)).write_bytes(to_jpeg(picture))
                self._looks.append(seconds)

    def _note_found(self, seconds: float) -> None:
        if self._lost_since is not None and seconds - self._lost_since >= MIN_UNREAD_SECONDS:
            self._unread.append((self._lost_since, seconds))
        self._lost_since = None

    def _keep_pictures(self, looks: Path, folder: Path, since: float, until: float) -> tuple[str, ...]:
        """The first few of a stretch, which show the dice, and its last."""
        times = self._looks[bisect_left(self._looks, since) : bisect_left(self._looks, until) + 1]
        names = tuple(map(_picture_name, dict.fromkeys(times[: MAX_PICTURES - 1] + times[-1:])))
        for name in names:
            if (looks / name).exists():
                (looks / name).rename(folder / name)
        return names


def context_of(terms: Terms) -> MatchContext:
    """Nobody is asked whether a filmed money session allows beavers, so it does."""
    length = terms.length or 0
    return MatchContext(length, beavers=not length, jacoby=terms.jacoby, start=terms.situation, variant=terms.variant)


def _picture_name(seconds: float) -> str:
    return f"at-{seconds:08.2f}.jpg"


def _text(path: Path | str) -> str:
    """A file's name may hold bytes that are no text."""
    return str(path).encode(errors="surrogateescape").decode(errors="replace")
