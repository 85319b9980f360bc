"""A recording replays by the rules of the table at which it was made."""

import json
from contextlib import closing

import pytest

from pi_companion.session.replay import Replay
from pi_companion.storage.recording import EVENTS_FILE, Recorder

LEADER_AFTER_CRAWFORD = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:4:2:0:5:10"
DEAD_CUBE_IS_TURNED = [
    {"event": "match", "start": LEADER_AFTER_CRAWFORD, "own_dice": True},
    {"event": "press", "seat": "a", "gesture": "main hold"},
    {"event": "press", "seat": "a", "gesture": "main tap"},
    {"event": "press", "seat": "a", "gesture": "side hold"},
]


def last_answer(folder, lines):
    with closing(Replay(folder)) as replay:
        return [replay.answer(json.dumps(line).encode()) for line in lines][-1]


def test_a_live_recording_of_format_1_may_turn_a_dead_cube(tmp_path):
    lines = [
        {"event": "version", "version": 1, "live": True},
        *DEAD_CUBE_IS_TURNED,
        {"event": "take", "player": "dark"},
    ]
    assert last_answer(tmp_path, lines)["cube"] == 2


@pytest.mark.parametrize("first", [[], [{"event": "version", "version": 1}]], ids=["no version", "format 1"])
def test_a_session_written_by_hand_may_not_turn_a_dead_cube(tmp_path, first):
    assert "The cube is dead" in last_answer(tmp_path, [*first, *DEAD_CUBE_IS_TURNED])["error"]


def test_a_double_that_the_table_refuses_is_refused_in_its_recording_too(tmp_path):
    Recorder(tmp_path)
    version = json.loads((tmp_path / EVENTS_FILE).read_text(encoding="utf-8"))
    assert "The cube is dead" in last_answer(tmp_path, [version, *DEAD_CUBE_IS_TURNED])["error"]


def test_only_in_a_live_recording_does_a_done_need_no_picture(tmp_path):
    rolled = [*DEAD_CUBE_IS_TURNED[:3], {"event": "roll", "player": "light", "dice": [3, 1]}]
    live = {"event": "version", "version": 2, "live": True}
    assert last_answer(tmp_path, [live, *rolled, {"event": "done"}]) == {"status": "ok"}
    assert "'image' is missing" in last_answer(tmp_path, [*rolled, {"event": "done"}])["error"]
