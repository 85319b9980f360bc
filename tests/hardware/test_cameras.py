import os
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial

import av
import cv2
import numpy as np
import psutil
import pytest
from PIL import Image

from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError, GuardedCamera, guarded, open_camera
from pi_companion.hardware.cameras.interface import BROKEN_PICAMERA2
from pi_companion.hardware.cameras.video_file import VideoFile
from pi_companion.session.video_playback import VideoPlayback
from tests.hardware.sensors import FileSensor
from tests.hardware.waiting import eventually


def test_a_video_plays_by_the_clock_and_stays_on_its_last_frame(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for frame in range(20):
        writer.write(np.full((48, 64, 3), frame * 10, np.uint8))
    writer.release()
    now, frames = [0.0], []
    with closing(VideoFile(tmp_path / "game.avi", lambda: now[0])) as camera:
        for now[0] in (50, 50.95, 99, 100):
            frames.append(round(camera.capture().mean() / 10))
        assert camera.preview().shape == (48, 64, 3)
    assert frames == [0, 10, 19, 19]


@pytest.mark.parametrize("opened", [VideoFile, VideoPlayback])
@pytest.mark.parametrize("name", ["game.avi", "game.mkv", "game.mp4"])
def test_a_video_whose_tags_are_not_utf_8_is_read(tmp_path, opened, name):
    file = tmp_path / name
    with av.open(str(file), "w") as container:
        stream = container.add_stream("mpeg4", rate=10, width=64, height=48)
        container.metadata["title"] = stream.metadata["title"] = "Final at Jarvenpaa"
        container.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), 200, np.uint8))))
        container.mux(stream.encode())
    assert b"Jarvenpaa" in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b"Jarvenpaa", "Järvenpää".encode("latin-1")))
    with closing(opened(file)) as camera:
        if opened is VideoPlayback:
            next(camera.play())
        assert camera.capture().mean() == pytest.approx(200, abs=3)


@pytest.mark.parametrize("name", ["board.jpg", "board.png"])
def test_a_still_picture_serves_as_a_camera(tmp_path, name):
    Image.new("RGB", (3200, 1800), (200, 90, 20)).save(tmp_path / name)
    with closing(open_camera(str(tmp_path / name))) as camera:
        assert (camera.capture().shape, camera.preview().shape) == ((900, 1600, 3), (180, 320, 3))
        assert np.allclose(camera.capture(), (20, 90, 200), atol=3)


@pytest.mark.parametrize("source", ["pi", None])
def test_a_broken_picamera2_is_named_and_no_cable_is_blamed(tmp_path, monkeypatch, source):
    no_webcam = "import cv2; cv2.VideoCapture = lambda number, closed=cv2.VideoCapture(): closed"
    (tmp_path / "libcamera.py").write_text(f"ColorSpace = None; {no_webcam}")
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraError, match=r"picamera2, is broken.*dtype size changed") as at_the_terminal:
        open_camera(source)
    with closing(open_camera(source, required=False)) as camera, pytest.raises(CameraError) as at_the_table:
        camera.capture()
    assert str(at_the_table.value) == BROKEN_PICAMERA2
    assert "cable" not in str(at_the_terminal.value)


def test_a_file_that_is_no_video_is_refused(tmp_path):
    (tmp_path / "notes.mp4").write_text("Buy milk.")
    with pytest.raises(CameraError, match="not a video"):
        open_camera(str(tmp_path / "notes.mp4"))


