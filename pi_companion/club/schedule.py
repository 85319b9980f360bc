"""The tournament in play: which fixture goes to which board, and which results count. It knows nothing of MQTT."""

import secrets
from collections.abc import Iterable, Set

from msgspec.structs import replace

from pi_companion.club.protocol import DroppedError, MatchResult, NextMatch
from pi_companion.club.store import Entry, Store
from pi_companion.club.tournament import Fixture, Tournament, fixtures
from pi_companion.errors import InputError
from pi_companion.language import _


class Schedule:
    """One tournament's fixtures and their entries. Every change is stored before it takes effect."""

    def __init__(self, store: Store, number: int, tournament: Tournament) -> None:
        self.number, self.tournament, self._store = number, tournament, store
        self.entries = store.entries(number)
        self.fixtures = fixtures(tournament, self.winners)
        self._taken_from: dict[str, str] = {}

    @property
    def winners(self) -> dict[str, int]:
        return {key: entry.winner for key, entry in self.entries.items() if entry.winner is not None}

    def names(self, fixture: Fixture) -> tuple[str, str]:
        """The name of a player who is not known yet is empty."""
        first, second = ("" if each is None else self.tournament.players[each] for each in fixture.players)
        return first, second

    def next_matches(self) -> dict[str, NextMatch]:
        """What each board that has a fixture is to play."""
        tournament, occasion = self.tournament, self.tournament.occasion
        return {
            entry.board: NextMatch(
                id=entry.club_match,
                names=self.names(fixture),
                length=tournament.length,
                variant=tournament.variant,
                event=occasion.event,
                site=occasion.site,
                round=str(fixture.round),
                date=occasion.date,
            )
            for fixture, entry in self._under_way()
            if entry.board
        }

    def assign(self, idle_boards: Iterable[str], *, is_only_board: bool) -> None:
        """Gives each of these boards, unless it has one, the first fixture whose players are both free.

        A fixture goes back to the board that the director took it from only if the club has no other.
        """
        under_way = self._under_way()
        taken = {entry.board for _fixture, entry in under_way}
        free = [board for board in idle_boards if board not in taken]
        busy = {player for fixture, _entry in under_way for player in fixture.players}
        for fixture in self.fixtures:
            if free and fixture.is_known and fixture.key not in self.entries and busy.isdisjoint(fixture.players):
                allowed = (board for board in free if is_only_board or board != self._taken_from.get(fixture.key))
                if board := next(allowed, None):
                    free.remove(board)
                    self._put(fixture, Entry(board, secrets.token_hex(8)))
                # Its players are kept for it, so that their next match does not take them to that same board.
                busy.update(fixture.players)

    def take_result(self, board: str, result: MatchResult, begun: Set[str]) -> None:
        """`begun` holds the IDs of the club's matches that are being played at this moment."""
        for fixture in self.fixtures:
            entry = self.entries.get(fixture.key)
            if entry and (entry.board, entry.club_match) == (board, result.club_match):
                break
        else:
            raise DroppedError("that board was not given this match, or the director has taken it away")
        if result.number <= entry.result_number:
            raise DroppedError("it is repeated or out of order")
        if result.names[::-1] == self.names(fixture):
            # The players sat the other way round, and exchanged their names at the board.
            result = replace(result, names=result.names[::-1], score=result.score[::-1], winner=1 - result.winner)
        length, won, lost = self.tournament.length, result.score[result.winner], result.score[1 - result.winner]
        if result.names != self.names(fixture) or result.length != length or not lost < length <= won:
            raise DroppedError("its names or its score do not fit the fixture")
        decided = replace(entry, winner=result.winner, score=result.score, result_number=result.number)
        try:
            self._change(fixture, decided, begun, result.mat)
        except InputError as error:
            raise DroppedError(f"it cannot be taken: {error}") from None

    def type_result(self, key: str, winner: int, losers_points: int | None, begun: Set[str]) -> None:
        """The director's result stands, whatever a board says later."""
        fixture, length = self._fixture(key), self.tournament.length
        score = None
        if losers_points is not None:
            if not 0 <= losers_points < length:
                raise InputError(_("The loser has from 0 to {most} points.", most=length - 1))
            score = (losers_points, length) if winner else (length, losers_points)
        self._change(fixture, Entry(winner=winner, score=score), begun)

    def reopen(self, key: str, begun: Set[str], *, without_device: bool) -> None:
        """Takes a fixture from its board and clears its result. It goes to a free board, or to one with no device."""
        entry = self.entries.get(key)
        self._change(self._fixture(key), Entry() if without_device else None, begun)
        self._taken_from.pop(key, None)
        if entry and entry.board and entry.winner is None:
            self._taken_from[key] = entry.board

    def _fixture(self, key: str) -> Fixture:
        for fixture in self.fixtures:
            if fixture.key == key and fixture.is_known:
                return fixture
        raise InputError(_("That match is not in the draw any more. Look again."))

    def _under_way(self) -> list[tuple[Fixture, Entry]]:
        entries = ((fixture, self.entries.get(fixture.key)) for fixture in self.fixtures)
        return [(fixture, entry) for fixture, entry in entries if entry and entry.winner is None]

    def _change(self, fixture: Fixture, entry: Entry | None, begun: Set[str], mat: str | None = None) -> None:
        """In a knockout, another winner changes later fixtures. That is refused once one of them has begun."""
        winners = {key: winner for key, winner in self.winners.items() if key != fixture.key}
        if entry and entry.winner is not None:
            winners[fixture.key] = entry.winner
        changed = fixtures(self.tournament, winners)
        void = self.entries.keys() - {each.key for each in changed}
        if any(self.entries[key].winner is not None or self.entries[key].club_match in begun for key in void):
            raise InputError(_("A later match that depends on this one has begun. Take that one back first."))
        for key in void:
            self._remove(key)
        if entry:
            self._put(fixture, entry, mat)
        else:
            self._remove(fixture.key)
        self.fixtures = changed

    def _put(self, fixture: Fixture, entry: Entry, mat: str | None = None) -> None:
        self._store.put(self.number, fixture.key, entry, mat)
        self.entries[fixture.key] = entry

    def _remove(self, key: str) -> None:
        self._store.remove(self.number, key)
        self.entries.pop(key, None)
