from contextlib import closing

import msgspec
import pytest
from msgspec.structs import replace

from pi_companion.club.board_link import BoardLink
from pi_companion.club.club import Club
from pi_companion.club.connection import Link
from pi_companion.club.outbox import Outbox
from pi_companion.club.protocol import Help, NextMatch
from pi_companion.club.store import Store
from pi_companion.errors import InputError
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages import events, notices
from pi_companion.messages.events import Gesture
from pi_companion.rules.sides import Side
from pi_companion.storage.broker_address import BrokerAddress
from tests.club.parts import until
from tests.referee.scripted_game import ScriptedGame
from tests.referee.watched_table import WatchedTable
from tests.rules.positions import position

FINAL = NextMatch(id="final", names=("Ann", "Bob"), length=1, event="Open")


class LinkedTable(ScriptedGame):
    link = None

    def __init__(self, outbox):
        super().__init__(length=1, seed="secret")
        self.posted = []
        self.link = BoardLink(outbox, self.posted.append, self.referee.status)

    def send(self, event):
        heard = super().send(event)
        if self.link:
            self.link.show(heard, self.referee.status)
        return heard

    def take(self, kind):
        """Waits for the link to post one of these."""
        found = until(lambda: [each for each in self.posted if isinstance(each, kind)])[0]
        self.posted.remove(found)
        return found

    def choose(self, item):
        heard = self.press(Seat.A, Gesture.BOTH_SIDES)
        while say.Menu(item) not in heard:
            heard = self.press(Seat.A, Gesture.SIDE_TAP)
        self.press(Seat.A, Gesture.MAIN_HOLD)

    def play_a_match(self):
        self.begin()
        self.resign(Side.DARK)


@pytest.fixture
def table(broker, tmp_path):
    table = LinkedTable(tmp_path / "outbox.json")
    with closing(table.link):
        table.link.connect(broker.users.address("table-1"))
        until(lambda: table.link.link is Link.CONNECTED)
        yield table


def offer(broker, payload=None):
    broker.client("club").publish(
        "pi-companion/table-1/next", payload or msgspec.json.encode(FINAL), qos=1, retain=True
    )


def test_a_board_publishes_its_play_but_not_the_seed_of_its_dice(broker, table):
    viewer = broker.client()
    table.begin()
    play = table.game.position.legal_plays(table.game.dice)[0]
    table.show(play.result)
    state = until(lambda: [each for each in viewer.on("/state") if each["last_play"]])[-1]
    assert (state["last_play"], state["position"], state["playing"]) == (str(play), table.game.board.id, True)
    everything = b"".join(payload for _, payload in viewer.heard)
    assert b"secret-" not in everything
    assert broker.users.passwords["table-1"].encode() not in everything


def test_results_wait_for_the_broker_through_a_restart_of_the_board_and_arrive_once_each(broker, table, tmp_path):
    broker.kill()
    table.play_a_match()
    table.play_a_match()
    table.link.close()
    broker.start()
    viewer, again = broker.client(), LinkedTable(tmp_path / "outbox.json")
    with closing(again.link):
        again.link.connect(broker.users.address("table-1"))
        until(lambda: not Outbox(tmp_path / "outbox.json").waiting)
        again.play_a_match()
        until(lambda: len(viewer.on("/result")) >= 3)
    assert [(each["number"], each["winner"]) for each in viewer.on("/result")] == [(1, 0), (2, 0), (3, 0)]


def test_a_match_that_ends_as_the_power_fails_gets_its_result_at_the_next_start(tmp_path):
    table = ScriptedGame(length=1)
    table.begin()
    Outbox(tmp_path / "outbox.json").follow(table.match)
    table.resign(Side.DARK)
    assert Outbox(tmp_path / "outbox.json").follow(table.match).score == (1, 0)
    assert Outbox(tmp_path / "outbox.json").follow(table.match) is None


def test_a_match_that_is_seen_to_be_over_only_as_the_next_is_set_up_is_published(broker, tmp_path):
    viewer, table = broker.client(), WatchedTable(position({2: 3, 1: 3}, {6: 8, 5: 6}), length=1)
    with closing(BoardLink(tmp_path / "outbox.json", lambda item: None, table.referee.status)) as link:
        link.connect(broker.users.address("table-1"))
        link.show(table.turn(Side.LIGHT, (2, 1), "2/off 1/off"), table.referee.status)
        link.show(table.set_up_again(), table.referee.status)
        assert table.match.games == ()
        assert until(lambda: viewer.on("/result"))[0]["score"] == [1, 0]


