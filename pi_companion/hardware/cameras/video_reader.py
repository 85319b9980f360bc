"""Decodes a video file, through PyAV."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

import av
import numpy as np

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.pictures import fitted

MAX_MEGAPIXELS = 36
"""This is the size of 8K."""
VIDEO_FORMATS = "mov,mp4,matroska,webm,avi,mpegts,mpeg,flv,asf,ogg,h264,hevc"
"""Playlists and scripts, which FFmpeg would follow to other files and hosts, are not among them."""
STILL_FORMATS = "image2,jpeg_pipe,png_pipe"
NOT_A_VIDEO = "{file} is not a video that can be read. Give an MP4, MOV, MKV, WebM, AVI or TS file."
DENSE_FRAMES_A_SECOND = 20
"""From this rate on, frames that no other is built from need not be decoded."""
SEEK_LEADS_SECONDS = (0, 3, 12, 60)
TS_SYNC_BYTE = 0x47
TS_PACKET_BYTES = (188, 204)
"""From a packet's sync byte to its end, without and with error correction."""


class VideoReader:
    """A video file's frames in order, each with its time. Damaged parts are passed over, and set `is_damaged`."""

    def __init__(self, file: Path, formats: str = VIDEO_FORMATS) -> None:
        try:
            with file.open("rb") as stream:
                is_mp4 = stream.read(8)[4:] == b"ftyp"
                stream.seek(max(0, stream.seek(0, os.SEEK_END) - max(TS_PACKET_BYTES)))
                tail = stream.read()
            self._container = _open(file, formats)
        except av.FFmpegError:
            raise CameraError(
                f"{file} is cut off before its index, which comes last. Copy it again, or repair it with untrunc."
                if is_mp4
                else NOT_A_VIDEO.format(file=file)
            ) from None
        except OSError as error:
            raise CameraError(f"Cannot open {file}: {error.strerror}. Check the path.") from None
        with ExitStack() as refusing:
            refusing.callback(self.close)
            if not self._container.streams.video:
                raise CameraError(f"{file} holds no pictures. Give a video.")
            for video in self._container.streams.video:
                codec = video.codec_context
                if codec and codec.width * codec.height > MAX_MEGAPIXELS * 1e6:
                    raise CameraError(
                        f"{file} has frames of over {MAX_MEGAPIXELS} megapixels. Save a copy at 1920x1080."
                    )
            refusing.pop_all()
        # A TS file claims no length, so only a partial last packet tells that it is cut off.
        is_whole = any(len(tail) >= size and tail[-size] == TS_SYNC_BYTE for size in TS_PACKET_BYTES)
        self.is_damaged = self._container.format.name == "mpegts" and not is_whole
        self.length = (self._container.duration or 0) / av.time_base
        """The length in seconds that the file claims, or 0."""
        self._converters: dict[int, av.video.reformatter.VideoReformatter] = {}

    def frames(self, since: float = 0.0, *, threaded: bool = True) -> Iterator[tuple[float, av.VideoFrame]]:
        """Each frame comes with its time in seconds, which never runs backwards.

        With `since`, they begin at a key frame before that time, or at the start in a file that cannot be sought in.
        """
        stream = self._container.streams.best("video")
        assert isinstance(stream, av.VideoStream)
        if stream.codec_context is None:
            return
        stream.codec_context.thread_type = "AUTO" if threaded else "NONE"
        if (stream.average_rate or 0) >= DENSE_FRAMES_A_SECOND:
            stream.codec_context.skip_frame = "NONREF"
        step = 1 / float(stream.guessed_rate or 30)
        seconds = 0.0
        last = None
        decoded = self._decoded(stream)
        if since and self.length and (first := next(decoded, None)):
            seconds, last = step, first.time
            decoded = chain([first], decoded) if last is None else self._sought(stream, last, since)
        for frame in decoded:
            # Clips that were joined end to end each begin their times anew.
            gap = step if frame.time is None or last is None else frame.time - last
            seconds, last = seconds + (gap if gap >= 0 else step), frame.time
            yield seconds, frame

    def picture(self, frame: av.VideoFrame, longest_side: int) -> Picture:
        """The frame's pixels, upright, and no larger than this."""
        converter = self._converters.setdefault(longest_side, av.video.reformatter.VideoReformatter())
        width, height = fitted((frame.width, frame.height), longest_side)
        # Handing so small a job to a pool of threads costs more than doing it.
        picture = converter.reformat(frame, width, height, "bgr24", interpolation="AREA", threads=1).to_ndarray()
        return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))

    def close(self) -> None:
        self._container.close()

    def _sought(self, stream: av.VideoStream, start: float, since: float) -> Iterator[av.VideoFrame]:
        """`start` is the first frame's own time. In a file with no index, a seek may land after its goal."""
        for lead in (*SEEK_LEADS_SECONDS, since):
            with suppress(av.FFmpegError):
                self._container.seek(round((start + max(since - lead, 0)) * av.time_base))
            decoded = self._decoded(stream)
            first = next(decoded, None)
            if first and (lead >= since or first.time is None or first.time <= start + since):
                return chain([first], decoded)
        return iter(())

    def _decoded(self, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(stream):
                self.is_damaged |= packet.is_corrupt
                try:
                    yield from stream.decode(packet)
                except av.InvalidDataError:
                    self.is_damaged = True
        except av.FFmpegError:
            self.is_damaged = True


def _open(file: Path, formats: str) -> av.container.InputContainer:
    path, options = str(file.resolve()), {"format_whitelist": formats}
    try:
        return av.open(path, options=options)
    except UnicodeDecodeError:
        # Only PyAV before 19 fails on a tag that is not UTF-8, and only it has this argument. Python 3.11 has no later.
        return av.open(path, options=options, metadata_errors="ignore")
