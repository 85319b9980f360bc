"""Videos that a browser sends in pieces, and the queue in which they are transcribed one at a time."""

import fcntl
import os
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Protocol

from msgspec import Meta
from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.match.terms import Terms, without_controls
from pi_companion.storage import transcripts
from pi_companion.storage.files import home, write_whole
from pi_companion.value import Json, Value

GIGABYTE = 10**9
MAX_MATCH_GIGABYTES = 32
MAX_FILES = 20
MAX_OPEN_UPLOADS = 10
SPARE_BYTES = GIGABYTE
"""Left free on the disk, for the journal and for the pictures that a transcription keeps while it runs."""
PIECE_BYTES = 2**20
"""A request must arrive within the server's timeout, also over a poor connection."""
ABANDONED_SECONDS = 15 * 60
MAT_FILE = "match.mat"


class Transcribing(Protocol):
    """A transcription that is under way."""

    def wait(self, on_progress: Callable[[float, float], None]) -> int:
        """Gives the transcript's number, or raises InputError. `on_progress` is told the seconds read and in all."""

    def stop(self) -> None: ...


Transcriber = Callable[[Sequence[Path], Terms], Transcribing]


class AnnouncedFile(Value):
    """A file that a browser is about to send. Its name is only ever shown."""

    name: Annotated[str, Meta(min_length=1, max_length=255)]
    bytes: Annotated[int, Meta(ge=0)]


class Stage(StrEnum):
    """How far an upload has come."""

    SENDING = "sending"
    WAITING = "waiting"
    TRANSCRIBING = "transcribing"
    DONE = "done"
    FAILED = "failed"


@dataclass
class Upload:
    """The files of one match. They lie in a folder of their own, which is locked for as long as it is in use."""

    files: tuple[AnnouncedFile, ...]
    terms: Terms
    folder: Path
    folder_lock: int | None
    stage: Stage = Stage.SENDING
    received: dict[int, int] = field(default_factory=dict)
    """The bytes so far, by the file's index."""
    heard_at: float = field(default_factory=time.monotonic)
    percent: int | None = 0
    transcribing: Transcribing | None = None
    transcript: int | None = None
    error: str = ""

    @property
    def paths(self) -> list[Path]:
        return [self.folder / f"video-{number:02}" for number in range(1, len(self.files) + 1)]

    @property
    def missing_bytes(self) -> int:
        return sum(file.bytes for file in self.files) - sum(self.received.values())

    def remove_folder(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.folder_lock is not None:
            os.close(self.folder_lock)
            self.folder_lock = None


class Uploads:
    """All uploads of this program. Any thread may use it, and `changed` is called when its state has changed."""

    def __init__(self, transcriber: Transcriber, changed: Callable[[], None]) -> None:
        self._transcriber, self._changed = transcriber, changed
        self._uploads: dict[str, Upload] = {}
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1, "transcribing")
        _remove_leftovers()

    def state(self) -> list[Json]:
        return [
            {"id": key, "names": each.terms.names, "files": [_shown(file) for file in each.files]}
            | {"stage": each.stage, "percent": each.percent, "transcript": each.transcript, "error": each.error}
            for key, each in self._uploads.copy().items()
        ]

    def begin(self, files: tuple[AnnouncedFile, ...], terms: Terms) -> str:
        """Refuses what cannot be taken before any of it is sent. Gives the upload's ID."""
        if not 1 <= len(files) <= MAX_FILES:
            raise InputError(_("Choose from 1 to {count} files.", count=MAX_FILES))
        if empty := next((file for file in files if not file.bytes), None):
            raise InputError(_("{file} is empty. Copy it again.", file=_shown(empty)))
        size = sum(file.bytes for file in files)
        if size > MAX_MATCH_GIGABYTES * GIGABYTE:
            raise InputError(_("A match may have {size} GB of video. Save a smaller copy.", size=MAX_MATCH_GIGABYTES))
        with self._lock:
            self._give_up_abandoned()
            in_hand = [each for each in self._uploads.values() if each.stage not in (Stage.DONE, Stage.FAILED)]
            if len(in_hand) >= MAX_OPEN_UPLOADS:
                raise InputError(_("Too many videos are waiting. Let some of them finish first."))
            key = secrets.token_hex(8)
            folder = _uploads_folder() / key
            try:
                folder.parent.mkdir(parents=True, exist_ok=True)
                _check_room(size + sum(each.missing_bytes for each in in_hand))
                folder.mkdir()
                self._uploads[key] = Upload(files, terms, folder, _locked(folder))
            except OSError as error:
                raise InputError(_cannot_store(error)) from None
        return key

    def receive(self, key: str, index: int, offset: int, piece: bytes) -> None:
        """A piece may come twice, if its answer was lost. The last one puts the upload in the queue."""
        with self._lock:
            upload = self._uploads.get(key)
            if upload is None or upload.stage is Stage.FAILED:
                raise InputError(upload.error if upload else _("The upload was cancelled."))
            received, end = upload.received.get(index, 0), offset + len(piece)
            if index >= len(upload.files) or offset > received or end > upload.files[index].bytes:
                raise InputError("That piece does not follow those that have been sent.")
            if end <= received:
                return
            try:
                with upload.paths[index].open("ab") as stream:
                    stream.write(piece[received - offset :])
                    # Gigabytes that wait in memory would hold up the journal's next write.
                    stream.flush()
                    os.fsync(stream)
            except OSError as error:
                self._fail(upload, _cannot_store(error))
                raise InputError(upload.error) from None
            upload.received[index], upload.heard_at = end, time.monotonic()
            upload.percent = 100 * sum(upload.received.values()) // sum(file.bytes for file in upload.files)
            if not upload.missing_bytes:
                upload.stage, upload.percent = Stage.WAITING, None
                self._worker.submit(self._transcribe, key, upload)
        self._changed()

    def remove(self, key: str) -> None:
        """Cancels an upload, or takes one that has ended off the list."""
        with self._lock:
            upload = self._uploads.pop(key, None)
            if upload and upload.stage is not Stage.TRANSCRIBING:
                upload.remove_folder()
        if upload and upload.transcribing:
            upload.transcribing.stop()

    def forget_transcript(self, number: int) -> None:
        for key, upload in self._uploads.copy().items():
            if upload.transcript == number:
                self.remove(key)

    def close(self) -> None:
        for key in reversed(self._uploads.copy()):
            self.remove(key)
        self._worker.shutdown()

    def _transcribe(self, key: str, upload: Upload) -> None:
        def on_progress(seconds: float, length: float) -> None:
            percent = min(99, int(100 * seconds / length)) if length else None
            if percent != upload.percent:
                upload.percent = percent
                self._changed()

        try:
            with self._lock:
                if key not in self._uploads:
                    return
                upload.transcribing = self._transcriber(upload.paths, upload.terms)
                upload.stage = Stage.TRANSCRIBING
            self._changed()
            number = upload.transcribing.wait(on_progress)
            _keep_videos(upload, number)
        except InputError as error:
            failure = _with_names(str(error), upload)
        except OSError as error:
            failure = _cannot_store(error)
        else:
            failure = ""
        with self._lock:
            if failure:
                self._fail(upload, failure)
            else:
                upload.remove_folder()
                upload.stage, upload.transcript = Stage.DONE, number
        self._changed()

    def _fail(self, upload: Upload, why: str) -> None:
        upload.remove_folder()
        upload.stage, upload.error = Stage.FAILED, why

    def _give_up_abandoned(self) -> None:
        for upload in self._uploads.values():
            if upload.stage is Stage.SENDING and time.monotonic() > upload.heard_at + ABANDONED_SECONDS:
                self._fail(upload, _("The upload was broken off. Send the video again."))


