"""A video file as a camera that runs as fast as it can be decoded."""

from collections.abc import Iterator
from pathlib import Path

import av

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras import CameraError
from pi_companion.hardware.cameras.video_reader import VideoReader
from pi_companion.pictures import FRAME_SIDE_PIXELS, PREVIEW_SIDE_PIXELS

STEP_SECONDS = 0.125
LONGEST_HOLD_SECONDS = 2.0
"""A frame that lasts longer has nothing more to show."""


class VideoPlayback:
    """A camera that shows a video file step by step, and is also the clock of whatever watches it."""

    def __init__(self, file: Path) -> None:
        self._reader = VideoReader(file)
        self.seconds = 0.0
        """From the start of the video."""
        self.length = self._reader.length
        self._frame: av.VideoFrame | None = None
        self._preview: Picture | None = None
        self._ended_early = False

    @property
    def is_damaged(self) -> bool:
        return self._reader.is_damaged or self._ended_early

    def play(self) -> Iterator[None]:
        """Each step moves `seconds` on, and the camera with it. Where the rate varies, a frame lasts until the next."""
        for seconds, frame in self._reader.frames():
            yield from self._hold(seconds)
            self._frame, self._preview = frame, None
        self._ended_early = self.seconds < self.length - 2 * LONGEST_HOLD_SECONDS
        yield from self._hold(self.seconds + LONGEST_HOLD_SECONDS)

    def preview(self) -> Picture:
        if self._preview is None:
            self._preview = self._picture(PREVIEW_SIDE_PIXELS)
        return self._preview

    def capture(self) -> Picture:
        return self._picture(FRAME_SIDE_PIXELS)

    def close(self) -> None:
        self._reader.close()

    def _hold(self, until: float) -> Iterator[None]:
        longest = self.seconds + LONGEST_HOLD_SECONDS
        while self._frame and self.seconds < min(until, longest):
            yield
            self.seconds += STEP_SECONDS
        self.seconds = max(self.seconds, until)

    def _picture(self, longest_side: int) -> Picture:
        if self._frame is None:
            raise CameraError("The video has no picture.")
        return self._reader.picture(self._frame, longest_side)
