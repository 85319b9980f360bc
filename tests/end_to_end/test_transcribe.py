import json
import shutil
import subprocess
from pathlib import Path

import pytest

from pi_companion.simulator.script import Customs
from tests.films import film, reported

PLAIN = Customs(**dict.fromkeys(Customs.__slots__, 0))


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """Two short games at a variable rate. Each begins with checkers that lie anyhow, and is given up."""
    video = tmp_path_factory.mktemp("film") / "evening.mkv"
    return video, film(video, "classic", 4, turns=(3, 2), customs=PLAIN, rates=(5, 1))


def test_several_games_of_a_rotated_video_become_a_mat_file(command, filmed, tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    video, truth = filmed
    stored, rotated = tmp_path / "stored.mp4", tmp_path / "ilta päivä.mov"
    sideways = ["-vf", "transpose=clock", "-fps_mode", "vfr", "-preset", "ultrafast"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, *sideways, stored], check=True)
    marked = ["-c", "copy", "-metadata:s:v", "rotate=90"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", stored, *marked, rotated], check=True)

    report = command.json("transcribe", rotated, "--names", "Aino", "Béla")

    assert reported(report) == ([*truth[0], *truth[1]], set())
    assert [(doubt["game"], doubt["turn"]) for doubt in report["doubts"]] == [(1, None), (2, None)]
    assert all(Path(picture).stat().st_size for picture in report["doubts"][0]["pictures"][:1] or ["none"])
    assert "Béla" in rotated.with_suffix(".mat").read_text()
    checked = command.json("check", rotated.with_suffix(".mat"))
    assert [game["illegal_plays"] for game in checked["games"]] == [[], []]


def test_a_cut_off_file_yields_the_turns_that_it_holds(command, filmed, tmp_path):
    video, truth = filmed
    content, cut = video.read_bytes(), tmp_path / "cut.mkv"
    cut.write_bytes(content[: len(content) * 45 // 100])
    done = command("transcribe", cut, "--json")
    lines, _ = reported(json.loads(done.stdout))
    assert lines
    assert lines == truth[0][: len(lines)]
    assert "cut off" in done.stderr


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


def test_an_earlier_file_is_not_overwritten(command, filmed, tmp_path):
    (tmp_path / "kept.mat").write_text("kept")
    assert "--force" in command.refusal("transcribe", filmed[0], "-o", tmp_path / "kept.mat")
    assert (tmp_path / "kept.mat").read_text() == "kept"