def test_the_clubs_match_begins_only_when_a_player_chooses_it_and_counts_once(broker, table):
    viewer = broker.client()
    offer(broker)
    table.send(table.take(events.Offer))
    assert table.take(notices.ClubMatchOffered).names == ("Ann", "Bob")
    assert table.posted == []
    table.choose(say.MenuItem.CLUB_MATCH)
    table.send(table.take(events.NewMatch))
    table.play_a_match()
    table.play_a_match()
    until(lambda: len(viewer.on("/result")) == 2)
    assert [(each["names"], each["club_match"]) for each in viewer.on("/result")] == [
        (["Ann", "Bob"], "final"),
        (["Ann", "Bob"], ""),
    ]
    assert table.link.offer is None


def test_the_clubs_match_waits_for_the_one_in_play(broker, table):
    table.begin()
    offer(broker)
    table.take(events.Offer)
    table.link.start_offered_match()
    assert "no match to start" in table.take(notices.ClubNews).message
    table.resign(Side.DARK)
    assert table.take(notices.ClubMatchOffered)


@pytest.mark.parametrize(
    "payload", [b'{"event": "undo"}', b'{"id": "x", "names": ["a", ""], "length": 1}', b" " * 9000]
)
def test_a_board_drops_anything_but_a_next_match(broker, table, caplog, payload):
    offer(broker, payload)
    until(lambda: "is dropped" in caplog.text)
    assert (table.link.offer, table.posted) == (None, [])


def test_a_call_for_the_director_stands_until_play_goes_on(broker, table):
    viewer = broker.client()
    table.begin()
    table.link.call_director(on=True)
    until(lambda: viewer.on("/state") and viewer.on("/state")[-1]["help"] == "called")
    table.show(table.game.position.legal_plays(table.game.dice)[0].result)
    until(lambda: viewer.on("/state")[-1]["help"] is None)


def test_a_board_is_heard_again_after_another_was_given_its_line_by_mistake(broker, table, tmp_path):
    with closing(Store(tmp_path / "club")) as store, closing(Club(store, broker.users.address("club"))) as club:
        board = until(lambda: club.boards.get("table-1"))
        first_run = until(lambda: board.state).run
        assert not table.link.keeps_breaking
        with closing(LinkedTable(tmp_path / "other.json").link) as other:
            other.connect(broker.users.address("table-1"))
            until(lambda: board.state.run != first_run)
            until(lambda: other.keeps_breaking)
        table.link.call_director(on=True)
        until(lambda: board.online and board.state.help is Help.CALLED)


@pytest.mark.parametrize("changes", [{"password": "wrong"}, {"user": None, "password": None}])
def test_the_broker_lets_nobody_in_without_their_password(broker, table, changes):
    table.link.connect(replace(broker.users.address("table-1"), **changes))
    until(lambda: table.link.link is Link.REFUSED)


def test_a_user_can_publish_only_its_own_topics(broker):
    viewer, board = broker.client(), broker.client("table-2")
    for client in (viewer, board):
        for topic in ("table-1/result", "table-2/next", "table-2/result"):
            client.publish(f"pi-companion/{topic}", b"{}", qos=1, retain=False)
    assert until(lambda: viewer.heard) == [("pi-companion/table-2/result", b"{}")]


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (" mqtt://table-1:pw@10.0.0.2:1884\n", BrokerAddress("10.0.0.2", 1884, "table-1", "pw", "table-1")),
        ("MQTTS://ha:p%40w@Home.local/pöytä", BrokerAddress("home.local", 8883, "ha", "p@w", "pöytä", tls=True)),
        ("localhost", BrokerAddress("localhost", 1883)),
    ],
)
def test_a_broker_is_one_line(text, address):
    assert BrokerAddress.parse(text) == address


@pytest.mark.parametrize("end", ["", "host:port", "a..b", "a b", "host/a/b", "host/+", "host/#"])
def test_a_mistyped_broker_is_refused_without_repeating_its_password(end):
    with pytest.raises(InputError) as refusal:
        BrokerAddress.parse(f"mqtt://a+b:secret@{end}")
    assert "secret" not in str(refusal.value)
