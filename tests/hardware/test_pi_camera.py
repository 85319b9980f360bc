"""What is asked of picamera2, on a stand-in. tests/appliance runs the real one, on a pipeline that lacks all this."""

import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from pi_companion.hardware.cameras import CameraError
from pi_companion.hardware.cameras.locking import STEADY_FRAMES, Locking
from pi_companion.hardware.cameras.pi_camera import PiCamera

MODULE_2 = {(640, 480): (1280, 960), (1640, 1232): (3280, 2464), (1920, 1080): (1920, 1080), (3280, 2464): (3280, 2464)}
MODULE_3 = {(1536, 864): (3072, 1728), (2304, 1296): (4608, 2592), (4608, 2592): (4608, 2592)}
STEADY = {"ColourGains": (1.8, 1.5), "Lux": 300, "LensPosition": 1.4, "AfState": 2}
LOCKED = {"AwbEnable": False, "ColourGains": (1.8, 1.5), "AfMode": 0, "LensPosition": 1.4}
FREE = {"AwbEnable": True, "AfMode": 2}


@pytest.fixture
def module(monkeypatch):
    camera = Mock(asked={}, camera_controls={"AeFlickerMode", "AeFlickerPeriod", "AwbEnable", "ColourGains"})
    camera.sensor_modes = [{"size": (1640, 1232), "crop_limits": (0, 0, 3280, 2464)}]
    camera.set_controls, camera.capture_metadata.return_value = camera.asked.update, STEADY
    camera.listed = [{"Id": "/base/soc/i2c0mux/i2c@1/imx219@10"}]
    picamera2 = SimpleNamespace(Picamera2=Mock(return_value=camera, global_camera_info=lambda: camera.listed))
    monkeypatch.setitem(sys.modules, "picamera2", picamera2)
    monkeypatch.setitem(sys.modules, "libcamera", Mock())
    return camera


def request(pixels, began_ns):
    frame = {"SensorTimestamp": began_ns + 40_000_000, "ExposureTime": 40_000}
    return nullcontext(SimpleNamespace(get_metadata=lambda: frame, make_array=lambda stream: pixels))


@pytest.mark.parametrize(
    ("modes", "sensor", "large", "small"),
    [(MODULE_2, (1640, 1232), (1600, 1202), (320, 240)), (MODULE_3, (2304, 1296), (1600, 900), (320, 180))],
)
def test_both_streams_have_the_whole_view(module, modes, sensor, large, small):
    module.sensor_modes = [{"size": size, "crop_limits": (0, 0, *crop)} for size, crop in modes.items()]
    PiCamera(50)
    asked = module.create_video_configuration.call_args.kwargs
    assert (asked["sensor"], asked["lores"]["size"]) == ({"output_size": sensor}, small)
    assert asked["main"] == {"format": "RGB888", "size": large}


@pytest.mark.parametrize(("mains_hz", "period"), [(50, 10000), (60, 8333)])
def test_flicker_and_white_balance_are_set_and_a_fixed_lens_is_left_alone(module, mains_hz, period):
    PiCamera(mains_hz)
    assert module.asked == {
        "AeFlickerMode": 1,
        "AeFlickerPeriod": period,
        "AwbEnable": False,
        "ColourGains": (1.8, 1.5),
    }


def test_a_frame_whose_exposure_began_before_the_call_is_passed_over(module):
    camera, now = PiCamera(50), time.monotonic_ns()
    module.stream_configuration.return_value = {"format": "RGB888"}
    module.captured_request.side_effect = [request("stale", now - 1), request("fresh", now + 10**12)]
    assert camera.capture() == "fresh"


def test_a_preview_is_blue_green_red_without_the_padding(module):
    padded = np.zeros((180, 384, 3), np.uint8)
    padded[:, :320] = (20, 90, 200)
    module.stream_configuration.return_value = {"format": "YUV420", "size": (320, 180)}
    module.captured_request.return_value = request(cv2.cvtColor(padded, cv2.COLOR_BGR2YUV_I420), 1)
    assert np.allclose(PiCamera(50).preview(), padded[:, :320], atol=2)


@pytest.mark.parametrize("listed", [[], [{"Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825"}]])
def test_a_webcam_is_no_pi_camera(module, listed):
    module.listed = listed
    with pytest.raises(CameraError, match="No Pi camera"):
        PiCamera(50)


def in_force(locking, frames, *, hold=True):
    controls = {}
    for frame in frames:
        controls |= locking.controls(frame, hold=hold)
    return controls


def test_a_hand_changes_nothing_once_settled_and_aiming_frees_it_all():
    locking, hand = Locking(), STEADY | {"ColourGains": (1.2, 2.2), "LensPosition": 3.0}
    assert in_force(locking, [STEADY] * STEADY_FRAMES) == LOCKED
    assert in_force(locking, [hand] * 30) == {}
    assert in_force(locking, [STEADY] * 30, hold=False) == FREE
    assert in_force(locking, [STEADY]) == LOCKED


def test_nothing_is_locked_while_it_drifts_or_in_the_dark():
    drifting = [STEADY | {"ColourGains": (1 + step / 50, 1.5), "LensPosition": step / 10} for step in range(30)]
    assert in_force(Locking(), drifting) == FREE
    assert in_force(Locking(), [STEADY | {"Lux": 1, "AfState": 3}] * 30) == FREE
