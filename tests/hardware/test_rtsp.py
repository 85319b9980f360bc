from contextlib import closing

import cv2
import pytest

from pi_companion.hardware.cameras import CameraError, open_camera
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from tests.hardware.rtsp_server import RtspServer


def test_h264_over_rtsp_gives_the_table_and_a_wrong_password_is_named_but_not_shown(capfd):
    table = SimulatedTable(load_layout("classic"), seed=11).photograph()
    with RtspServer(table) as server:
        with closing(open_camera(server.address)) as camera:
            assert cv2.absdiff(camera.capture(), table).mean() < 6
            assert camera.preview().shape == (240, 320, 3)
        with pytest.raises(CameraError, match="refuses the name or the password") as refused:
            open_camera(server.address.replace("%40word", ""))
    assert "s3cret" not in f"{refused.value}{capfd.readouterr()}"
