import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pi_companion.rules import Variant
from pi_companion.simulator.script import Customs
from pi_companion.vision.picture_files import load_picture
from tests.filming import write_video
from tests.films import film, reported

PLAIN = Customs(**dict.fromkeys(Customs.__slots__, 0))


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_a_rotated_cut_off_video_of_two_games_at_a_variable_rate_becomes_a_mat_file(command, tmp_path):
    """Each game begins with checkers that lie anyhow. The first is given up, and the file ends within the second."""
    filmed, video = tmp_path / "filmed.mkv", tmp_path / "ilta päivä.mov"
    first, second = film(filmed, "classic", 4, turns=(2, 3), customs=PLAIN, rates=(4, 1))
    turning = ["-c", "copy", "-metadata:s:v", "rotate=90", "-movflags", "faststart"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", filmed, *turning, video], check=True)
    content = video.read_bytes()
    video.write_bytes(content[: len(content) * 88 // 100])

    done = command("transcribe", video, "--names", "Aino", "Béla", "--json")

    report = json.loads(done.stdout)
    lines, _ = reported(report)
    assert lines in (first + second[:1], first + second[:2])
    assert "cut off" in done.stderr
    stopped = report["doubts"][0]
    assert (stopped["game"], stopped["turn"]) == (1, None)
    assert load_picture(Path(stopped["pictures"][0])).shape == (960, 720, 3)
    assert "Béla" in video.with_suffix(".mat").read_text()
    assert [game["illegal_plays"] for game in command.json("check", video.with_suffix(".mat"))["games"]] == [[], []]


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
    (truth,) = film(
        tmp_path / "a.mkv", "classic", 4, turns=(3,), customs=PLAIN, rates=(2, 1), variant=Variant.HYPERGAMMON
    )
    lines, _ = reported(command.json("transcribe", tmp_path / "a.mkv", "--variant", "hypergammon"))
    assert lines == truth
    assert "HyperGammon" in (tmp_path / "a.mat").read_text()
