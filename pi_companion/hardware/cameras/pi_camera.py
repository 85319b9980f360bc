"""A Raspberry Pi camera module, through picamera2."""

import os
import time
from typing import Any

import cv2

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import BROKEN_PICAMERA2, CameraError
from pi_companion.hardware.cameras.locking import Locking
from pi_companion.pictures import FRAME_SIDE_PIXELS, PREVIEW_SIDE_PIXELS, fitted

MIN_WIDTH_PIXELS = 1280
FRAME_MICROSECONDS = 50_000
"""A whole number of flickers at both 50 and 60 Hz, so that any bands stand still and do not look like motion."""
BUFFERS = 4
FLICKER_MANUAL = 1
FROM_YUV = {"YUV420": cv2.COLOR_YUV2BGR_I420, "NV12": cv2.COLOR_YUV2BGR_NV12}


class PiCamera:
    """The Pi's camera module. Its calls block when the camera hangs, so `guarded` runs it in a process of its own."""

    has_noise = True

    def __init__(self, mains_hz: int) -> None:
        os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "ERROR")
        try:
            from libcamera import ColorSpace
            from picamera2 import Picamera2
        except Exception as error:
            if isinstance(error, ModuleNotFoundError) and error.name in ("libcamera", "picamera2"):
                raise CameraError(
                    "A Pi camera needs picamera2, which is not installed. On a Pi, run systemd/install.sh."
                ) from None
            raise _broken(error) from None
        try:
            # libcamera also lists webcams, last. They have no sensor modes.
            if "/usb" in Picamera2.global_camera_info()[0]["Id"]:
                raise RuntimeError
            self._camera = camera = Picamera2()
            mode = min(camera.sensor_modes, key=_drawbacks)["size"]
            configuration = camera.create_video_configuration(
                # picamera2's RGB888 puts the bytes in OpenCV's order.
                main={"format": "RGB888", "size": _stream_size(mode, FRAME_SIDE_PIXELS)},
                # Before the Pi 5, the small stream can only be YUV, and this is the kind that OpenCV converts.
                lores={"format": "YUV420", "size": _stream_size(mode, PREVIEW_SIDE_PIXELS)},
                colour_space=ColorSpace.Smpte170m(),
                sensor={"output_size": mode},
                buffer_count=BUFFERS,
                queue=False,
            )
            camera.configure(configuration)
            self._set(
                {
                    "FrameDurationLimits": (FRAME_MICROSECONDS, FRAME_MICROSECONDS),
                    "AeFlickerMode": FLICKER_MANUAL,
                    "AeFlickerPeriod": round(1e6 / (2 * mains_hz)),
                }
            )
            camera.start()
        except (RuntimeError, IndexError, OSError):
            raise CameraError(
                "No Pi camera answers. Check its ribbon cable, and that no other program uses it."
            ) from None
        except Exception as error:
            raise _broken(error) from None
        self._locking = Locking()
        while not self._locking.is_exposed:
            self.pass_frame(hold=True)

    def pass_frame(self, *, hold: bool) -> None:
        self._set(self._locking.controls(self._camera.capture_metadata(), hold=hold))

    def capture(self) -> Picture:
        return self._picture("main", exposed_after_ns=time.monotonic_ns())

    def preview(self) -> Picture:
        return self._picture("lores", exposed_after_ns=0)

    def _picture(self, stream: str, exposed_after_ns: int) -> Picture:
        while True:
            with self._camera.captured_request() as request:
                frame = request.get_metadata()
                # picamera2's own `flush` does this too, but dies where a pipeline reports no exposure time.
                if frame["SensorTimestamp"] - 1000 * frame.get("ExposureTime", 0) >= exposed_after_ns:
                    pixels = request.make_array(stream)
                    break
        layout = self._camera.stream_configuration(stream)
        if layout["format"] in FROM_YUV:
            # Rows of YUV keep their padding.
            return cv2.cvtColor(pixels, FROM_YUV[layout["format"]])[:, : layout["size"][0]]
        return pixels

    def _set(self, controls: dict[str, Any]) -> None:
        """Only some modules can focus, and a control that the camera lacks is an error."""
        self._camera.set_controls({name: controls[name] for name in controls if name in self._camera.camera_controls})


def _broken(error: Exception) -> CameraError:
    """Beside another NumPy or libcamera than it was built for, picamera2 fails with errors of any kind."""
    return CameraError(f"{BROKEN_PICAMERA2} It failed with {type(error).__name__}: {error}.")


def _stream_size(mode: tuple[int, int], side: int) -> tuple[int, int]:
    """The hardware demands an even height."""
    width, _ = fitted(mode, side)
    return width, round(width * mode[1] / mode[0] / 2) * 2


def _drawbacks(mode: dict[str, Any]) -> tuple[int, bool, tuple[int, int]]:
    """Ranks a sensor mode, the best lowest. Many crop the view, and of the rest the smallest gathers most light."""
    *_, width, height = mode["crop_limits"]
    return -width * height, mode["size"][0] < MIN_WIDTH_PIXELS, mode["size"]
