"""A video file as a camera that runs as fast as it can be decoded."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import av
import numpy as np

from pi_companion.arrays import Picture
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError
from pi_companion.pictures import (
    FRAME_SIDE_PIXELS,
    GLIMPSE_SIDE_PIXELS,
    NOT_A_VIDEO,
    VIDEO_CONTAINERS,
    check_video_size,
    fitted,
)

STEP_SECONDS = 0.125
LONGEST_HOLD_SECONDS = 2.0
"""A frame that lasts longer has nothing more to show."""
DENSE_FRAMES_A_SECOND = 20
"""From this rate on, frames that no other is built from need not be decoded."""
TS_SYNC_BYTE = 0x47
TS_PACKET_BYTES = (188, 204)
"""From a packet's sync byte to its end, without and with error correction."""


class Footage:
    def __init__(self, file: Path) -> None:
        self.seconds = 0.0
        """From the start of the video."""
        self._frame: av.VideoFrame | None = None
        self._glimpse: Picture | None = None
        self._shrinker = av.video.reformatter.VideoReformatter()
        try:
            with file.open("rb") as stream:
                is_mp4 = stream.read(8)[4:] == b"ftyp"
                stream.seek(max(0, stream.seek(0, os.SEEK_END) - max(TS_PACKET_BYTES)))
                tail = stream.read()
            self._container = av.open(
                str(file.resolve()), options={"format_whitelist": VIDEO_CONTAINERS}, metadata_errors="ignore"
            )
        except av.FFmpegError:
            raise InputError(
                f"{file} is cut off before its index, which comes last. Copy it again, or repair it with untrunc."
                if is_mp4
                else NOT_A_VIDEO.format(file=file)
            ) from None
        except OSError as error:
            raise InputError(f"Cannot open {file}: {error.strerror}. Check the path.") from None
        with ExitStack() as refusing:
            refusing.callback(self.close)
            if not self._container.streams.video:
                raise InputError(f"{file} holds no pictures. Give a video.")
            for video in self._container.streams.video:
                if video.codec_context:
                    check_video_size(file, video.width, video.height)
            refusing.pop_all()
        # A TS file claims no length, so only a partial last packet tells that it is cut off.
        is_whole = any(len(tail) >= size and tail[-size] == TS_SYNC_BYTE for size in TS_PACKET_BYTES)
        self.is_damaged = self._container.format.name == "mpegts" and not is_whole
        self.length = (self._container.duration or 0) / av.time_base
        """In seconds, as the file claims it, or 0."""

    def play(self) -> Iterator[None]:
        """Each step moves `seconds` on, and the camera with it. Where the rate varies, a frame lasts until the next."""
        for seconds, frame in self._frames():
            yield from self._hold(seconds)
            self._frame, self._glimpse = frame, None
        ended = self.seconds
        self.is_damaged |= ended < self.length - 2 * LONGEST_HOLD_SECONDS
        yield from self._hold(ended + LONGEST_HOLD_SECONDS)

    def glimpse(self) -> Picture:
        if self._glimpse is None:
            self._glimpse = self._picture(GLIMPSE_SIDE_PIXELS, self._shrinker)
        return self._glimpse

    def capture(self) -> Picture:
        return self._picture(FRAME_SIDE_PIXELS, av.video.reformatter.VideoReformatter())

    def close(self) -> None:
        self._container.close()

    def _hold(self, until: float) -> Iterator[None]:
        longest = self.seconds + LONGEST_HOLD_SECONDS
        while self._frame and self.seconds < min(until, longest):
            yield
            self.seconds += STEP_SECONDS
        self.seconds = max(self.seconds, until)

    def _frames(self) -> Iterator[tuple[float, av.VideoFrame]]:
        stream = self._container.streams.best("video")
        assert isinstance(stream, av.VideoStream)
        if stream.codec_context is None:
            return
        stream.thread_type = "AUTO"
        if (stream.average_rate or 0) >= DENSE_FRAMES_A_SECOND:
            stream.codec_context.skip_frame = "NONREF"
        step, seconds, last = 1 / float(stream.guessed_rate or 30), 0.0, None
        for frame in self._decoded(stream):
            # Clips that were joined end to end each begin their times anew.
            gap = step if frame.time is None or last is None else frame.time - last
            seconds, last = seconds + (gap if gap >= 0 else step), frame.time
            yield seconds, frame

    def _decoded(self, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(stream):
                try:
                    yield from stream.decode(packet)
                except av.InvalidDataError:
                    self.is_damaged = True
        except av.FFmpegError:
            self.is_damaged = True

    def _picture(self, longest_side: int, converter: av.video.reformatter.VideoReformatter) -> Picture:
        frame = self._frame
        if frame is None:
            raise CameraError("The video has no picture.")
        width, height = fitted((frame.width, frame.height), longest_side)
        picture = converter.reformat(frame, width, height, "bgr24", interpolation="AREA").to_ndarray()
        return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))
