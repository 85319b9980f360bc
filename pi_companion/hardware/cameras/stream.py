"""A network camera's MJPEG or RTSP stream, through PyAV.

Cameras take their passwords in any part of an address, so no message holds any part of one.
"""

import errno
import threading
import time
from contextlib import suppress

import av

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import CameraError
from pi_companion.hardware.cameras.video_reader import MAX_MEGAPIXELS
from pi_companion.language import N_
from pi_companion.pictures import FRAME_SIDE_PIXELS, PREVIEW_SIDE_PIXELS, fitted

NO_ANSWER = N_("The network camera does not answer. Check its address, and that it is switched on.")
REFUSED = N_("The network camera refuses the name or the password in its address.")
NO_STREAM = N_("There is no MJPEG or RTSP video at the camera's address. Look up the stream's path in its manual.")
TIMEOUT_SECONDS = 10.0
FRAME_SECONDS = 2.5
"""A stream that gives no frame for this long has stopped."""
IDLE_SECONDS = 0.005
OPTIONS = {
    # A playlist would lead FFmpeg on to other files and hosts.
    "format_whitelist": "mpjpeg,mjpeg,jpeg_pipe,rtsp",
    "protocol_whitelist": "http,https,tcp,tls,rtp",
    # Over UDP, a lost packet smears the picture, and the smear would be read as checkers.
    "rtsp_transport": "tcp",
    "analyzeduration": "500000",
}


class StreamCamera:
    """A sensor that keeps reading its stream on a thread, so that no frame queues up."""

    has_noise = False
    """A video encoder repeats a still scene exactly."""

    def __init__(self, address: str) -> None:
        scheme, _, rest = address.strip().partition("://")
        try:
            self._container = av.open(f"{scheme.lower()}://{rest}", options=OPTIONS, timeout=TIMEOUT_SECONDS)
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise CameraError(REFUSED) from None
        except (av.ExitError, av.HTTPServerError):
            raise CameraError(NO_ANSWER) from None
        except (av.FFmpegError, ValueError) as error:
            # FFmpeg reports a page that is no stream as an error of input and output.
            is_silent = isinstance(error, OSError) and error.errno != errno.EIO
            raise CameraError(NO_ANSWER if is_silent else NO_STREAM) from None
        if not self._container.streams.video:
            raise CameraError(NO_STREAM)
        self._stream = self._container.streams.video[0]
        if self._stream.codec_context is None or self._stream.width * self._stream.height > MAX_MEGAPIXELS * 1e6:
            raise CameraError(NO_STREAM)
        self._frame: av.VideoFrame | None = None
        self._wanted, self._arrived = threading.Event(), threading.Event()
        self._reading = threading.Thread(target=self._read, name="stream", daemon=True)
        self._reading.start()

    def pass_frame(self, *, hold: bool) -> None:
        if not self._reading.is_alive():
            raise CameraError(NO_ANSWER)
        time.sleep(IDLE_SECONDS)

    def capture(self) -> Picture:
        return self._next_frame(FRAME_SIDE_PIXELS)

    def preview(self) -> Picture:
        return self._next_frame(PREVIEW_SIDE_PIXELS)

    def _next_frame(self, side: int) -> Picture:
        self._arrived.clear()
        self._wanted.set()
        # The first frame of H.264 may be some seconds away.
        if not self._arrived.wait(FRAME_SECONDS if self._frame else TIMEOUT_SECONDS) or not (frame := self._frame):
            raise CameraError(NO_ANSWER)
        width, height = fitted((frame.width, frame.height), side)
        return frame.reformat(width, height, "bgr24", interpolation="AREA").to_ndarray()

    def _read(self) -> None:
        stands_alone = self._stream.codec_context.name == "mjpeg"
        # Any error would print the address.
        with suppress(Exception):
            for packet in self._container.demux(self._stream):
                is_wanted = self._wanted.is_set()
                if stands_alone and not is_wanted:
                    continue
                with suppress(av.InvalidDataError):
                    frames = [frame for frame in self._stream.decode(packet) if not frame.is_corrupt]
                    if frames and is_wanted:
                        self._frame = frames[-1]
                        self._wanted.clear()
                        self._arrived.set()