@pytest.mark.parametrize("opened", [VideoFile, VideoPlayback])
def test_a_playlist_is_not_followed(tmp_path, opened):
    writer = cv2.VideoWriter(str(tmp_path / "other.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    writer.write(np.zeros((48, 64, 3), np.uint8))
    writer.release()
    opened(tmp_path / "other.avi").close()
    (tmp_path / "game.mp4").write_text("ffconcat version 1.0\nfile other.avi\n")
    with pytest.raises(InputError, match="not a video"):
        opened(tmp_path / "game.mp4")


@pytest.mark.parametrize("opened", [VideoFile, VideoPlayback])
def test_a_video_beyond_8k_is_refused(tmp_path, opened):
    Image.new("L", (7000, 6000)).save(tmp_path / "frame.jpg")
    with av.open(tmp_path / "frame.jpg") as still, av.open(tmp_path / "huge.avi", "w") as video:
        stream, packet = video.add_stream_from_template(still.streams.video[0]), next(still.demux())
        packet.stream = stream
        video.mux(packet)
    with pytest.raises(InputError, match="36 megapixels"):
        opened(tmp_path / "huge.avi")


@pytest.fixture
def camera(tmp_path, monkeypatch):
    monkeypatch.setattr(guarded, "CHECK_SECONDS", 0.05)
    with closing(GuardedCamera(partial(FileSensor, tmp_path))) as camera:
        camera.require()
        camera.changes = []
        camera.on_change = camera.changes.append
        yield camera


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_hung_camera_is_killed_and_reopened_with_nobody_looking(camera, tmp_path):
    pid = int((tmp_path / "pid").read_text())
    os.kill(pid, signal.SIGSTOP)
    assert eventually(lambda: camera.changes == [guarded.LOST, None])
    assert not is_running(pid)
    assert (camera.capture().shape, camera.preview().shape) == ((72, 128, 3), (18, 32, 3))


def test_a_camera_that_was_in_use_is_checked_again_when_it_is_left_alone(camera, tmp_path):
    assert camera.capture().size
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
    assert eventually(lambda: camera.changes == [guarded.LOST, None])


def test_a_camera_is_reopened_once_a_process_can_start_again(camera, tmp_path, monkeypatch):
    monkeypatch.setattr(guarded, "LONGEST_RETRY_SECONDS", 0.05)
    with monkeypatch.context() as patch:
        refusals = []

        def refuse(*args, **options):
            refusals.append(args)
            raise BlockingIOError

        patch.setattr(subprocess, "Popen", refuse)
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        assert eventually(lambda: len(refusals) > 1)
    assert eventually(lambda: camera.changes == [guarded.LOST, None])


def test_a_hung_camera_does_not_outlive_a_killed_program(tmp_path):
    program = (
        "import functools, pathlib, sys; from tests.hardware.test_cameras import FileSensor, GuardedCamera;"
        "GuardedCamera(functools.partial(FileSensor, pathlib.Path(sys.argv[1]))); sys.stdin.read()"
    )
    (tmp_path / "hung").touch()
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], stdin=subprocess.PIPE) as parent:
        assert eventually(lambda: not (tmp_path / "hung").exists())
        sensor = psutil.Process(int((tmp_path / "pid").read_text()))
        parent.kill()
    assert eventually(lambda: not sensor.is_running() or sensor.status() == psutil.STATUS_ZOMBIE)


def test_an_unplugged_camera_fails_until_it_is_back(camera, tmp_path):
    (tmp_path / "unplugged").touch()
    assert eventually(lambda: camera.fault == "Nothing is plugged in.")
    with pytest.raises(CameraError, match="does not answer"):
        camera.capture()
    (tmp_path / "unplugged").unlink()
    assert eventually(lambda: camera.changes == [guarded.LOST, None])
    assert camera.capture().size


def test_the_sensor_hears_whether_to_hold_and_ends_with_its_camera(camera, tmp_path):
    assert eventually(lambda: camera.capture().all())
    camera.hold = False
    assert eventually(lambda: not camera.capture().any())
    camera.close()
    assert eventually(lambda: not is_running(int((tmp_path / "pid").read_text())))


def test_a_camera_that_is_not_required_may_come_later(tmp_path):
    (tmp_path / "unplugged").touch()
    with pytest.raises(CameraError, match="Nothing is plugged in"):
        GuardedCamera(partial(FileSensor, tmp_path)).require()
    with closing(GuardedCamera(partial(FileSensor, tmp_path))) as camera:
        assert eventually(lambda: camera.fault)
        (tmp_path / "unplugged").unlink()
        assert eventually(lambda: camera.fault is None)
        assert camera.capture().size
