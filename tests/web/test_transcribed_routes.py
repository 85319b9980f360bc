"""The Videos tab's uploads, clips and corrections, over HTTP."""

import base64
import json
import shutil
import time
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import numpy as np
import psutil
import pytest
from msgspec.structs import replace

from pi_companion.board.orientation import Orientation
from pi_companion.match import facts
from pi_companion.pictures import from_jpeg
from pi_companion.rules.sides import Side
from pi_companion.session.transcription_process import TranscriptionProcess
from pi_companion.simulator.video import write_video
from pi_companion.storage import transcript_edits, transcripts
from pi_companion.storage.settings import Settings
from pi_companion.storage.transcripts import Scene, Video
from pi_companion.web.server.addresses import listen
from pi_companion.web.server.server import Page
from pi_companion.web.transcribed import Transcribed, uploads
from tests.storage.stored_transcript import stored_transcript
from tests.web.serving import pushes


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(host="127.0.0.1"):
            settings = Settings().overridden(page={"host": host, "port": 0}).page
            videos = stack.enter_context(closing(Transcribed(TranscriptionProcess)))
            port = stack.enter_context(closing(Page([videos], listen(settings)))).addresses.port
            return stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False))

        yield start


def announce(client, size, name="evening.mp4", **terms):
    form = {"files": [{"name": name, "bytes": size}], "names": ["Aino", "Béla"], "length": 3}
    return client.post("/api/uploads", json=form | terms)


def upload_at(client, stage):
    with pushes(client) as states:
        lists = (state["parts"]["transcribed"]["uploads"] for state in states)
        return next(each for listed in lists for each in listed if each["stage"] == stage)


def counting_video(file, seconds, first_grey=0):
    """Each frame's grey tells its time: 4 for each second."""
    greys = range(first_grey, first_grey + 4 * seconds)
    write_video([(at / 4, np.full((48, 64, 3), grey, np.uint8)) for at, grey in enumerate(greys)], file)
    return Video(file.name, str(file), seconds)


def correct(client, game, item, change, **values):
    revision = client.get("/api/transcripts/1/1/1").json()["revision"]
    where = {"transcript": 1, "revision": revision, "game": game, "item": item}
    return client.post("/api/transcripts/correct", json=where | {"change": {"change": change} | values})


def test_what_cannot_be_taken_is_refused_before_it_is_sent(serve, home, monkeypatch):
    client = serve()
    assert "32 GB" in announce(client, 33 * 10**9).text
    assert "evening.mp4 is empty" in announce(client, 0).text
    assert "A name is one line" in announce(client, 10, names=["", "Béla"]).text
    monkeypatch.setattr(uploads, "SPARE_BYTES", shutil.disk_usage(home.parent).total)
    assert "room for 0.0 GB" in announce(client, 10).text
    assert list(home.glob("uploads/*")) == []


def test_an_unpaired_phone_can_neither_upload_nor_watch(serve):
    client = serve("0.0.0.0")
    answers = announce(client, 1), client.put("/api/uploads/a/0/0"), client.get("/api/transcripts/1/clips/0")
    assert [answer.status_code for answer in answers] == [401] * 3


def test_a_piece_may_come_twice_but_not_early_or_too_large(serve, home):
    client = serve()
    piece = f"/api/uploads/{announce(client, 2 * uploads.PIECE_BYTES).json()}/0"
    sent = [(0, b"abc"), (0, b"abc"), (2, b"cd"), (9, b"x"), (4, bytes(uploads.PIECE_BYTES + 1))]
    assert [client.put(f"{piece}/{at}", content=part).status_code for at, part in sent] == [200, 200, 200, 400, 413]
    assert [file.read_bytes() for file in home.glob("uploads/*/*")] == [b"abcd"]


def test_a_file_that_is_no_video_is_named_and_not_kept(serve, home):
    client = serve()
    client.put(f"/api/uploads/{announce(client, 5, '../notes.txt').json()}/0/0", content=b"hello")
    assert upload_at(client, "failed")["error"].startswith("../notes.txt is not a video")
    assert list(home.glob("uploads/*")) == []


def test_a_transcription_yields_the_processor_and_leaves_nothing_when_cancelled(serve, home, tmp_path):
    write_video([(at, np.zeros((48, 64, 3), np.uint8)) for at in range(0, 4000, 2)], file := tmp_path / "long.mkv")
    client, content = serve(), file.read_bytes()
    key = announce(client, len(content)).json()
    client.put(f"/api/uploads/{key}/0/0", content=content)
    upload_at(client, "transcribing")
    [child] = [each for each in psutil.Process().children() if TranscriptionProcess.__module__ in each.cmdline()]
    assert child.nice() == 19
    while child.is_running() and not list(home.glob("transcripts/1/*")):
        time.sleep(0.02)
    client.post("/api/uploads/remove", json={"id": key})
    while list(home.glob("uploads/*")):
        time.sleep(0.02)
    assert not child.is_running()
    assert list(home.glob("transcripts/*")) == []


def test_a_killed_programs_upload_is_removed_and_a_running_ones_is_not(serve, home):
    key = announce(serve(), 10).json()
    (home / "uploads" / ("0" * 16)).mkdir()
    serve()
    assert [folder.name for folder in home.glob("uploads/*")] == [key]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi"])
