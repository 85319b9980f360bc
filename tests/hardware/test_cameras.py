import sys
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from pi_companion.hardware.cameras import CameraError, VideoFile, open_camera


def test_a_video_plays_by_the_clock_and_stays_on_its_last_frame(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for frame in range(20):
        writer.write(np.full((48, 64, 3), frame * 10, np.uint8))
    writer.release()
    now, frames = [0.0], []
    with closing(VideoFile(tmp_path / "game.avi", lambda: now[0])) as camera:
        for now[0] in (50, 50.95, 99, 100):
            frames.append(round(camera.capture().mean() / 10))
    assert frames == [0, 10, 19, 19]


def test_a_file_that_is_no_video_is_refused(tmp_path):
    (tmp_path / "notes.mp4").write_text("Buy milk.")
    with pytest.raises(CameraError, match="not a video"):
        open_camera(str(tmp_path / "notes.mp4"))


def test_the_pi_camera_takes_the_whole_view_and_reports_a_hang(monkeypatch):
    """Against a stand-in: this shows only what is asked of picamera2."""
    camera = Mock()
    camera.sensor_modes = [
        {"size": (640, 480), "crop_limits": (1000, 752, 1280, 960)},
        {"size": (1640, 1232), "crop_limits": (0, 0, 3280, 2464)},
        {"size": (3280, 2464), "crop_limits": (0, 0, 3280, 2464)},
    ]
    camera.capture_array.side_effect = TimeoutError
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=lambda: camera))
    with pytest.raises(CameraError, match="stopped answering"):
        open_camera("pi").capture()
    camera.create_video_configuration.assert_called_once_with(
        main={"format": "RGB888", "size": (1280, 960)}, sensor={"output_size": (1640, 1232)}, queue=False
    )
