import json
import os
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import jsonschema
import msgspec
import pytest

from pi_companion.messages import events
from pi_companion.rules.sides import Side
from pi_companion.session import RollEvent, json_schema, live_events, simulated_events
from pi_companion.session.script_output import JsonLines, ScriptOutput
from tests.referee.scripted_game import ScriptedGame
from tests.referee.watched_table import WatchedTable
from tests.rules.positions import position

SCHEMA = json.loads((Path(__file__).parents[2] / "docs" / "events.schema.json").read_bytes())


class Followed:
    """Mixed into a table, it keeps the events that a script would get."""

    def __init__(self, *rolls, **terms):
        self.lines = []
        output = ScriptOutput(lambda event: self.lines.append(json.loads(msgspec.json.encode(event))))
        super().__init__(*rolls, **terms)
        handle = self.referee.handle

        def handle_and_show(event, now):
            output.show(effects := handle(event, now), self.referee.status)
            return effects

        self.referee.handle = handle_and_show

    def last(self, name):
        return [line for line in self.lines if line["event"] == name][-1]


class FollowedGame(Followed, ScriptedGame):
    pass


class FollowedWatching(Followed, WatchedTable):
    pass


def test_the_manuals_schema_is_todays():
    assert json_schema() == SCHEMA


def test_a_game_gives_every_kind_of_event_and_each_fits_the_schema():
    table = FollowedGame((3, 1), (6, 5), length=3, clock=True, names=("Ann", "Bob"))
    table.begin()
    table.play("8/4 6/5")
    table.play("8/5 6/5")
    table.send(events.Undo())
    table.send(events.Done())
    table.send(events.Seen(None))
    table.send(events.Enter(play="24/20"))
    table.send(events.Double(Side.DARK))
    table.send(events.Take(Side.LIGHT))
    table.roll()
    table.play("24/13", own={24: {2: 0.2}, 13: {4: 0.2, 5: 0.2}, 8: {4: 0.2}, 7: {1: 0.2}})
    table.resign(Side.LIGHT, 2)

    for line in table.lines:
        jsonschema.validate(line, SCHEMA)
    assert {line["event"] for line in table.lines} == set(SCHEMA["discriminator"]["mapping"])
    assert table.last("set_up")["names"] == ["Ann", "Bob"]
    assert table.last("illegal_play")["fault"] == "wrong_distance"
    assert [table.last("revision")[key] for key in ("cause", "plays", "position")] == ["undo", [], "4HPwATDgc/ABMA"]
    assert [table.last("play")[key] for key in ("turn", "rolls", "play")] == [1, [[3, 1]], "24/20"]
    assert [table.last("cube")[key] for key in ("player", "action", "value")] == ["light", "take", 2]
    assert [table.last("result")[key] for key in ("name", "score", "match_over")] == ["Bob", [0, 4], True]


def test_a_script_that_applies_the_cameras_revisions_has_the_record():
    table = FollowedWatching()
    table.turn(Side.LIGHT, (3, 1), "8/5 6/5")
    table.throw("pair", 4, 2).rest()
    misread = {9: {0: 3, 1: 0}, 11: {0: 3, 1: 0}, 7: {0: 0, 1: 1}, 13: {3: 0, 4: 1}}
    table.move(Side.DARK, "13/7").rest(other=misread)
    table.pick_up().rest(other=misread)
    table.rest()
    table.turn(Side.LIGHT, (2, 1), "13/10")
    plays = []
    for line in table.lines:
        if line["event"] == "revision":
            plays = [*line["plays"]]
        elif line["event"] == "play":
            plays.append(line["play"])
            assert line["turn"] == len(plays)
    assert (table.last("revision")["cause"], plays) == ("camera", ["8/5 6/5", "13/7", "13/10"])


def test_a_match_that_is_seen_to_be_over_only_as_the_next_is_set_up_has_its_result():
    table = FollowedWatching(position({2: 3, 1: 3}, {6: 8, 5: 6}), length=1, names=("Ann", "Bob"))
    table.turn(Side.LIGHT, (2, 1), "2/off 1/off")
    table.set_up_again()
    assert table.match.games == ()
    assert [table.last("result")[key] for key in ("game", "name", "score", "match_over")] == [1, "Ann", [1, 0], True]


def test_a_reader_that_takes_nothing_holds_nothing_up_and_one_that_leaves_is_noticed():
    reading, writing = os.pipe()
    gone = threading.Event()
    with closing(JsonLines(writing, gone.set)) as output:
        for _ in range(5000):
            output.send(RollEvent(game=1, player=Side.LIGHT, dice=(3, 1)))
        os.close(reading)
        assert gone.wait(60)
    os.close(writing)


def test_a_live_run_prints_only_events():
    arguments = ["--camera", "simulated", "--hands-free", "--port", "0", "--names", "Ann", "Bob", "--length", "5"]
    with closing(live_events(*arguments, "--score", "1", "2")) as live:
        first = next(live)
    assert (first.event, first.names, first.score) == ("set_up", ("Ann", "Bob"), (1, 2))


def test_bad_input_from_a_script_raises():
    with pytest.raises(subprocess.CalledProcessError):
        next(live_events("--length", "-1"))
    with pytest.raises(ValueError, match="Did you mean 'length'"):
        next(simulated_events(lenght=3))


def test_importing_the_public_names_loads_no_camera_library():
    program = "import sys, pi_companion.cli, pi_companion.session; sys.exit('cv2' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