def test_a_clip_shows_its_own_seconds_and_runs_on_into_the_next_file(serve, tmp_path, suffix):
    transcript = stored_transcript(tmp_path / "a.mat", "31 8/5 6/5")
    videos = counting_video(tmp_path / "one.mkv", 10), counting_video(tmp_path / f"two.{suffix}", 40, first_grey=40)
    transcripts.save(1, replace(transcript, videos=videos))
    client = serve()
    for index in (2, 9):
        frames = client.get(f"/api/transcripts/1/clips/{index}").json()["frames"]
        greys = [from_jpeg(base64.b64decode(frame["picture"].partition(",")[2])).mean() for frame in frames]
        assert len(frames) >= 14
        assert greys == pytest.approx([4 * frame["seconds"] for frame in frames], abs=3)
    assert client.get("/api/transcripts/1/clips/99").json() == {"frames": []}


def test_the_board_is_drawn_as_it_lay_in_each_game(serve, tmp_path):
    transcript = transcript_edits.insert_game(stored_transcript(tmp_path / "a.mat", "31 8/5 6/5"), 1)
    transcripts.save(1, transcript_edits.orient(transcript, 2, Orientation(homes_on_right=False)))
    client = serve()
    assert [client.get(f"/api/transcripts/1/{game}/1").json()["lie"]["homesOnRight"] for game in (1, 2)] == [
        True,
        False,
    ]


def test_settling_leads_to_the_next_doubt_and_not_back_to_one_that_was_skipped(serve, tmp_path):
    transcript = stored_transcript(tmp_path / "a.mat", "31 8/5 6/5?", "61 13/7 8/7?", "21 13/10", "42 8/4 6/4")
    transcripts.save(1, replace(transcript, unread=(Scene(140, span=(140, 170)),)))
    client = serve()
    place = correct(client, 1, 2, "confirm").json()
    assert (place["item"], place["shown"]["kind"]) == (4, "unread")
    assert correct(client, 1, 4, "remove").status_code == 400
    assert [doubt["item"] for doubt in correct(client, 1, 4, "confirm").json()["doubts"]] == [1, 6]


def test_a_correction_made_on_an_outdated_page_is_refused(serve, tmp_path):
    stored_transcript(tmp_path / "a.mat", "31 8/5 6/5", "61 13/7 8/7", "21 13/10")
    client = serve()
    removal = correct(client, 1, 2, "remove").request.content
    assert "changed elsewhere" in client.post("/api/transcripts/correct", json=json.loads(removal)).text


def test_a_score_that_cannot_be_stays_in_doubt_until_it_is_corrected(serve, tmp_path):
    won = transcript_edits.correct_result(
        stored_transcript(tmp_path / "a.mat", "31 8/5 6/5"), 1, facts.ResignationOffered(Side.DARK, 2)
    )
    transcripts.save(1, replace(won, games=won.games * 2))
    client = serve()
    assert correct(client, 2, 2, "double", answer="take", insert=True).json()["score"] == [6, 0]
    for length, cause in [(2, "another game follows"), (3, "Crawford")]:
        [doubt] = correct(client, 1, 1, "heading", names=["Aino", "Béla"], length=length).json()["doubts"]
        assert cause in client.get(f"/api/transcripts/1/{doubt['game']}/{doubt['item']}").json()["shown"]["marks"][0]
    assert correct(client, 1, 1, "heading", names=["Aino", "Béla"], length=5).json()["doubts"] == []


def test_a_damaged_transcript_is_listed_beside_the_others(serve, tmp_path):
    for _ in range(2):
        stored_transcript(tmp_path / "a.mat", "31 8/5 6/5")
    (transcripts.folder(2) / transcripts.FILE_NAME).write_text("{")
    damaged, whole = serve().get("/api/transcripts").json()["transcripts"]
    assert ("not valid JSON" in damaged["error"], whole["names"]) == (True, ["Aino", "Béla"])


def test_a_transcript_of_version_1_takes_a_double_and_an_undo(serve, home):
    shutil.copytree(Path(__file__).parents[1] / "golden/home/transcripts", home / "transcripts")
    client, released = serve(), transcripts.load(1)
    first = client.get("/api/transcripts/1/0/0").json()
    assert (first["item"], first["scene"]["pictures"], first["scene"]["videoSeconds"]) == (2, ["seen.jpg"], False)
    assert correct(client, 1, 2, "double", answer="take", insert=True).json()["doubtCount"] == first["doubtCount"]
    mat = client.get("/api/transcripts/1.mat").text
    assert ("Doubles => 2" in mat, "CubeLimit" in mat) == (True, False)
    correct(client, 1, 1, "undo")
    assert transcripts.load(1) == released


def test_a_position_that_was_misread_is_corrected_and_the_turns_after_it_follow(serve, tmp_path):
    whole = stored_transcript(tmp_path / "a.mat", "31 8/5 6/5", "61 13/7 8/7", "21 13/10")
    transcripts.save(1, transcript_edits.insert_result(whole, 1, 1, None))
    client = serve()
    checkers = client.get("/api/transcripts/1/2/1").json()["shown"]["board"]["checkers"]
    checkers["light"][23:25] = 1, 1
    assert correct(client, 2, 1, "board", **checkers).json()["shown"]["kind"] == "result"
    game = transcripts.load(1).match.games[1]
    assert ([str(turn.play) for turn in game.turns], game.board.mover[23]) == (["13/7 8/7", "13/10"], 1)
