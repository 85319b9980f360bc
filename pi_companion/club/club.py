"""The club's end of MQTT: it follows every board, takes their results, and sends each free one its next match."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec

from pi_companion.club.connection import Connection, Link
from pi_companion.club.protocol import (
    MAX_BOARDS,
    OFFLINE,
    ONLINE,
    BoardState,
    DroppedError,
    MatchResult,
    NextMatch,
    Topic,
    decode,
)
from pi_companion.club.schedule import Schedule
from pi_companion.club.store import Store
from pi_companion.club.tournament import Tournament
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.storage.broker_address import BOARD_NAME, BrokerAddress

SUBSCRIPTIONS = {Topic.STATE.of("+"): 0, Topic.ONLINE.of("+"): 0, Topic.RESULT.of("+"): 1}

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Board:
    """What the club has heard of one board."""

    online: bool = False
    state: BoardState | None = None
    earlier_run: str | None = None

    @property
    def is_idle(self) -> bool:
        return self.online and self.state is not None and not self.state.playing


class Club:
    """The boards and the tournament of a club night. Any thread may call it, and holds `lock` to read its fields."""

    def __init__(self, store: Store, address: BrokerAddress | None) -> None:
        """With no broker there are no boards, and the director types every result."""
        self.lock, self.store = threading.RLock(), store
        self.changed: Callable[[], None] = lambda: None
        self.boards: dict[str, Board] = {}
        self.next_matches: dict[str, NextMatch] = {}
        self.schedule: Schedule | None = None
        if tournaments := store.tournaments():
            self.schedule = Schedule(store, *tournaments.popitem())
        self._sent: dict[str, NextMatch | None] = {}
        self._connection: Connection | None = None
        self._assign()
        if address:
            self._connection = Connection(
                address, "pi-companion-club", SUBSCRIPTIONS, on_change=self._link_changed, on_message=self.hear
            )
            self._connection.open()

    @property
    def link(self) -> Link:
        return self._connection.link if self._connection else Link.NONE

    def boards_in_order(self) -> list[tuple[str, Board]]:
        """By name, with table-2 before table-10."""
        return sorted(self.boards.items(), key=lambda each: re.sub(r"\d+", lambda found: found[0].zfill(32), each[0]))

    def begin(self, tournament: Tournament) -> None:
        """Any earlier tournament is left as it stands."""
        with self.lock:
            self.schedule = Schedule(self.store, self.store.add(tournament), tournament)
            self._assign()
        self.changed()

    def type_result(self, key: str, winner: int, losers_points: int | None) -> None:
        with self._changing() as schedule:
            schedule.type_result(key, winner, losers_points, self._begun())

    def reopen(self, key: str, *, without_device: bool) -> None:
        with self._changing() as schedule:
            schedule.reopen(key, self._begun(), without_device=without_device)

    def hear(self, topic: str, payload: bytes) -> None:
        """Takes one message from the broker."""
        _root, name, kind = topic.split("/")
        try:
            with self.lock:
                self._hear(name, Topic(kind), payload)
        except InputError as error:
            log.warning("A message on %.80r is dropped, because %s.", topic, str(error).rstrip("."))
        self.changed()

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _hear(self, name: str, topic: Topic, payload: bytes) -> None:
        if not BOARD_NAME.fullmatch(name) or (name not in self.boards and len(self.boards) >= MAX_BOARDS):
            raise DroppedError(f"that is no board's name, or the club has {MAX_BOARDS} boards already")
        if topic is Topic.RESULT:
            result = decode(payload, MatchResult)
            # A board also publishes the friendly matches that are played on it.
            if result.club_match:
                with self._changing() as schedule:
                    schedule.take_result(name, result, self._begun())
            return
        board = self.boards.get(name, Board())
        was = board.online, board.is_idle
        if topic is Topic.STATE:
            _take_state(board, decode(payload, BoardState))
        elif payload in (ONLINE, OFFLINE):
            board.online = payload == ONLINE
        else:
            raise DroppedError("it is malformed")
        self.boards[name] = board
        if (board.online, board.is_idle) != was or name not in self._sent:
            self._assign()

    def _link_changed(self, link: Link) -> None:
        with self.lock:
            # The broker may have restarted, and then it knows nothing. Each board that is there says so again.
            self._sent.clear()
            for board in self.boards.values():
                board.online = False
            self._assign()
        self.changed()

    def _begun(self) -> set[str]:
        return {board.state.club_match for board in self.boards.values() if board.state and board.state.playing} - {""}

    @contextmanager
    def _changing(self) -> Iterator[Schedule]:
        with self.lock:
            if self.schedule is None:
                raise InputError(_("No tournament has been drawn."))
            yield self.schedule
            self._assign()
        self.changed()

    def _assign(self) -> None:
        """Gives fixtures to the free boards, and tells each board whose next match is not what it was last told."""
        if self.schedule:
            idle = [name for name, board in self.boards_in_order() if board.is_idle]
            self.schedule.assign(idle, is_only_board=sum(board.online for board in self.boards.values()) == 1)
            self.next_matches = self.schedule.next_matches()
        if self._connection is None or self.link is not Link.CONNECTED:
            return
        for name in self.boards.keys() | self.next_matches.keys() | self._sent.keys():
            match = self.next_matches.get(name)
            if name not in self._sent or self._sent[name] != match:
                self._sent[name] = match
                payload = msgspec.json.encode(match) if match else b""
                self._connection.publish(Topic.NEXT.of(name), payload, qos=0, retain=True)


def _take_state(board: Board, state: BoardState) -> None:
    last = board.state
    if state.run == board.earlier_run or (last and state.run == last.run and state.sequence <= last.sequence):
        raise DroppedError("it is repeated or out of order")
    if last and state.run != last.run:
        board.earlier_run = last.run
    board.state = state
