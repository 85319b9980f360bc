"""What the page says and draws of the referee's news, read from its pushes."""

from contextlib import closing

import pytest

from pi_companion.hardware.cameras.health import CAMERA_BACK
from pi_companion.match.terms import Terms
from pi_companion.messages import events, notices
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.simulator.visitor import DemoCommand
from pi_companion.storage.journal import journal_file
from pi_companion.storage.journal_writer import JournalWriter
from tests.referee.watched_table import WatchedTable
from tests.web.serving import Served


@pytest.fixture
def served():
    with Served() as served:
        yield served


def part(served, name):
    return served.state()["parts"][name]


def said(served):
    return [line["text"] for line in part(served, "table")["lines"]]


def look_for_the_set_up(served):
    served.session.set_up()
    served.session.finish()


def test_a_wrong_set_up_is_marked_on_the_board_unless_most_of_it_is_wrong(served):
    served.visitor.move(Side.LIGHT, 8, 7)
    served.session.start(Terms())
    look_for_the_set_up(served)
    fixes = sorted(part(served, "table")["fixes"], key=lambda fix: fix["point"])
    assert fixes == [{"point": 7, "light": -1, "dark": 0}, {"point": 8, "light": 1, "dark": 0}]
    assert said(served) == ["The 2 marked points are not right yet. Add or take away checkers as they show."]
    assert "It is right" in part(served, "table")["instruction"]
    lie = part(served, "scoreboard")["lie"]

    served.post("match", variant="hypergammon")
    look_for_the_set_up(served)
    assert part(served, "table")["fixes"] == []
    assert said(served) == ["Much of the board is not right yet. Put the checkers as in the picture."]
    drawn = part(served, "scoreboard")
    assert (drawn["checkers"]["light"][22:25], drawn["lie"]) == ([1, 1, 1], lie)


def test_a_starting_score_is_shown_while_the_board_is_still_to_be_set_up(served):
    served.post("match", length=7, score=[6, 4])
    drawn = part(served, "scoreboard")
    assert [side["score"] for side in drawn["sides"].values()] == [6, 4]
    assert (drawn["crawford"], drawn["cube"]) == (True, None)


def test_a_camera_that_works_again_is_no_longer_said_to_be_dead(served):
    served.do(notices.CameraTrouble("No picture."))
    served.do(notices.DeviceNews(CAMERA_BACK, working=True))
    assert said(served) == [CAMERA_BACK]


def test_names_are_corrected_within_the_match_and_may_not_be_equal(served):
    served.begin(length=5, names=("Ann", "Bbo"))
    for path in ("names", "match"):
        assert "same name" in served.post(path, names=["Åsa", " a\u030asa"]).json()["error"]
    served.post("names", names=["Ann", "Bob"])
    drawn = part(served, "scoreboard")
    assert [side["name"] for side in drawn["sides"].values()] == ["Ann", "Bob"]
    assert drawn["headline"] == "Ann to play 5 and 4"


def test_aiming_in_mid_game_asks_only_for_the_board_and_the_next_game_has_a_fresh_cube(served):
    served.begin(length=0)
    served.visitor.do(DemoCommand.PLAY, served.session.status)
    served.do(events.Done())
    assert served.client.get("/api/view").json()["message"] == "The camera sees the whole board."

    for label in ("Double", "Take"):
        served.post("event", event=next(a["event"] for a in part(served, "table")["actions"] if a["label"] == label))
    served.post("event", event={"event": "resign", "player": "dark", "level": 1})
    served.post("event", event=next(a["event"] for a in part(served, "table")["actions"] if a["label"] == "Accept"))
    assert part(served, "scoreboard")["cube"] == {"value": 2, "owner": "light"}
    served.visitor.do(DemoCommand.SET_UP, served.session.status)
    look_for_the_set_up(served)
    assert part(served, "scoreboard")["cube"] == {"value": 1, "owner": None}


def test_a_pasted_id_says_whether_it_holds_more_than_checkers(served):
    def has_more(text):
        return served.client.get("/api/position-of", params={"id": text}).json()["hasMore"]

    assert not has_more(Position.opening().id)
    assert has_more("XGID=-b----E-C---eE---c-e----B-:1:1:1:52:2:3:0:7:10")


def test_a_revision_stays_on_the_page_while_play_goes_on_and_is_marked_in_history(served):
    table, revision = WatchedTable(length=7), "I misread turn 2, and have corrected the record."
    send = table.send

    def send_and_show(event):
        heard = send(event)
        served.page.show(heard, table.referee.status)
        return heard

    table.send = send_and_show
    table.throw("light", 3, 1).rest()
    table.move(Side.LIGHT, "8/5 6/5").pick_up().rest()
    table.throw("pair", 4, 2).rest()
    misread = {9: {0: 3, 1: 0}, 11: {0: 3, 1: 0}, 7: {0: 0, 1: 1}, 13: {3: 0, 4: 1}}
    table.move(Side.DARK, "13/7").rest(other=misread)
    table.pick_up().rest(other=misread)
    table.rest()
    table.turn(Side.LIGHT, (2, 1), "13/10")
    assert not any(action["primary"] for action in part(served, "table")["actions"])
    table.offer_cube()
    assert said(served)[0] == "Dark doubles to 2."
    assert revision in said(served)
    table.put_cube(Side.LIGHT).rest()
    table.turn(Side.DARK, (6, 5), "24/13")
    table.turn(Side.LIGHT, (6, 5), "24/13")
    assert revision not in said(served)

    with closing(JournalWriter(journal_file())) as writer:
        writer.write(table.facts)
    (steps,) = served.client.get("/api/matches/1").json()["games"]
    assert [step["notation"] for step in steps if "misread at first" in str(step.get("marks"))] == ["13/7"]
    assert "Light takes, and has the cube at 2." in [step["text"] for step in steps]
