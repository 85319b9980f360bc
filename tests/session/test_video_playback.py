from contextlib import closing

import av
import numpy as np
import pytest

from pi_companion.session.video_playback import VideoPlayback


@pytest.mark.parametrize("name", ["video.ts", "video.m2ts"])
@pytest.mark.parametrize("lost_bytes", [0, 1, 100])
def test_a_transport_stream_is_damaged_only_if_cut_off(tmp_path, name, lost_bytes):
    file = tmp_path / name
    with av.open(str(file), "w") as container:
        stream = container.add_stream("mpeg2video", rate=25, width=64, height=48)
        for _ in range(25):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        container.mux(stream.encode())
    file.write_bytes(file.read_bytes()[: -lost_bytes or None])
    with closing(VideoPlayback(file)) as playback:
        assert list(playback.play())
        assert playback.is_damaged == bool(lost_bytes)
