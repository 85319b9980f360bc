"""Stores a corrected transcript, and keeps its earlier states in `earlier/` so that corrections can be undone."""

from contextlib import suppress
from pathlib import Path

import msgspec

from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.storage import transcripts
from pi_companion.storage.files import write_whole
from pi_companion.storage.transcripts import Transcript

MAX_UNDOS = 100


def store(number: int, transcript: Transcript) -> None:
    """Stores a corrected transcript. Its .mat file is written again, unless somebody has changed or moved that."""
    before, earlier = transcripts.load(number), _earlier(number)
    if transcript == before:
        return
    latest = int(earlier[-1].stem) if earlier else 0
    write_whole(transcripts.folder(number) / "earlier" / f"{latest + 1}.json", msgspec.json.encode(before))
    _save(number, before, transcript)
    for file in earlier[: 1 - MAX_UNDOS]:
        file.unlink()


def can_undo(number: int) -> bool:
    return bool(_earlier(number))


def undo(number: int) -> Transcript:
    """Puts back the transcript as it was before the last correction."""
    if not (earlier := _earlier(number)):
        raise InputError(_("No correction is left to undo."))
    transcript = transcripts.read(earlier[-1])
    _save(number, transcripts.load(number), transcript)
    earlier[-1].unlink()
    return transcript


def _earlier(number: int) -> list[Path]:
    files = (file for file in transcripts.folder(number).glob("earlier/*.json") if file.stem.isdecimal())
    return sorted(files, key=lambda file: int(file.stem))


def _save(number: int, before: Transcript, transcript: Transcript) -> None:
    # A transcript that cannot be written as a match must never replace one that can.
    mat, old_mat, output = transcript.mat, before.mat, transcripts.folder(number) / transcript.output
    transcripts.save(number, transcript)
    with suppress(OSError):
        # A file from release 0.1.0 lacks the tag that says that there was no cube.
        if output.read_bytes() in (old_mat, old_mat.replace(b'; [CubeLimit "1"]\n', b"")):
            write_whole(output, mat)
