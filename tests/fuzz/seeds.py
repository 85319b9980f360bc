"""Sound inputs for the fuzzer to start from, and words for it to splice in."""

import json

from pi_companion.messages.codec import STATEMENTS, dump_fact
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.referee.scripted_game import played_match
from tests.storage.test_mat import CLEAN

XGID = "XGID=-b----E-C---eE---c-e----B-:1:1:1:52:2:3:0:7:10"
WITHOUT_A_CAMERA = [{"event": "press", "seat": "a", "gesture": gesture} for gesture in ("main tap", "main hold")]
TURNS = [
    {"event": "roll", "player": "light", "dice": [3, 1], "time": 2},
    {"event": "enter", "play": "8/5 6/5"},
    {"event": "double", "player": "dark"},
    {"event": "take", "player": "light"},
    {"event": "roll", "player": "dark", "dice": [6, 6]},
    {"event": "enter", "position": "4HPwATDgc/ABMA", "force": True},
    {"event": "undo"},
    {"event": "pause", "on": True},
    {"event": "pause", "on": False, "time": 30.5},
    {"event": "edit", "position": "sGfwATDgc/ABMA", "player": "dark"},
    {"event": "answer", "yes": True, "candidate": 1},
    {"event": "resign", "player": "dark", "level": 2},
    {"event": "accept", "player": "light"},
]
WORDS = [
    *STATEMENTS,
    *(
        "Doubles => 2",
        "Takes",
        "Drops",
        "Beavers",
        "Wins 2 points",
        "Resigns",
        "Game 2",
        "Illegal play (",
        "; Set Pos=",
    ),
    *("Cannot Move", "bar/", "/off", "(2)", "*", "XGID=", "null", "true", "1e999", "-1", "NaN", "[]", "{}", "\\ud800"),
]


def seeds(target):
    return [each.encode() for each in _texts(target)]


def _texts(target):
    match target:
        case "mat":
            set_up = CLEAN.replace("  1) 65", "; Set Pos=-b----E-C---eE---c-e----B-/1\n  1) 65")
            return [CLEAN, set_up, write_mat(played_match(1).match)[:1500]]
        case "ids":
            return ["4HPwATDgc/ABMA", "Position ID: 4HPwATDgc/ABMA Match ID: QYnqAEAAEAAE", XGID]
        case "notation":
            return ["\0\x0324/23 13/10", "\1\x0dbar/22* bar/20*", "\2\x146/off(2) 5/0", "\3\x0a4-3*, 3/off"]
    resumed = {"event": "resume", "facts": [dump_fact(fact) for fact in played_match(1).facts[:8]]}
    starts = [
        [{"event": "version", "version": 1}, {"event": "calibrate", "image": "1.jpg", "layout": "classic"}],
        [{"event": "match", "length": 3, "clock": True, "names": ["Ann", "Bob"], "start": XGID}],
        [{"event": "match", "length": 0, "beavers": True, "manner": "strict", "hands_free": True}],
        [{"event": "version", "version": 1, "live": True}, resumed],
    ]
    return ["\n".join(map(json.dumps, [*start, *WITHOUT_A_CAMERA, *TURNS])) for start in starts]
