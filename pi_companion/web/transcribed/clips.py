"""A few seconds of a transcript's videos as JPEG frames, which every browser can show whatever the files' codec."""

import base64
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate
from pathlib import Path

import cv2

from pi_companion.pictures import FRAME_SIDE_PIXELS
from pi_companion.storage import transcripts
from pi_companion.storage.transcripts import Scene, Transcript
from pi_companion.value import Json

CLIP_SECONDS = 4
FRAMES_A_SECOND = 4
JPEG_QUALITY = 75
LENGTH_TOLERANCE_SECONDS = 5.0
"""A file whose stated length is further from what was played has times that cannot be trusted."""


def video_seconds(transcript: Transcript) -> float:
    return sum(video.seconds for video in transcript.videos)


def can_be_watched(number: int, transcript: Transcript, scene: Scene) -> bool:
    """Whether the video that holds this scene is still where it was."""
    return any(file.is_file() for file, _, _ in _files(number, transcript, scene.since, scene.until + CLIP_SECONDS))


def clip(number: int, transcript: Transcript, index: int) -> list[Json]:
    """The frames of the clip that begins after `index` others. Times run on from each file into the next."""
    since, until = index * CLIP_SECONDS, (index + 1) * CLIP_SECONDS
    return [
        {"seconds": round(start + seconds, 2), "picture": "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()}
        for file, start, length in _files(number, transcript, since, until)
        for seconds, jpeg in _frames(file, length, max(since - start, 0), min(until - start, length))
    ]


def _files(number: int, transcript: Transcript, since: float, until: float) -> Iterator[tuple[Path, float, float]]:
    """Each file that holds some of this time, with its start and its length."""
    starts = accumulate((video.seconds for video in transcript.videos), initial=0.0)
    for video, start in zip(transcript.videos, starts, strict=False):
        if video.path and start < until and since < start + video.seconds:
            yield transcripts.folder(number) / video.path, start, video.seconds


def _frames(file: Path, length: float, since: float, until: float) -> Iterator[tuple[float, bytes]]:
    """For each step of time, the frame that was on show then."""
    # FFmpeg takes memory that a table with no videos does not need.
    from pi_companion.hardware.cameras.video_reader import VideoReader

    with closing(VideoReader(file)) as reader:
        can_seek = abs(reader.length - length) <= LENGTH_TOLERANCE_SECONDS
        frames = reader.frames(since if can_seek else 0.0, threaded=False)
        shown, sent, coming = None, None, next(frames, None)
        while since < until:
            while coming and (shown is None or coming[0] <= since):
                shown, coming = coming[1], next(frames, None)
            if shown and shown is not sent:
                picture, sent = reader.picture(shown, FRAME_SIDE_PIXELS), shown
                yield since, cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
            since += 1 / FRAMES_A_SECOND
