"""The camera classes on the real picamera2, libcamera and V4L2."""

import os
import signal
import time
from contextlib import closing
from pathlib import Path

import cv2
import psutil
import pytest
from machine import run, until

from pi_companion.hardware.cameras import CameraError, open_camera

PHOTO = "/usr/share/board.jpg"


@pytest.fixture(scope="module")
def camera():
    run("systemctl", "stop", "pi-companion")
    with closing(open_camera("pi")) as camera:
        yield camera


@pytest.mark.parametrize(("method", "size"), [("capture", (1280, 960)), ("preview", (320, 240))])
def test_both_streams_show_the_whole_table_in_the_right_colours(camera, method, size):
    picture, truth = getattr(camera, method)(), cv2.resize(cv2.imread(PHOTO), size, interpolation=cv2.INTER_AREA)
    error, error_if_swapped = (cv2.absdiff(picture.copy(), each).mean() for each in (truth, truth[..., ::-1].copy()))
    print(f"{method}: off by {error:.1f} levels, and by {error_if_swapped:.1f} with red and blue swapped")
    assert error < min(12, error_if_swapped / 2)


def test_a_hang_is_noticed_within_seconds_and_cured(camera):
    (child,) = psutil.Process().children()
    os.kill(child.pid, signal.SIGSTOP)
    began = time.monotonic()
    until(lambda: camera.fault)
    assert time.monotonic() - began < 6
    with pytest.raises(CameraError):
        camera.capture()
    until(lambda: camera.fault is None)
    assert camera.capture().shape == (960, 1280, 3)


def test_a_usb_camera_may_be_unplugged_and_plugged_in_again():
    """The kernel's own test camera stands in for it."""
    run("modprobe", "vivid", "node_types=1", "num_inputs=1", "input_types=0")
    driver = Path("/sys/bus/platform/drivers/vivid")
    with closing(open_camera("usb")) as camera:
        assert camera.capture().shape == (720, 1280, 3)
        (driver / "unbind").write_text("vivid.0")
        until(lambda: camera.fault, seconds=6)
        (driver / "bind").write_text("vivid.0")
        until(lambda: camera.fault is None)
        assert camera.preview().std() > 20
    run("modprobe", "--remove", "vivid")
