import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pi_companion.rules import Variant
from pi_companion.simulator.video import write_video
from pi_companion.vision.picture_files import load_picture
from tests.end_to_end.short_videos import EAGER_DOUBLERS, entries_of, short_video


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_a_match_in_two_rotated_files_of_a_variable_rate_becomes_a_mat_file_with_its_cube(command, tmp_path):
    """The first game has a take and a pass. The second file is cut off, after the last play of the second game."""
    video = short_video(97, length=5, turns=4, customs=EAGER_DOUBLERS)
    frames = [frame for number, frame in enumerate(video.frames()) if number % 5]
    files, middle = [tmp_path / "ilta päivä.mov", tmp_path / "2.mov"], len(frames) // 4
    for file, part in zip(files, (frames[:middle], frames[middle:]), strict=True):
        write_video(part, tmp_path / "filmed.mkv")
        turning = ["-c", "copy", "-metadata:s:v", "rotate=90", "-movflags", "faststart"]
        subprocess.run(["ffmpeg", "-v", "error", "-i", tmp_path / "filmed.mkv", *turning, file], check=True)
    files[1].write_bytes(files[1].read_bytes()[:-2000])

    done = command("transcribe", *files, "--length", 5, "--names", "Aino", "Béla", "--json")

    report = json.loads(done.stdout)
    assert entries_of(report) == entries_of(video.truth)
    assert "cut off" in done.stderr
    (stopped,) = report["doubts"]
    assert (stopped["game"], stopped["turn"]) == (2, None)
    assert load_picture(Path(stopped["pictures"][0])).shape == (960, 540, 3)
    assert "Béla" in files[0].with_suffix(".mat").read_text()
    checked = command.json("check", files[0].with_suffix(".mat"))
    assert (checked["length"], [game["points"] for game in checked["games"]]) == (5, [2, 0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "not a video"),
        (b"ffconcat version 1.0\nfile other.mkv\n", "not a video"),
        (b"\0\0\0\x14ftypisom\0\0\0\0isom\0\1\0\0mdat" + bytes(200), "cut off before its index"),
    ],
)
def test_what_is_no_video_is_refused(command, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "video.mp4").write_bytes(content)
    assert cause in command.refusal("transcribe", tmp_path / "video.mp4")


def test_an_earlier_file_is_not_overwritten(command, tmp_path):
    write_video([(0, np.zeros((48, 64, 3), np.uint8))], tmp_path / "kept.mkv")
    (tmp_path / "kept.mat").write_text("kept")
    assert "--force" in command.refusal("transcribe", tmp_path / "kept.mkv")
    assert "No game was found" in command.refusal("transcribe", tmp_path / "kept.mkv", "--force")
    assert (tmp_path / "kept.mat").read_text() == "kept"


def test_a_video_of_hypergammon_is_transcribed_as_that(command, tmp_path):
    video = short_video(4, turns=3, variant=Variant.HYPERGAMMON)
    video.write(tmp_path / "a.mkv")
    report = command.json("transcribe", tmp_path / "a.mkv", "--variant", "hypergammon")
    assert entries_of(report) == entries_of(video.truth)
    assert "HyperGammon" in (tmp_path / "a.mat").read_text()
