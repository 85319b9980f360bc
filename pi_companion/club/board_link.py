"""A board's end of MQTT: it publishes the board's state and results, and offers the players the club's next match."""

import logging
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from pi_companion.club.connection import Connection, Link
from pi_companion.club.outbox import Outbox
from pi_companion.club.protocol import (
    OFFLINE,
    ONLINE,
    BoardState,
    DroppedError,
    Help,
    MatchResult,
    NextMatch,
    Topic,
    decode,
)
from pi_companion.language import N_
from pi_companion.messages import announcements as say
from pi_companion.messages import events, notices
from pi_companion.messages.announcements import MenuItem
from pi_companion.messages.events import Statement
from pi_companion.messages.notices import Notice
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.storage.broker_address import BrokerAddress

log = logging.getLogger(__name__)


class BoardLink:
    """An output that does nothing until it is given a broker.

    Any thread may call it. Its work is done in order on one thread of its own, so the referee never waits for it.
    """

    def __init__(self, outbox_file: Path, post: Callable[[Statement | Notice], None], status: Status) -> None:
        self.address: BrokerAddress | None = None
        self.help: Help | None = None
        self.changed: Callable[[], None] = lambda: None
        """It is called when there may be something new to show."""
        self._outbox, self._post, self._status = Outbox(outbox_file), post, status
        self._worker = ThreadPoolExecutor(1, "mqtt")
        self._connection: Connection | None = None
        self._next: NextMatch | None = None
        self._announced: NextMatch | None = None
        self._has_heard_the_club = False
        self._run, self._sequence = secrets.token_hex(8), 0
        self._published: BoardState | None = None
        self._in_flight: dict[int, MatchResult] = {}

    @property
    def link(self) -> Link:
        return connection.link if (connection := self._connection) else Link.NONE

    @property
    def keeps_breaking(self) -> bool:
        return bool((connection := self._connection) and connection.keeps_breaking)

    @property
    def offer(self) -> NextMatch | None:
        """The club's next match, if the players could start it now."""
        offer, status = self._next, self._status
        if offer is None or _is_playing(status) or self._outbox.result_of(offer.id):
            return None
        return None if status.terms.occasion.club_match == offer.id else offer

    def connect(self, address: BrokerAddress | None) -> None:
        """Leaves any broker for this one, or for none."""
        self._later(self._connect, address)

    def start_offered_match(self) -> None:
        """A player at the table confirms the club's next match."""
        if offer := self.offer:
            self._post(events.NewMatch(offer.terms_at(self._status.next_terms)))
        else:
            self._post(notices.ClubNews(N_("The club has no match to start at this table now.")))

    def call_director(self, *, on: bool) -> None:
        self._later(self._call_director, on)

    def show(self, messages: list[Message], status: Status) -> None:
        self._later(self._follow, messages, status)

    def close(self) -> None:
        self.connect(None)
        self._worker.shutdown()

    def _later(self, work: Callable[..., None], *arguments: Any) -> None:
        def do() -> None:
            try:
                work(*arguments)
                if self._connection:
                    self._publish_state()
                    self._announce_offer()
                    self.changed()
            except Exception:
                log.exception("The link to the broker failed, and play goes on.")

        with suppress(RuntimeError):  # The broker may still be heard from after `close`.
            self._worker.submit(do)

    def _connect(self, address: BrokerAddress | None) -> None:
        if self._connection:
            self._connection.close()
        self.address, self._connection, self._next, self._in_flight, self.help = address, None, None, {}, None
        if address is None:
            self.changed()
            return
        self._connection = Connection(
            address,
            f"pi-companion-board-{address.board}",
            {Topic.NEXT.of(address.board): 0},
            on_change=partial(self._later, self._link_changed),
            on_message=lambda _topic, payload: self._later(self._hear, payload),
            on_delivered=partial(self._later, self._delivered),
            will=(Topic.ONLINE.of(address.board), OFFLINE),
        )
        self._connection.open()
        self._outbox.follow(self._status.match)
        for result in self._outbox.waiting:
            self._send(result)

    def _link_changed(self, link: Link) -> None:
        if link is Link.CONNECTED and self._connection:
            # Another board may have used this name meanwhile, and then the club takes the last run to be over.
            self._run, self._sequence, self._published = secrets.token_hex(8), 0, None
            # The state goes first, so that the club never takes a board for free on the strength of an old one.
            self._publish_state()
            self._publish(Topic.ONLINE, ONLINE)

    def _follow(self, messages: list[Message], status: Status) -> None:
        has_begun_another = status.earlier_match is not self._status.earlier_match
        matches = [status.earlier_match, status.match] if has_begun_another else [status.match]
        is_lesson = status.coaching.study or self._status.coaching.study
        self._status = status
        if self._connection and not is_lesson:
            for result in filter(None, map(self._outbox.follow, matches)):
                self._send(result)
        for message in messages:
            match message:
                case say.Chosen(MenuItem.CLUB_MATCH):
                    self.start_offered_match()
                case say.Chosen(MenuItem.CALL_DIRECTOR):
                    self._call_director(True)
                case notices.CameraTrouble():
                    self.help = self.help or Help.CAMERA
                case notices.BoardFound() if self.help is Help.CAMERA:
                    self.help = None
                case say.LegalPlay() | say.Seated() | say.ScoreCorrected() | say.ClockCorrected():
                    self.help = None

    def _call_director(self, on: bool) -> None:
        self.help = Help.CALLED if on else None
        if on and self.link is Link.CONNECTED:
            self._post(notices.ClubNews(N_("The director is called.")))
        elif on:
            self._post(notices.ClubNews(N_("The club cannot be reached. Please fetch the director.")))

    def _hear(self, payload: bytes) -> None:
        try:
            self._next = decode(payload, NextMatch) if payload else None
        except DroppedError as error:
            log.warning("The next match from the broker is dropped, because %s.", error)
            return
        if not self._has_heard_the_club:
            self._has_heard_the_club = True
            self._post(events.Offer((MenuItem.CLUB_MATCH, MenuItem.CALL_DIRECTOR)))
        # A club that asks again for a match that was played has missed its result.
        if self._next and (result := self._outbox.result_of(self._next.id)) and result not in self._outbox.waiting:
            self._send(result)

    def _announce_offer(self) -> None:
        if (offer := self.offer) and offer != self._announced:
            self._announced = offer
            self._post(notices.ClubMatchOffered(offer.names, offer.length))

    def _send(self, result: MatchResult) -> None:
        self._in_flight[self._publish(Topic.RESULT, msgspec.json.encode(result))] = result

    def _delivered(self, number: int) -> None:
        if result := self._in_flight.pop(number, None):
            self._outbox.delivered(result)

    def _publish_state(self) -> None:
        state = board_state(self._status, self._run, self.help)
        if state != self._published and self.link is Link.CONNECTED:
            self._published, self._sequence = state, self._sequence + 1
            self._publish(Topic.STATE, msgspec.json.encode(replace(state, sequence=self._sequence)))

    def _publish(self, topic: Topic, payload: bytes) -> int:
        assert self._connection
        assert self.address
        is_result = topic is Topic.RESULT
        return self._connection.publish(topic.of(self.address.board), payload, qos=int(is_result), retain=not is_result)


def _is_playing(status: Status) -> bool:
    return bool(status.match.games) and not status.match.is_over


def board_state(status: Status, run: str, need: Help | None) -> BoardState:
    """All that a board publishes of a match in play. Its sequence is 0, for the sender to fill in."""
    match, game, terms = status.match, status.game, status.terms
    has_game = bool(match.games) and not match.closed
    return BoardState(
        run=run,
        sequence=0,
        phase=status.phase.name.lower(),
        playing=_is_playing(status),
        names=terms.names,
        score=status.shown_match.scores()[-1],
        length=terms.length,
        variant=terms.variant,
        light=game.light.number,
        active=status.active_seat.number if match.in_play else None,
        position=(game.board if has_game else terms.opening).id,
        dice=game.dice if match.in_play else None,
        cube=game.cube.value,
        last_play=str(game.turns[-1].play)[:60] if game.turns else "",
        help=need,
        club_match=terms.occasion.club_match,
    )
