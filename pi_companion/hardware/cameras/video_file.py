"""A video file or a still picture as a live camera."""

import time
from collections.abc import Callable
from pathlib import Path

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.hardware.cameras.video_reader import NOT_A_VIDEO, STILL_FORMATS, VIDEO_FORMATS, VideoReader
from pi_companion.pictures import FRAME_SIDE_PIXELS, PREVIEW_SIDE_PIXELS


class VideoFile:
    """A camera that plays a file at its own speed from the first picture on, and then stays on its last frame."""

    def __init__(self, file: Path, clock: Callable[[], float] = time.monotonic) -> None:
        if not file.is_file():
            raise CameraError(f"There is no camera or file {str(file)!r}. Give phone, pi, usb or a video's path.")
        self._reader = VideoReader(file, f"{VIDEO_FORMATS},{STILL_FORMATS}")
        self._frames = self._reader.frames()
        if (first := next(self._frames, None)) is None:
            self.close()
            raise CameraError(NOT_A_VIDEO.format(file=file))
        self._seconds, self._frame = first
        self._clock = clock
        self._started: float | None = None
        self.has_ended = False

    def capture(self) -> Picture:
        return self._picture(FRAME_SIDE_PIXELS)

    def preview(self) -> Picture:
        return self._picture(PREVIEW_SIDE_PIXELS)

    def close(self) -> None:
        self._reader.close()

    def _picture(self, longest_side: int) -> Picture:
        now = self._clock()
        if self._started is None:
            self._started = now - self._seconds
        while self._started + self._seconds < now and not self.has_ended:
            following = next(self._frames, None)
            self.has_ended = following is None
            self._seconds, self._frame = following or (self._seconds, self._frame)
        return self._reader.picture(self._frame, longest_side)