def _uploads_folder() -> Path:
    return (home() / "uploads").resolve()


def _locked(folder: Path) -> int:
    """A descriptor that holds the folder's lock until it is closed, or the program ends."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _remove_leftovers() -> None:
    """Those of a program that was killed. Another that still runs holds the locks of its own."""
    for folder in _uploads_folder().glob("[0-9a-f]" * 16):
        with suppress(OSError):
            os.close(_locked(folder))
            shutil.rmtree(folder)


def _check_room(needed: int) -> None:
    free = max(0, shutil.disk_usage(_uploads_folder()).free - SPARE_BYTES)
    if needed > free:
        sizes = {"needed": f"{needed / GIGABYTE:.1f}", "free": f"{free / GIGABYTE:.1f}"}
        raise InputError(_("This needs {needed} GB, and there is room for {free} GB. Delete old videos.", **sizes))


def _keep_videos(upload: Upload, number: int) -> None:
    """Moves them into the transcript's folder, so that its doubts can be watched and one deletion removes all."""
    folder, transcript = transcripts.folder(number), transcripts.load(number)
    videos = []
    for video, file, path in zip(transcript.videos, upload.files, upload.paths, strict=True):
        shutil.move(path, folder / path.name)
        videos.append(replace(video, name=_shown(file), path=path.name))
    transcripts.save(number, replace(transcript, videos=tuple(videos), output=MAT_FILE))
    write_whole(folder / MAT_FILE, transcript.mat)


def _shown(file: AnnouncedFile) -> str:
    return without_controls(file.name)


def _with_names(message: str, upload: Upload) -> str:
    for file, path in zip(upload.files, upload.paths, strict=True):
        message = message.replace(str(path), _shown(file))
    return message


def _cannot_store(error: OSError) -> str:
    return _("The video cannot be stored: {cause}.", cause=error.strerror)
